"""Answers as a game's players call them: in some games, such as chess, a tie is a draw."""

from dataclasses import replace
from typing import TypeVar

from strongsolve.api import Answer, Database, MoveAnswer
from strongsolve.db.answers import is_called_draw
from strongsolve.kit.commentary import commentary_of
from strongsolve.kit.game import Game, Value
from strongsolve.loading.files import blaming_the_game

_Valued = TypeVar("_Valued", Answer, MoveAnswer)


def as_called(game: Game, answer: _Valued) -> _Valued:
    is_draw = is_called_draw(game, answer)
    return replace(answer, value=Value.DRAW, remoteness=None) if is_draw else answer


def moves_as_called(database: Database, position: str) -> list[MoveAnswer]:
    """Best first, with their traps. Where ties are draws, all of them are equally good."""
    lookup, game = database._lookup, database.game
    with blaming_the_game():
        moves = lookup.moves(lookup.position(position), True, commentary_of(game).ties_are_draws)
    return [as_called(game, move) for move in moves]
