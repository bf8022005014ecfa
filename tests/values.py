"""Values of every type that a position may hold."""

from dataclasses import dataclass, field, replace
from enum import Enum, Flag, IntEnum
from typing import NamedTuple

import numpy as np


class Side(Enum):
    X = "x"
    NOUGHT = ("o", 1)


class Piece(IntEnum):
    EMPTY = 0
    KING = 200


class Right(Flag):
    SHORT = 1
    LONG = 2


class Point(NamedTuple):
    x: int
    y: object = 0


@dataclass(frozen=True)
class Frozen:
    held: object
    side: Side = Side.X


@dataclass
class Thawed:
    held: object


@dataclass(frozen=True, slots=True)
class Carrier:
    held: object
    history: tuple = field(default=(), compare=False)


class Plain:
    def __init__(self, held):
        self.held = held

    def __eq__(self, other):
        return isinstance(other, Plain) and self.held == other.held


CLASSES = [Carrier, Frozen, Piece, Plain, Point, Right, Side, Thawed]

# From a number to a position, and back.
DISGUISES = {
    "string": (lambda n: f"node é {n}", lambda p: int(p.split()[2])),
    "nested tuples": (
        lambda n: ((n % 3, n // 3 % 3), (n // 9,)),
        lambda p: p[0][0] + 3 * p[0][1] + 9 * p[1][0],
    ),
    "ragged tuples": (lambda n: (1,) * n, len),
    "named tuple": (lambda n: Point(n // 2, n % 2 == 1), lambda p: 2 * p.x + p.y),
    "dataclass": (
        lambda n: Frozen(frozenset(range(n // 2)), list(Side)[n % 2]),
        lambda p: 2 * len(p.held) + (p.side is Side.NOUGHT),
    ),
    "big integer": (lambda n: (n + 1 << 70) - 1, lambda p: p >> 70),
    "growing integer": (lambda n: -n if n > 6 else n, abs),
    "lists": (lambda n: [[None] * (n % 4), ["x", n // 4]], lambda p: len(p[0]) + 4 * p[1][1]),
    "dict": (lambda n: {"z": {n % 5}, "a": n // 5}, lambda p: min(p["z"]) + 5 * p["a"]),
    "object": (lambda n: Plain(Thawed([n])), lambda p: p.held.held[0]),
    "array": (lambda n: np.array([[n, 1]], np.int16), lambda p: int(p[0, 0])),
}


def disguised(game, name):
    """A game on integers, with no hash and with positions of another type."""
    dress, undress = DISGUISES[name]

    def of_move(function):
        return function and (lambda position, move: function(undress(position), int(move[1:])))

    return replace(
        game,
        start=dress(game.start),
        moves=lambda position: [f"m{move}" for move in game.moves(undress(position))],
        do_move=lambda position, move: dress(int(game.do_move(undress(position), int(move[1:])))),
        primitive=lambda position: game.primitive(undress(position)) or None,
        symmetries=game.symmetries and (lambda at: map(dress, game.symmetries(undress(at)))),
        moves_again=of_move(game.moves_again),
        points=of_move(game.points),
        final_points=game.final_points and (lambda at: game.final_points(undress(at))),
        hash=type(game).hash,
        unhash=type(game).unhash,
        size=None,
    )
