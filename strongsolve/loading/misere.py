"""The misère form of any two-player game."""

from collections.abc import Callable
from dataclasses import replace

from strongsolve.kit.errors import SpecError
from strongsolve.kit.game import Game, Move, Position, Value


def misere(game: Game) -> Game:
    """`game` with win and lose swapped at primitive positions, and its margins negated."""
    if game.players == 1:
        raise SpecError("misere needs two players, and this is a puzzle")
    primitive, points = game.primitive, game.points

    def swapped(position: Position) -> Value:
        value = primitive(position)
        if value is None:
            return Value.UNDECIDED
        return Value.LOSE if value == Value.WIN else Value.WIN if value == Value.LOSE else value

    return replace(
        game,
        primitive=swapped,
        points=points and _negated_for_move(points),
        final_points=game.final_points and _negated(game.final_points),
        lead=game.lead and _negated(game.lead),
        evaluate=game.evaluate and _negated(game.evaluate),
    )


def _negated(score: Callable[[Position], int]) -> Callable[[Position], int]:
    return lambda position: -score(position)


def _negated_for_move(points: Callable[[Position, Move], int]) -> Callable[[Position, Move], int]:
    return lambda position, move: -points(position, move)
