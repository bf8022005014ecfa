"""Achi, a traditional game of Ghana, and Three Men's Morris.

Published: GamesmanClassic's Achi stops placing at three men a side, so its win in 9 and its 5,390
positions (2,997 wins, 1,185 losses and 1,208 draws) are those of `men=3`. There, as
brianhliou/solved-games has it, the centre wins, a corner draws and an edge loses.
"""

from collections.abc import Iterator
from typing import NamedTuple

from strongsolve.kit import Cells, Game, Picture, Setup, Value, graph, require_range

FAMILY = "lines"

ROWS = ["a3 b3 c3", "a2 b2 c2", "a1 b1 c1"]
BOARD = graph(" ".join(ROWS), [*ROWS, "a1 a2 a3", "b1 b2 b3", "c1 c2 c3", "a1 b2 c3", "a3 b2 c1"])
POINTS, CENTRE = Cells(BOARD.cells), BOARD.cell("b2")
LINES = [Cells(line) for line in BOARD.lines]
NEAR = [Cells(points) for points in BOARD.neighbours]


class Men(NamedTuple):
    own: Cells
    other: Cells
    side: int


def game(men: int = 4, centre: bool = True, flying: bool = False) -> Game:
    """Place `men` each on nine points, then slide them. Three in a line win.

    The lines are the rows, the columns and the two long diagonals, and a man slides along one to
    the next point, if it is empty. A side that cannot move has lost, and endless play is a draw.
    `men=3` is Three Men's Morris, or Tapatan. With `centre=false` the first man may not be placed
    on the centre, and with `flying` a man moves to any empty point. A position is a board,
    `X../.O./... X`. Moves are `b2` and `a1-b2`.
    """
    require_range("men", men, 3, 4)

    def moves(at: Men) -> Iterator[Cells]:
        """The points that change."""
        empty = POINTS - at.own - at.other
        if len(at.own) < men:
            for point in empty if centre or at.other else empty - {CENTRE}:
                yield Cells([point])
            return
        for origin in at.own:
            for target in empty if flying else NEAR[origin] & empty:
                yield Cells([origin, target])

    def do_move(at: Men, changed: Cells) -> Men:
        return Men(at.other, at.own ^ changed, 1 - at.side)

    def primitive(at: Men) -> Value:
        is_lost = any(line <= at.other for line in LINES) or not any(True for _ in moves(at))
        return Value.LOSE if is_lost else Value.UNDECIDED

    return Game(
        start=Men(Cells(), Cells(), 0),
        moves=moves,
        do_move=do_move,
        primitive=primitive,
        sides=("First", "Second"),
        picture=Picture(lines=LINES),
        setup=Setup(
            BOARD,
            "XO",
            play="drop, then move",
            count=men,
            layout="sets side",
            relative=True,
            symmetries=True,
            colours=True,
        ),
    )
