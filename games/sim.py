"""Sim, which Gustavus Simmons described in 1969. By Ramsey's theorem, six points allow no tie.

Published: the second player wins (Mead, Rosa and Huang, 1974, as reported in
brianhliou/solved-games), and the first can hold out for all 15 plies (GamesmanClassic).
"""

from itertools import combinations
from math import cos, sin, tau
from typing import NamedTuple

from strongsolve.kit import (
    Cells,
    Commentary,
    Game,
    Picture,
    Setup,
    Value,
    edges,
    graph,
    require_range,
)

FAMILY = "lines"


class Drawing(NamedTuple):
    own: Cells
    other: Cells


def game(points: int = 6) -> Game:
    """Join two points in your colour. Whoever completes a triangle loses.

    Only a triangle of one colour, with its corners at the points, counts. With fewer than six
    `points`, all the lines may be drawn without one, which is a tie. The points are numbered
    clockwise, and a move is a line, `1-2`. A position is a row for each point, with its lines to
    the later points, and then the side: `RB.../R.../.../../. B`.
    """
    require_range("points", points, 3, 7)
    circle = {str(n + 1): (sin(tau * n / points), cos(tau * n / points)) for n in range(points)}
    board = edges(graph(circle, combinations(circle, 2)))
    lines = Cells(board.cells)
    triangles = [
        Cells(board.cell(f"{a}-{b}") for a, b in combinations(corners, 2))
        for corners in combinations(circle, 3)
    ]

    def moves(at: Drawing) -> Cells:
        return lines - at.own - at.other

    def do_move(at: Drawing, line: int) -> Drawing:
        return Drawing(at.other, at.own | {line})

    def primitive(at: Drawing) -> Value:
        if any(triangle <= at.other for triangle in triangles):
            return Value.WIN
        return Value.UNDECIDED if moves(at) else Value.TIE

    return Game(
        start=Drawing(Cells(), Cells()),
        moves=moves,
        do_move=do_move,
        primitive=primitive,
        setup=Setup(board, "RB", play="drop", layout="sets", relative=True, symmetries=True),
        sides=("Red", "Blue"),
        picture=Picture(paint={"R": "#d0392e", "B": "#2f6fd0"}, lines=triangles),
        commentary=Commentary(
            ending=lambda at: "{other} has made a triangle" * (primitive(at) == Value.WIN)
        ),
    )
