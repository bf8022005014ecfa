"""A looping game in the plain contract alone: a benchmark for discovery and the reverse graph."""

from strongsolve import Game, Value


def game(positions: int = 10_000_000) -> Game:
    """Each position leads to five scattered ones and to the next. One in 29 ends the game."""

    def moves(position):
        yield from range(6)

    def do_move(position, move):
        return (position * (1 + 7919 * move) + 1 + move * move) % positions

    def primitive(position):
        if position % 29 != 28:
            return Value.UNDECIDED
        return Value.TIE if position % 7 == 0 else Value.LOSE

    return Game(start=0, moves=moves, do_move=do_move, primitive=primitive)
