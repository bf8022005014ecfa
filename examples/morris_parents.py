from dataclasses import replace

import morris_tiers

from strongsolve.kit import Game, popcount


def game(size: int = 4) -> Game:
    """The game of morris_tiers.py, with slides that can be taken back."""
    rules = morris_tiers.game(size)
    moves, do_move = rules.moves, rules.do_move

    def parents(board):
        own, other, side = board
        if popcount(own | other) == 6:
            # Taking a slide back is the other side sliding again, and then having the turn.
            for move in moves((other, own, side)):
                _, before, _ = do_move((other, own, side), move)
                yield before, own, 1 - side

    return replace(rules, parents=parents)
