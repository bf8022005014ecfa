"""A user's game with no hash, whose positions hold every kind of value that a key can."""

from dataclasses import dataclass, field
from enum import Enum, Flag, IntEnum
from typing import NamedTuple

import numpy as np

from strongsolve import Game, Value

Side = Enum("Side", "FIRST SECOND")
Rank = IntEnum("Rank", "LOW HIGH")
Rights = Flag("Rights", "SHORT LONG")


class Heaps(NamedTuple):
    sizes: tuple
    odd: bool


@dataclass(frozen=True)
class Table:
    heaps: Heaps
    side: Side
    rest: list
    last: int = field(compare=False)


class Note:
    def __init__(self, text):
        self.text = text


def game(packed: bool = False) -> Game:
    """Take one or two from either of two heaps. The last move wins."""

    def position(sizes, last):
        heaps = Heaps(sizes, sum(sizes) % 2 == 1)
        plain = [None, -sum(sizes), 1 << 70, 0.5, 2.0, "a", "é", b"\xff", {1}, frozenset("ba")]
        more = [{"z": 1, "a": 2}, Rank.HIGH, Rights(3), Note("n"), np.array([1, 2], "<i2")]
        return heaps if packed else Table(heaps, Side(1 + heaps.odd), plain + more, last)

    def sizes(at):
        return at.sizes if packed else at.heaps.sizes

    def moves(at):
        return [(heap, take) for heap in (0, 1) for take in (1, 2) if take <= sizes(at)[heap]]

    def do_move(at, move):
        (first, second), (heap, take) = sizes(at), move
        return position((first, second - take) if heap else (first - take, second), take)

    return Game(
        start=position((5, 4), 0),
        moves=moves,
        do_move=do_move,
        primitive=lambda at: Value.UNDECIDED if sum(sizes(at)) else Value.LOSE,
        symmetries=lambda at: [position(sizes(at)[::-1], 0)],
    )
