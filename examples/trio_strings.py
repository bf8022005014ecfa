from strongsolve import Game, Value
from strongsolve.kit import rectangle


def game(size=4):
    """Drop three men each, then slide them along rows and columns. Three in a line wins.

    A drop may not make a line. Whoever cannot move loses.
    """
    lines = rectangle(size, size).runs(3)
    board = rectangle(size, size, diagonals=False)

    def has_line(position, mark):
        return any(all(position[cell] == mark for cell in line) for line in lines)

    def moves(position):  # a move is the cell that a man leaves, or None, and the one he enters
        mark = position[-1]
        empty = [cell for cell in board.cells if position[cell] == "."]
        if position[:-1].count(mark) < 3:
            return [(None, to) for to in empty if not has_line(do_move(position, (None, to)), mark)]
        men = [cell for cell in board.cells if position[cell] == mark]
        return [(cell, to) for cell in men for to in board.neighbours[cell] if to in empty]

    def do_move(position, move):
        after, mark = list(position), position[-1]
        if move[0] is not None:
            after[move[0]] = "."
        after[move[1]], after[-1] = mark, "O" if mark == "X" else "X"
        return "".join(after)

    def primitive(position):
        if has_line(position, "O" if position[-1] == "X" else "X") or not moves(position):
            return Value.LOSE
        return Value.UNDECIDED

    return Game(start="." * size**2 + "X", moves=moves, do_move=do_move, primitive=primitive)
