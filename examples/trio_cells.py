from strongsolve import Game, Value
from strongsolve.kit import Cells, Setup, rectangle


def game(size=4):
    """The game of trio_setup.py, on the mover's cells, the other side's, and the side to move."""
    board = rectangle(size, size, diagonals=False)
    near, every = [Cells(cells) for cells in board.neighbours], Cells(board.cells)
    lines = [Cells(line) for line in rectangle(size, size).runs(3)]
    lines_from = [[line for line in lines if min(line) == cell] for cell in board.cells]

    def has_line(men):
        return any(line <= men for cell in men for line in lines_from[cell])

    def moves(position):  # a move is the cells that change
        own, other, _ = position
        empty = every - own - other
        if len(own) < 3:
            yield from (Cells([to]) for to in empty if not has_line(own | {to}))
        else:
            yield from (Cells([cell, to]) for cell in own for to in near[cell] & empty)

    def do_move(position, move):
        own, other, side = position
        return other, own ^ move, 1 - side

    def primitive(position):
        if has_line(position[1]) or not any(moves(position)):
            return Value.LOSE
        return Value.UNDECIDED

    setup = Setup(
        board,
        "XO",
        play="drop, then move",
        count=3,
        layout="sets side",
        relative=True,
        symmetries=True,
        colours=True,
    )
    start = Cells(), Cells(), 0
    return Game(start=start, moves=moves, do_move=do_move, primitive=primitive, setup=setup)
