"""A graph, sides that differ, a NamedTuple of strings, and a counter."""

from typing import NamedTuple

from strongsolve import Game, Value
from strongsolve.kit import Setup, graph

BOARD = graph(
    "a2 b3 b2 b1 c3 c2 c1 d3 d2 d1 e2",
    [
        *("a2 b2 c2 d2 e2", "b3 c3 d3", "b1 c1 d1", "b1 b2 b3", "c1 c2 c3", "d1 d2 d3"),
        *("a2 b3", "a2 b1", "d3 e2", "d1 e2", "b3 c2 d1", "b1 c2 d3"),
    ],
)
FILE = [int(x) for x, _ in BOARD.coordinates]


class Hunt(NamedTuple):
    turn: str
    points: tuple
    stalled: int


def game(patience=10):
    """Hounds never step back, and must trap the hare. It wins if it passes them, or they stall."""

    def moves(hunt):
        return [
            (origin, target)
            for origin in BOARD.cells
            if hunt.points[origin] == hunt.turn
            for target in BOARD.neighbours[origin]
            if hunt.points[target] == "." and (hunt.turn == "R" or FILE[target] >= FILE[origin])
        ]

    def do_move(hunt, move):
        points = list(hunt.points)
        points[move[0]], points[move[1]] = ".", hunt.turn
        if hunt.turn == "R":
            return Hunt("H", tuple(points), hunt.stalled)
        return Hunt("R", tuple(points), hunt.stalled + 1 if FILE[move[0]] == FILE[move[1]] else 0)

    def primitive(hunt):
        hare = FILE[hunt.points.index("R")]
        is_free = all(FILE[cell] >= hare for cell in BOARD.cells if hunt.points[cell] == "H")
        if hunt.turn == "H" and (is_free or hunt.stalled == patience):
            return Value.LOSE
        return Value.UNDECIDED if moves(hunt) else Value.LOSE

    return Game(
        start=Hunt("H", tuple("HH.H......R"), 0),
        moves=moves,
        do_move=do_move,
        primitive=primitive,
        setup=Setup(
            BOARD,
            "HR",
            play="move",
            counters={"stalled": range(patience + 1)},
            layout="side cells stalled",
            symmetries="flip",
        ),
    )
