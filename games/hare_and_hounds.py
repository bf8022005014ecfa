"""Hare and Hounds, the French Military Game that Edouard Lucas described in 1893.

Published: GamesmanClassic has a win in 23 for the hounds, with 1,118 wins and 849 losses. Its
1,023 draws are 543 here. It counts each value that it stores, and its analysis of draws stores some
again: 2,990 values, for the same 2,510 positions.
"""

from collections.abc import Iterator
from typing import NamedTuple

from strongsolve.kit import (
    Cells,
    Commentary,
    Game,
    Geometry,
    Setup,
    SpecError,
    Value,
    graph,
    require_range,
)

FAMILY = "blocking"

HOUNDS, HARE = 0, 1


class Hunt(NamedTuple):
    hounds: Cells
    hare: Cells
    side: int
    stalled: tuple[int, ...]  # the hounds' sideways moves in a row, if they are counted


def board_of(columns: int) -> Geometry:
    """Columns of three between two ends. Diagonals leave the ends and every second centre."""
    places = [(0, 2), *((x, y) for x in range(1, columns + 1) for y in (3, 2, 1)), (columns + 1, 2)]
    names = {(x, y): f"{chr(ord('a') + x)}{y}" for x, y in places}
    lines = [
        [names[x, y], names[x + right, y + up]]
        for x, y in places
        for right, up in [(1, 0), (0, 1), *[(1, 1), (1, -1)] * ((x + y) % 2 == 0)]
        if (x + right, y + up) in names
    ]
    return graph([*names.values()], lines)


def game(
    columns: int = 3, hare_first: bool = False, passing: bool = False, patience: int = 0
) -> Game:
    """Three hounds, which never step back, must trap the hare.

    A move is one step along a line to an empty point, and a side that cannot move has lost. The
    hare wins on reaching the hounds' end, `a2`, or with `passing` as soon as no hound is to its
    left. Endless play is a draw, unless `patience` is given: then the hare wins when the hounds
    have made so many moves in a row without advancing, usually 10, unless the last traps it.
    `columns` is odd, and counts those between the ends. A position is the rows with `H` for a hound
    and `R` for the hare, `H../H...R/H.. H`, with any count of such moves before the side. A move is
    `b1-c2`.
    """
    require_range("columns", columns, 3, 19)
    require_range("patience", patience, 0, 100)
    if columns % 2 == 0:
        raise SpecError(f"columns must be odd, not {columns}: the diagonals must reach both ends")
    board = board_of(columns)
    column = [int(x) for x, _ in board.coordinates]

    def moves(at: Hunt) -> Iterator[tuple[int, int]]:
        for origin in at.hare if at.side == HARE else at.hounds:
            for target in board.neighbours[origin]:
                may_go = at.side == HARE or column[target] >= column[origin]
                if may_go and target not in at.hounds | at.hare:
                    yield origin, target

    def do_move(at: Hunt, move: tuple[int, int]) -> Hunt:
        origin, target = move
        if at.side == HARE:
            return Hunt(at.hounds, Cells([target]), HOUNDS, at.stalled)
        stalled = tuple(n + 1 if column[origin] == column[target] else 0 for n in at.stalled)
        return Hunt(at.hounds ^ {origin, target}, at.hare, HARE, stalled)

    def primitive(at: Hunt) -> Value:
        if not any(True for _ in moves(at)):
            return Value.LOSE
        goal = min(column[hound] for hound in at.hounds) if passing else 0
        if column[min(at.hare)] <= goal or patience in at.stalled:
            return Value.WIN if at.side == HARE else Value.LOSE
        return Value.UNDECIDED

    def ending(at: Hunt) -> str:
        if not any(True for _ in moves(at)):
            return "The hare is trapped" if at.side == HARE else "The hounds cannot move"
        return "The hounds have stalled" if patience in at.stalled else "The hare has escaped"

    hounds, hare = Cells(map(board.cell, ["a2", "b1", "b3"])), Cells([board.cells[-1]])
    counters = {"stalled": range(patience + 1)} if patience else {}
    return Game(
        start=Hunt(hounds, hare, HARE if hare_first else HOUNDS, (0,) * len(counters)),
        moves=moves,
        do_move=do_move,
        primitive=primitive,
        sides=("Hounds", "Hare"),
        commentary=Commentary(ending=ending),
        setup=Setup(
            board,
            "HR",
            play="move",
            counters=counters,
            layout=" ".join(["sets side", *counters]),
            turns=(HOUNDS, HARE),
            symmetries="flip",
        ),
    )
