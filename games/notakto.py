"""Notakto, as in Plambeck and Whitehead, "The Secrets of Notakto" (2013).

Published: GamesmanClassic has a win in 6, and 450 positions: 377 wins and 73 losses.
"""

from typing import TypeAlias

from strongsolve.kit import Cells, Commentary, Game, Picture, Setup, Value, rectangle, require_range

FAMILY = "lines"

Crosses: TypeAlias = tuple[Cells]


def game(size: int = 3, boards: int = 1) -> Game:
    """Both players mark an empty cell with X. Whoever completes a line loses.

    A line is a whole row, column or diagonal of a square of `size` by `size`. With several
    `boards`, side by side, one that has a line is out of play, and whoever completes a line on the
    last one loses. A position is a board with no side to move, `X../.X./...`, or for two boards
    `X...../.X..X./......`. A move is a cell, `b2`. A letter is skipped between two boards, so the
    centre of the second is `f2`.
    """
    require_range("size", size, 2, 7)
    require_range("boards", boards, 1, 3 if size == 3 else 2 if size == 4 else 1)
    strip = rectangle((size + 1) * boards - 1, size)
    board = strip.without(strip.names[gap] for row in strip.rows for gap in row[size :: size + 1])
    squares = [
        Cells(cell for row in board.rows for cell in row[n * size : (n + 1) * size])
        for n in range(boards)
    ]
    lines = [[Cells(run) for run in board.runs(size) if run[0] in square] for square in squares]

    def moves(at: Crosses) -> Cells:
        (crosses,), in_play = at, Cells()
        for n, square in enumerate(squares):
            if not any(line <= crosses for line in lines[n]):
                in_play |= square
        return in_play - crosses

    def do_move(at: Crosses, cell: int) -> Crosses:
        return (at[0] | {cell},)

    def primitive(at: Crosses) -> Value:
        return Value.UNDECIDED if moves(at) else Value.WIN

    return Game(
        start=(Cells(),),
        moves=moves,
        do_move=do_move,
        primitive=primitive,
        impartial=True,
        sides=("First", "Second"),
        picture=Picture(lines=board.runs(size)),
        commentary=Commentary(ending="{other} has completed a line"),
        setup=Setup(board, "X", play="drop", layout="sets", symmetries=True),
    )
