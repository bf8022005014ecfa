"""A user's game with no `size`, whose database is discovered and has every value."""

from strongsolve import Game, Value


def game(cells: int = 220) -> Game:
    """Move a token round a ring, a step or a leap. Some cells end the game."""

    def moves(cell):
        return [1, 2]

    def do_move(cell, move):
        return (cell // 1000 * move * move + 1) % cells * 1000

    def primitive(cell):
        if cell // 1000 % 13 == 12:
            return Value.TIE if cell // 1000 % 7 == 0 else Value.LOSE
        return Value.UNDECIDED

    return Game(start=0, moves=moves, do_move=do_move, primitive=primitive)
