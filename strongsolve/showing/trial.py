"""Tries a game's picture and commentary on some random play, so that the page need not."""

import random

from strongsolve.kit import text
from strongsolve.kit.game import Game
from strongsolve.showing import verdicts
from strongsolve.showing.boards import board_of
from strongsolve.showing.turns import Standing

_GAMES, _PLIES, _MOST_MOVES = 3, 30, 300
_NAMES = ["A", "B"]


def try_out(game: Game, seed: int) -> None:
    """For a game as written. Whatever goes wrong is raised."""
    chance = random.Random(seed)
    for _ in range(_GAMES if game.start is not None and (game.picture or game.commentary) else 0):
        position, standing = game.start, Standing()
        for _ in range(_PLIES):
            if len(moves := text.legal_moves(game, position, _MOST_MOVES)) == _MOST_MOVES:
                return
            board = board_of(game, position, standing.side)
            verdicts.totals_of(game, position, standing.won)
            if not moves:
                verdicts.ending_of(game, position, board.seen if board else None, _NAMES)
                break
            move = chance.choice(moves)
            verdicts.remark_on(game, position, move, _NAMES)
            verdicts.label_of(game, position, move)
            verdicts.refusals_in(game, position)
            position, standing = game.do_move(position, move), standing.after(game, position, move)
