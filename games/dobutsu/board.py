"""Dobutsu's board, seen by the side to move, and how its pieces step.

9 10 11     far rank      An army is one side's pieces, with a hex digit for each cell.
6  7  8                   A piece's digit is the set of directions in which it steps.
3  4  5                   A set of cells has the digit 1 at each of them.
0  1  2     home rank     A hand counts chicks, elephants and giraffes, in two bits each.
"""

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np

from strongsolve.kit import lowest_bit

# The mover's army, the other army, their hands, and 0 if X is to move or 1 if O is.
Position: TypeAlias = tuple[int, int, int, int, int]

WIDTH, HEIGHT, CELLS = 3, 4, 12
EVERY_CELL, HOME_RANK, FAR_RANK = 0x111_111_111_111, 0x111, 0x111_000_000_000

AHEAD, STRAIGHT, SLANT_AHEAD, SLANT_BACK = 1, 2, 4, 8
DIRECTIONS = {
    AHEAD: [(1, 0)],
    STRAIGHT: [(0, -1), (0, 1), (-1, 0)],
    SLANT_AHEAD: [(1, -1), (1, 1)],
    SLANT_BACK: [(-1, -1), (-1, 1)],
}
CHICK = AHEAD
GIRAFFE = AHEAD | STRAIGHT
ELEPHANT = SLANT_AHEAD | SLANT_BACK
HEN = GIRAFFE | SLANT_AHEAD
LION = GIRAFFE | ELEPHANT
DROPPED = (CHICK, ELEPHANT, GIRAFFE)

# What taking a piece adds to a hand.
IN_HAND = np.zeros(16, np.int64)
IN_HAND[[CHICK, HEN, ELEPHANT, GIRAFFE]] = 1, 1, 4, 16

# Bit `piece` is set for each piece that a hand may have come by.
TAKEN = ((np.arange(64)[:, None] & 3 * IN_HAND != 0) << np.arange(16)).sum(axis=1)


def _steps() -> Iterator[tuple[int, int, int]]:
    for row, column in np.ndindex(HEIGHT, WIDTH):
        for direction, offsets in DIRECTIONS.items():
            for up, right in offsets:
                if 0 <= row + up < HEIGHT and 0 <= column + right < WIDTH:
                    yield direction, WIDTH * row + column, WIDTH * (row + up) + column + right


# TARGETS[piece, cell] is where it steps to from there, and SOURCES[piece, cell] where from.
# An army attacks a cell if it shares a bit with THREATS[cell].
TARGETS, SOURCES = np.zeros((2, 16, CELLS), np.int64)
THREATS = np.zeros(CELLS, np.int64)
for _direction, _source, _target in _steps():
    _able = np.arange(16) & _direction != 0
    TARGETS[_able, _source] |= 1 << 4 * _target
    SOURCES[_able, _target] |= 1 << 4 * _source
    THREATS[_target] |= _direction << 4 * _source


def occupied(army: int) -> int:
    """The cells with a piece, or with any part of one's digit."""
    army |= army >> 2
    return (army | army >> 1) & EVERY_CELL


def lions(army: int) -> int:
    """The cells with a lion, the only piece that steps both ahead and slantwise back."""
    return army & army >> 3 & EVERY_CELL


def first_cell(cells: int) -> int:
    return lowest_bit(cells) >> 2 & 15


def piece_at(army: int, cell: int) -> int:
    return army >> 4 * cell & 15


def placed(piece: int, cell: int) -> int:
    return piece << 4 * cell


def mirrored(army: int) -> int:
    left = 0x00F_00F_00F_00F
    return army & left << 4 | (army & left) << 8 | army >> 8 & left


def turned(army: int) -> int:
    """An army as the other player sees it."""
    army = (army & 0xFFF_FFF) << 24 | army >> 24
    return mirrored((army & 0xFFF_000_FFF) << 12 | army >> 12 & 0xFFF_000_FFF)


def pass_turn(position: Position) -> Position:
    """The same board and hands, with the other side to move."""
    own, other, own_hand, other_hand, side = position
    return turned(other), turned(own), other_hand, own_hand, 1 - side
