"""A triangle of hexagons, a plain tuple, and the side to move told by the counts."""

from strongsolve import Game, Value
from strongsolve.kit import Setup, triangle


def game(size=4):
    """Take turns to mark a cell. Whoever joins all three sides wins."""
    board = triangle(size)
    edges = [row[0] for row in board.rows], [row[-1] for row in board.rows], list(board.rows[-1])

    def mover(cells):
        return 1 if cells.count(1) == cells.count(2) else 2

    def moves(cells):
        return [cell for cell in board.cells if cells[cell] == 0]

    def do_move(cells, cell):
        return (*cells[:cell], mover(cells), *cells[cell + 1 :])

    def primitive(cells):
        last = 3 - mover(cells)
        for first in edges[0]:
            group = [first] if cells[first] == last else []
            for cell in group:
                group += [n for n in board.neighbours[cell] if cells[n] == last and n not in group]
            if all(any(cell in group for cell in edge) for edge in edges):
                return Value.LOSE
        return Value.UNDECIDED

    setup = Setup(board, "XO", play="drop", symmetries=True)
    start = (0,) * len(board.cells)
    return Game(start=start, moves=moves, do_move=do_move, primitive=primitive, setup=setup)
