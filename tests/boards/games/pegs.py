"""A puzzle on a set of cells, in which every move takes a piece."""

from strongsolve import Game, Value
from strongsolve.kit import Cells, Setup, rectangle, triangle

CORNERS = [f"{file}{rank}" for file in "abfg" for rank in "1267"]


def game(size=5):
    """Jump a peg over another, which goes, until one is left. Size 0 is the English board."""
    board = triangle(size) if size else rectangle(7, 7, diagonals=False).without(CORNERS)
    hole = board.cell("d4") if not size else 1
    jumps = [
        (Cells(ray[:1]) | {cell}, ray[1])
        for cell in board.cells
        for ray in board.rays[cell]
        if ray[1:]
    ]

    def moves(position):
        return [jump for jump in jumps if jump[0] <= position[0] and jump[1] not in position[0]]

    return Game(
        start=(Cells(board.cells) - {hole},),
        moves=moves,
        do_move=lambda position, jump: (position[0] - jump[0] | {jump[1]},),
        primitive=lambda position: Value.WIN if len(position[0]) == 1 else Value.UNDECIDED,
        players=1,
        setup=Setup(board, "o", play="move", captures=[1], layout="sets", symmetries=True),
    )
