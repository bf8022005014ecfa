from dataclasses import replace

import morris

from strongsolve.kit import Game, Grid, popcount, two_colours

# How many men the mover and the other side have, after 0 to 6 drops.
COUNTS = [(drops // 2, drops - drops // 2) for drops in range(7)]


def game(size: int = 4) -> Game:
    """The game of morris.py, with a dense hash."""
    rules, grid = morris.game(size), Grid(size, size)
    rank, unrank, sizes = two_colours(grid.cells, COUNTS)

    def unhash(number):
        own, other = unrank(number)
        return own, other, popcount(own | other) & 1

    def parse(text):
        # The hash ignores the side, so the parser must refuse a drop out of turn.
        x, o, _ = grid.read(text)
        return grid.parse(text) if popcount(x | o) == 6 else grid.parse_alternating(text)

    return replace(
        rules,
        hash=lambda board: rank(board[0], board[1]),
        unhash=unhash,
        size=sum(sizes),
        parse=parse,
    )
