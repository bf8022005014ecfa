"""The game as the kernels see it. A `Program` swaps this module for the values of `bind`."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from strongsolve.kit.game import Game, Move, Position, Value, example_position

DISCOVERED: bool  # slots are ranks among the discovered hashes
SYMMETRIC: bool
HAS_PARENTS: bool
HAS_LEGAL: bool
SCORING: bool
PUZZLE: bool  # every move keeps the turn
MOVES_AGAIN: bool  # some moves do
SHAPE: Position  # zeros in the shape of a position

moves: Callable[[Position], Iterable[Move]]
do_move: Callable[[Position, Move], Position]
primitive: Callable[[Position], Value]
hash: Callable[[Position], int]
unhash: Callable[[int], Position]
legal: Callable[[Position], bool]
symmetries: Callable[[Position], Iterable[Position]]
parents: Callable[[Position], Iterable[Position]]
moves_again: Callable[[Position, Move], bool]
points: Callable[[Position, Move], int]
final_points: Callable[[Position], int]
lead: Callable[[Position], int]
evaluate: Callable[[Position], int]
pass_turn: Callable[[Position], Position]
left_to_move: Callable[[Position], bool]
split: Callable[[Position], Iterable[Position]]


def has_parents(game: Game, discovered: bool) -> bool:
    """`parents` covers only moves inside a tier, and discovered hashes are all one tier."""
    return game.parents is not None and not (discovered and game.tiers)


def bind(game: Game, discovered: bool) -> dict[str, Any]:
    """A value for each name above. What the game leaves out does nothing."""
    model = example_position(game)
    return {
        "DISCOVERED": discovered,
        "SYMMETRIC": game.symmetries is not None,
        "HAS_PARENTS": has_parents(game, discovered),
        "HAS_LEGAL": game.legal is not None,
        "SCORING": game.scoring,
        "PUZZLE": game.players == 1,
        "MOVES_AGAIN": game.moves_again is not None,
        "SHAPE": (0,) * len(model) if isinstance(model, tuple) else 0,
        "moves": game.moves,
        "do_move": game.do_move,
        "primitive": game.primitive,
        "hash": game.hash,
        "unhash": game.unhash,
        "legal": game.legal or _true,
        "symmetries": game.symmetries or _no_positions,
        "parents": game.parents if has_parents(game, discovered) else _no_positions,
        "moves_again": game.moves_again or (_always if game.players == 1 else _never),
        "points": game.points or _no_points,
        "final_points": game.final_points or _zero,
        "lead": game.lead or _zero,
        "evaluate": game.evaluate or _zero,
        "pass_turn": game.pass_turn or _unchanged,
        "left_to_move": game.left_to_move or _true,
        "split": game.split or _whole,
    }


def _true(position: Position) -> bool:
    return True


def _zero(position: Position) -> int:
    return 0


def _unchanged(position: Position) -> Position:
    return position


def _no_positions(position: Position) -> Iterator[Position]:
    for _ in range(0):
        yield position


def _whole(position: Position) -> Iterator[Position]:
    yield position


def _always(position: Position, move: Move) -> bool:
    return True


def _never(position: Position, move: Move) -> bool:
    return False


def _no_points(position: Position, move: Move) -> int:
    return 0
