"""Dobutsu shogi, by the rules of Tetsuro Tanaka's analysis (2009).

Published: a loss in 78, with 246,803,167 positions up to symmetry (Tanaka, as reproduced in
brianhliou/dobutsu-shogi). `stats --unique` adds one loss, the position with no lion.
"""

from collections.abc import Iterator
from typing import TypeAlias

from strongsolve.games.dobutsu import looks, notation
from strongsolve.games.dobutsu.board import (
    CELLS,
    CHICK,
    EVERY_CELL,
    FAR_RANK,
    HEN,
    HOME_RANK,
    IN_HAND,
    LION,
    SOURCES,
    TAKEN,
    TARGETS,
    THREATS,
    WIDTH,
    Position,
    first_cell,
    lions,
    mirrored,
    occupied,
    pass_turn,
    piece_at,
    placed,
)
from strongsolve.games.dobutsu.numbering import TIERS, hash_position, unhash_position
from strongsolve.kit import Game, Value, lowest_bit

FAMILY = "capture"

# A piece, its cell, and the cell that it goes to. A drop comes from `HAND`, which is off the board.
Move: TypeAlias = tuple[int, int, int]
HAND = CELLS


def game() -> Game:
    """Small shogi: take the other lion, or bring your own safely to the far rank.

    The board has 3x4 cells. Every piece steps one cell: a lion (L) any way, a giraffe (G) straight,
    an elephant (E) diagonally, and a chick (C) ahead. A chick that steps to the far rank becomes a
    hen (H), which goes any way but diagonally back. A piece that you take, a hen as a chick, may
    later be dropped on any empty cell. There is no check rule. A side that can take the lion must;
    failing that, it has lost if the other lion is on its home rank. Repetition is a draw. Counts
    merge the two colourings, and all positions with no lion are one.

    A position is the board, with X's pieces in upper case, then the pieces in hand or `-`, then
    the side to move: `gle/.c./.C./ELG - X`. A move is a step, `b2-b3`, or a drop, `C*a2`.
    """
    return Game(
        start=notation.parse(notation.START),
        moves=moves,
        do_move=do_move,
        primitive=primitive,
        hash=hash_position,
        unhash=unhash_position,
        tiers=TIERS,
        symmetries=symmetries,
        parents=parents,
        pass_turn=pass_turn,
        position_text=notation.position_text,
        parse=notation.parse,
        move_text=notation.move_text,
        diagram=notation.diagram,
        picture=looks.PICTURE,
        commentary=looks.COMMENTARY,
        sides=("First", "Second"),
        turn=lambda position: position[4],
    )


def lion_takers(own: int, other: int) -> int:
    """The cells from which the other lion can be taken."""
    return occupied(own & int(THREATS[first_cell(lions(other))]))


def moves(position: Position) -> Iterator[Move]:
    own, other, hand, _, _ = position
    takers = lion_takers(own, other)
    sources = takers or occupied(own)
    allowed = lions(other) if takers else ~occupied(own)
    drops = 0 if takers else int(TAKEN[hand]) & ~(1 << HEN)
    while sources or drops:
        if sources:
            source = first_cell(sources)
            piece = piece_at(own, source)
            targets = int(TARGETS[piece, source]) & allowed
            sources &= sources - 1
        else:
            source, piece, targets = HAND, lowest_bit(drops), EVERY_CELL ^ occupied(own | other)
            drops &= drops - 1
        while targets:
            yield piece, source, first_cell(targets)
            targets &= targets - 1


def do_move(position: Position, move: Move) -> Position:
    # Turning the board first lets the compiler do it once for all the moves. The far rank is
    # then the first three cells.
    other, own, other_hand, hand, side = pass_turn(position)
    piece, source, target = move
    stepped, source, target = source != HAND, CELLS - 1 - source % HAND, CELLS - 1 - target
    taken = piece_at(other, target)
    hand += int(IN_HAND[taken]) - (0 if stepped else int(IN_HAND[piece]))
    own ^= placed(piece if stepped else 0, source)
    own |= placed(HEN if stepped & (piece == CHICK) & (target < WIDTH) else piece, target)
    return other ^ placed(taken, target), own, other_hand, hand, side


def primitive(position: Position) -> Value:
    own, other, _, _, _ = position
    if not lions(own):
        return Value.LOSE
    if lions(other) & HOME_RANK and not lion_takers(own, other):
        return Value.LOSE
    if TARGETS[LION, first_cell(lions(own))] & ~occupied(own):
        return Value.UNDECIDED
    # A side can be walled in by its own pieces, though never in play from the start.
    for _ in moves(position):
        return Value.UNDECIDED
    return Value.LOSE


def symmetries(position: Position) -> Iterator[Position]:
    own, other, hand, other_hand, side = position
    yield mirrored(own), mirrored(other), hand, other_hand, side


def parents(position: Position) -> Iterator[Position]:
    """The positions one move back, in which the lion could not be taken."""
    own, other, hand, other_hand, side = pass_turn(position)
    prey, empty = first_cell(lions(other)), EVERY_CELL ^ occupied(own | other)
    targets = last_movers(own, other)
    while targets:
        target = first_cell(targets)
        targets &= targets - 1
        piece = piece_at(own, target)
        rest = own ^ placed(piece, target)
        if piece != HEN and piece != LION:
            yield rest, other, hand + int(IN_HAND[piece]), other_hand, side
        origins = origins_of(piece, target, prey) & 3 * empty
        while origins:
            was = piece if origins & -origins & EVERY_CELL else CHICK
            before = rest | placed(was, first_cell(origins))
            origins &= origins - 1
            victims = int(TAKEN[hand]) | 1  # bit 0 stands for no capture
            while victims:
                taken = lowest_bit(victims) & 15
                victims &= victims - 1
                hand_before = hand - int(IN_HAND[taken])
                yield before, other | placed(taken, target), hand_before, other_hand, side


def last_movers(own: int, other: int) -> int:
    """The cells whose piece may have just moved. One that ends the game must be new there."""
    if not lions(other):
        return 0  # a tier of its own, with no parent inside it
    decisive = lion_takers(own, other) | lions(own) & FAR_RANK
    return 0 if decisive & decisive - 1 else decisive or occupied(own)


def origins_of(piece: int, target: int, prey: int) -> int:
    """Where a piece may have come from, out of reach of `prey`: 1 as itself, and 2 as a chick."""
    cells = int(SOURCES[piece, target]) & ~int(SOURCES[piece, prey])
    if piece == LION:
        return cells & ~FAR_RANK
    if target < CELLS - WIDTH:
        return cells
    promoted = int(SOURCES[CHICK, target]) if piece == HEN else 0
    return 0 if piece == CHICK else cells | 2 * promoted
