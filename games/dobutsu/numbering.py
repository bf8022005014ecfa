"""A dense numbering of Dobutsu's positions, and its tiers.

From the slowest to change: the two lions' cells; the other occupied cells; the line-up, which is
the kinds of piece on those cells together with the hands; and who owns each piece. Neighbouring
slots thus have their children close together.
"""

from itertools import product

import numpy as np

from strongsolve.games.dobutsu.board import (
    CELLS,
    CHICK,
    ELEPHANT,
    EVERY_CELL,
    GIRAFFE,
    HEN,
    HOME_RANK,
    IN_HAND,
    LION,
    TARGETS,
    WIDTH,
    Position,
    first_cell,
    lions,
    occupied,
    placed,
)
from strongsolve.kit import Tier, find_range, pdep, pext, popcount

PIECES, FREE_CELLS = 6, CELLS - 2  # without the lions
TWO_OF_EACH = 0b10_10_10  # as a hand
NO_SLOT = -1 << 40

# The middle two bits of a digit tell these apart.
KINDS = (CHICK, GIRAFFE, ELEPHANT, HEN)

# All the ways to share out each set of pieces that are off the board.
SHARES: dict[int, list[tuple[int, int]]] = {}
SHARE_NUMBER = np.zeros((64, 64), np.int8)
for _counts in product([(a, b) for a in range(3) for b in range(3 - a)], repeat=3):
    _own, _other = (a + 4 * b + 16 * c for a, b, c in zip(*_counts, strict=True))
    SHARE_NUMBER[_own, _other] = len(SHARES.setdefault(_own + _other, []))
    SHARES[_own + _other].append((_own, _other))


def _line_ups() -> list[list[tuple[int, int, int]]]:
    """For each number of pieces on the board: their kinds, two bits each, and the two hands."""
    groups, rows, units = [], [(0, TWO_OF_EACH)], IN_HAND[list(KINDS)].tolist()
    for _ in range(PIECES + 1):
        groups.append([(kinds, *hands) for kinds, spare in rows for hands in SHARES[spare]])
        rows = [
            (kinds << 2 | kind, spare - unit)
            for kinds, spare in rows
            for kind, unit in enumerate(units)
            if spare & 3 * unit
        ]
    return groups


_groups = _line_ups()
LINE_UPS = np.array([line_up for group in _groups for line_up in group], np.int16)
LINE_UPS_BEFORE = np.cumsum([0, *map(len, _groups)])
FIRST_LINE_UP = np.zeros((PIECES + 1, 4**PIECES), np.int16)
for _count, _group in enumerate(_groups):
    _kinds, _places = np.unique([kinds for kinds, _, _ in _group], return_index=True)
    FIRST_LINE_UP[_count, _kinds] = _places

# A shape is the set of occupied cells among those that the lions leave free.
SHAPES = np.array([shape for shape in range(1 << FREE_CELLS) if popcount(shape) <= PIECES])
_sizes = np.array([len(_groups[popcount(shape)]) << popcount(shape) for shape in SHAPES])
SHAPE_STARTS = np.cumsum(_sizes) - _sizes
FIRST_OF_SHAPE = np.zeros(1 << FREE_CELLS, np.int32)
FIRST_OF_SHAPE[SHAPES] = SHAPE_STARTS
SLOTS_A_PAIR = int(_sizes.sum())


def _goes_on(own: int, other: int) -> bool:
    """Whether lions on these cells leave the game open: they do not touch, and none is through."""
    return not placed(1, other) & (HOME_RANK | int(TARGETS[LION, own]))


# The game ends before a lion on the far rank has the move. Slot 0 is for the lack of a lion.
_pairs = [pair for pair in np.ndindex(CELLS - WIDTH, CELLS) if pair[0] != pair[1]]
_open = sum(_goes_on(*pair) for pair in _pairs)
PAIRS = np.array(sorted(_pairs, key=lambda pair: _goes_on(*pair)))
FIRST_OF_PAIR = np.full((16, 16), NO_SLOT)
FIRST_OF_PAIR[PAIRS[:, 0], PAIRS[:, 1]] = 1 + SLOTS_A_PAIR * np.arange(len(PAIRS))
TIERS = (
    Tier(1),
    Tier(SLOTS_A_PAIR * (len(PAIRS) - _open), [0]),
    Tier(SLOTS_A_PAIR * _open, [0, 1, 2]),
)


def hash_position(position: Position) -> int:
    own, other, own_hand, other_hand, _ = position
    own_lion, other_lion = lions(own), lions(other)
    if not own_lion:
        return 0
    free = EVERY_CELL ^ own_lion ^ other_lion
    cells = occupied(own | other) & free
    count = popcount(cells)
    line_up = int(FIRST_LINE_UP[count, pext(own | other, 6 * cells) & 4**PIECES - 1])
    line_up += int(SHARE_NUMBER[own_hand & 63, other_hand & 63])
    first = int(FIRST_OF_PAIR[first_cell(own_lion), first_cell(other_lion)])
    first += int(FIRST_OF_SHAPE[pext(cells, free) & (1 << FREE_CELLS) - 1])
    return first + (line_up << count | pext(occupied(own), cells))


def unhash_position(number: int) -> Position:
    if number == 0:
        return 0, LION, 0, TWO_OF_EACH, 0
    pair, number = divmod(number - 1, SLOTS_A_PAIR)
    own_lion, other_lion = placed(1, int(PAIRS[pair, 0])), placed(1, int(PAIRS[pair, 1]))
    shape = find_range(SHAPE_STARTS, number)
    number -= int(SHAPE_STARTS[shape])
    cells = pdep(int(SHAPES[shape]), EVERY_CELL ^ own_lion ^ other_lion)
    count = popcount(cells)
    line_up = int(LINE_UPS_BEFORE[count]) + (number >> count)
    middles = pdep(int(LINE_UPS[line_up, 0]), 6 * cells)
    elephants = middles >> 2 & ~middles >> 1 & cells
    pieces = middles | elephants * ELEPHANT | cells ^ elephants
    own = pieces & 15 * pdep(number, cells)
    own_hand, other_hand = int(LINE_UPS[line_up, 1]), int(LINE_UPS[line_up, 2])
    return own | LION * own_lion, pieces ^ own | LION * other_lion, own_hand, other_hand, 0
