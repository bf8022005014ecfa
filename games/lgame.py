"""The L game, which Edward de Bono gave in "The Five-Day Course in Thinking" (1967).

Published: Wikipedia's "L game" has a draw, and 2,296 positions up to symmetry. Of these, 15 have
no move and 14 more are lost. `stats --unique` gives the same.
"""

from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple, TypeAlias

from strongsolve.kit import Cells, Game, Picture, Setup, Value, rectangle

FAMILY = "blocking"

Move: TypeAlias = tuple[Cells, Cells]  # where the mover's L and the coins then lie

BOARD = rectangle(4, 4)
SQUARES = Cells(BOARD.cells)
UPRIGHT = BOARD.shapes((0, 0), (1, 0), (0, 1), (0, 2))
ELLS = [Cells(turn[square] for square in ell) for ell in UPRIGHT for turn in BOARD.symmetries]


class Pieces(NamedTuple):
    own: Cells
    other: Cells
    coins: Cells
    side: int


def squares(names: str) -> Cells:
    return Cells(map(BOARD.cell, names.split()))


def places(at: Pieces) -> Iterator[Cells]:
    taken = at.other | at.coins
    yield from (ell for ell in ELLS if ell.isdisjoint(taken) and ell != at.own)


def moves(at: Pieces) -> Iterator[Move]:
    for ell in places(at):
        yield ell, at.coins
        empty = SQUARES - ell - at.other - at.coins
        for coin in at.coins:
            kept = at.coins - {coin}
            yield from ((ell, kept | {target}) for target in empty)


def do_move(at: Pieces, move: Move) -> Pieces:
    ell, coins = move
    return Pieces(at.other, ell, coins, 1 - at.side)


def primitive(at: Pieces) -> Value:
    return Value.UNDECIDED if any(True for _ in places(at)) else Value.LOSE


def move_text(at: Pieces, move: Move) -> str:
    ell, before, after = (
        "".join(sorted(BOARD.names[square] for square in some))
        for some in (move[0], at.coins - move[1], move[1] - at.coins)
    )
    return f"{ell},{before}-{after}" if before else ell


def clicks(at: Pieces, move: Move) -> Iterator[list[str]]:
    """The L's squares in any order, and then the coin and where it goes."""
    for ell in permutations(move[0]):
        yield [BOARD.names[square] for square in (*ell, *at.coins - move[1], *move[1] - at.coins)]


def game() -> Game:
    """Move your L, and then a coin if you wish. Whoever cannot move loses.

    An L covers four squares. It may be turned or flipped, and must cover at least one new square.
    Either coin may then go to any empty square. Endless play is a draw. A position is a board with
    `C` for a coin, `COO./.XO./.XO./.XXC X`. A move is the L's new squares in alphabetical order,
    and the coin's move if there is one: `a1a2a3b1` or `a1a2a3b1,d1-b2`.
    """
    return Game(
        start=Pieces(squares("b3 b2 b1 c1"), squares("b4 c4 c3 c2"), squares("a4 d1"), 0),
        moves=moves,
        do_move=do_move,
        primitive=primitive,
        move_text=move_text,
        sides=("First", "Second"),
        picture=Picture(joined="XO", faces={"C": ""}, clicks=clicks),
        setup=Setup(
            BOARD,
            ("X", "O", "C"),
            play="move",
            layout="sets side",
            relative=True,
            symmetries=True,
            colours=True,
        ),
    )
