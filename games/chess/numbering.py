"""Numbers the positions of an ending, relative to the side to move.

From the slowest to change: the balance, the kings' squares, then six bits for each piece's square
and three for each pawn's file. Identical men count once, as only their ascending order is legal.
"""

from collections.abc import Callable
from itertools import accumulate, groupby
from typing import NamedTuple

import numpy as np

from strongsolve.games.chess.board import (
    ATTACKS,
    BIT,
    EXPOSED,
    KING,
    MAN,
    MAN_BITS,
    OTHER,
    PAWN,
    PROMOTIONS,
    SQUARE,
    Position,
    kind_of,
    men,
)
from strongsolve.games.chess.material import (
    MOST_MEN,
    Balance,
    Force,
    balances_from,
    first_balances,
    pawn,
    tier_name,
)
from strongsolve.kit import Tier, find_range, pdep, pext, popcount

# The pairs of squares on which two kings can stand, each as its owner sees it.
_zones = ATTACKS[0, KING << 6 | np.arange(64)] | BIT
KINGS = np.argwhere(_zones[:, None] & BIT[np.arange(64) ^ OTHER] == 0).astype(np.int8)
KINGS_NUMBER = np.full((64, 64), -1, np.int16)
KINGS_NUMBER[KINGS[:, 0], KINGS[:, 1]] = np.arange(len(KINGS))

# A hex digit for each man of a force, and one for all that cannot be in any.
_NO_SUCH_MAN, _DIVIDER = 14, 15
_members = [*(kind << 6 for kind in PROMOTIONS), *map(pawn, range(1, 7)), pawn(3, EXPOSED)]
DIGIT = np.full(MAN + 1, _NO_SUCH_MAN, np.int8)
for _digit, _man in enumerate(_members, 1):
    DIGIT[_man : _man + (8 if kind_of(_man) >= PAWN else 64)] = _digit

# The columns of a balance's layout. For each side: its army with every free bit 0, a mask of the
# free bits, and their place in the slot's number.
OWN_ARMY, OWN_MASK, OWN_SHIFT, OTHER_ARMY, OTHER_MASK, OTHER_SHIFT, KINGS_SHIFT = range(7)


class Numbering(NamedTuple):
    hash: Callable[[Position], int]
    unhash: Callable[[int], Position]
    has_slot: Callable[[Position], bool]  # whether the armies are well formed, and of the ending
    tiers: list[Tier]


def balance_code(own: int, other: int) -> int:
    """The digits of the two forces, with a divider between them."""
    code = 0
    for man in men(own >> MAN_BITS):
        code = code << 4 | int(DIGIT[man])
    code = code << 4 | _DIVIDER
    for man in men(other >> MAN_BITS):
        code = code << 4 | int(DIGIT[man])
    return code


def is_army(army: int) -> bool:
    """Whether an integer is a king and then at most three men, in ascending order."""
    if army >> MAN_BITS * (MOST_MEN - 1) or kind_of(army & MAN) != KING:
        return False
    ordered = True
    while army > MAN:
        ordered &= army & MAN < army >> MAN_BITS & MAN
        army >>= MAN_BITS
    return ordered


def numbering(pieces: str) -> Numbering:
    """The numbering of an ending such as `KQvKR`, with all that it leads to."""
    leads_to = balances_from(first_balances(pieces))
    balances = sorted(leads_to, key=lambda balance: (tier_name(balance), balance))
    layouts = np.array([_layout(*balance) for balance in balances])
    sizes = (len(KINGS) << layouts[:, KINGS_SHIFT]).tolist()
    starts = np.array([0, *accumulate(sizes[:-1])])
    balance_of = np.full(16 ** (MOST_MEN - 1), -1, np.int16)
    for number, row in enumerate(layouts.tolist()):
        balance_of[balance_code(row[OWN_ARMY], row[OTHER_ARMY])] = number

    def has_slot(position: Position) -> bool:
        own, other, side = position
        if side >> 1 or not is_army(own) or not is_army(other):
            return False
        code = balance_code(own, other)
        return code < len(balance_of) and bool(balance_of[code] >= 0)

    def hash_position(position: Position) -> int:
        own, other, _ = position
        n = int(balance_of[balance_code(own, other)])
        number = int(KINGS_NUMBER[own & SQUARE, other & SQUARE]) << int(layouts[n, KINGS_SHIFT])
        number |= pext(own, int(layouts[n, OWN_MASK])) << int(layouts[n, OWN_SHIFT])
        number |= pext(other, int(layouts[n, OTHER_MASK])) << int(layouts[n, OTHER_SHIFT])
        return int(starts[n]) + number

    def unhash_position(number: int) -> Position:
        n = find_range(starts, number)
        number -= int(starts[n])
        kings = number >> int(layouts[n, KINGS_SHIFT])
        own = pdep(number >> int(layouts[n, OWN_SHIFT]), int(layouts[n, OWN_MASK]))
        other = pdep(number >> int(layouts[n, OTHER_SHIFT]), int(layouts[n, OTHER_MASK]))
        own |= int(layouts[n, OWN_ARMY]) | int(KINGS[kings, 0])
        other |= int(layouts[n, OTHER_ARMY]) | int(KINGS[kings, 1])
        return own, other, 0

    tiers = _tiers(dict(zip(balances, sizes, strict=True)), leads_to)
    return Numbering(hash_position, unhash_position, has_slot, tiers)


def _layout(own: Force, other: Force) -> list[int]:
    (own_army, own_mask), (other_army, other_mask) = _outline(own), _outline(other)
    # The same force has the low bits whoever is to move, so that neighbours' children lie close.
    own_is_low = (own_mask, own) > (other_mask, other)
    own_shift, other_shift = (0, popcount(own_mask)) if own_is_low else (popcount(other_mask), 0)
    kings_shift = popcount(own_mask) + popcount(other_mask)
    return [own_army, own_mask, own_shift, other_army, other_mask, other_shift, kings_shift]


def _outline(force: Force) -> tuple[int, int]:
    army, mask = KING << 6, 0
    for place, man in enumerate(force, 1):
        army |= man << MAN_BITS * place
        mask |= (7 if kind_of(man) >= PAWN else SQUARE) << MAN_BITS * place
    return army, mask


def _tiers(sizes: dict[Balance, int], leads_to: dict[Balance, set[Balance]]) -> list[Tier]:
    groups = [list(group) for _, group in groupby(sizes, tier_name)]
    tier_of = {balance: number for number, group in enumerate(groups) for balance in group}
    return [
        Tier(
            sum(sizes[balance] for balance in group),
            sorted({tier_of[child] for balance in group for child in leads_to[balance]}),
        )
        for group in groups
    ]
