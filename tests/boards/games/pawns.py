"""Rows of 1 and -1, two kinds of piece, and colours that are exchanged with a flip."""

from strongsolve import Game, Value
from strongsolve.kit import Setup, rectangle


def game(width=3, height=3, kings=False):
    """Hexapawn. With `kings`, the far rank wins nothing, but makes a pawn a king."""

    def moves(position):
        rows, side = position
        for row in range(height):
            for column in range(width):
                piece = rows[row][column] * side
                for down in (-side,) if piece == 1 else (-1, 0, 1) if piece == 2 else ():
                    for right in (-1, 0, 1):
                        if 0 <= row + down < height and 0 <= column + right < width:
                            there = rows[row + down][column + right] * side
                            if there <= 0 if piece == 2 else there < 0 if right else there == 0:
                                yield row, column, row + down, column + right

    def do_move(position, move):
        rows, side = [list(row) for row in position[0]], position[1]
        piece, rows[move[0]][move[1]] = rows[move[0]][move[1]], 0
        rows[move[2]][move[3]] = 2 * side if move[2] in (0, height - 1) else piece
        return tuple(tuple(row) for row in rows), -side

    def primitive(position):
        has_arrived = any(-2 * position[1] in row for row in position[0])
        is_over = (has_arrived and not kings) or not list(moves(position))
        return Value.LOSE if is_over else Value.UNDECIDED

    return Game(
        start=(((-1,) * width, *[(0,) * width] * (height - 2), (1,) * width), 1),
        moves=moves,
        do_move=do_move,
        primitive=primitive,
        setup=Setup(
            rectangle(width, height),
            ("PK", "pk"),
            play="move",
            count={"P": width, "p": width} | ({} if kings else {"K": 1, "k": 1}),
            captures=1,
            promotes=True,
            layout="cells side",
            values=(0, 1, 2, -1, -2),
            symmetries="mirror",
            colours="flip",
        ),
    )
