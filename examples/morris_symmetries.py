from dataclasses import replace

import morris_dense

from strongsolve.kit import Game, Grid


def game(size: int = 4) -> Game:
    """The game of morris_dense.py, solved for one board of each eight that are alike."""
    return replace(morris_dense.game(size), symmetries=Grid(size, size).symmetries())
