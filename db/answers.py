"""What a look-up returns."""

from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from strongsolve.kit.game import Value

Margin: TypeAlias = int | Decimal


@dataclass(frozen=True, slots=True)
class Answer:
    """A position's worth to the side to move.

    `remoteness` is in plies, and is None for a draw, a lost puzzle or a scoring game.
    `margin` is None unless the game is scored.
    """

    position: str
    value: Value
    remoteness: int | None
    margin: Margin | None = None


@dataclass(frozen=True, slots=True)
class MoveAnswer:
    """A move's worth to the player who makes it, that move included. `position` follows it."""

    move: str
    position: str
    value: Value
    remoteness: int | None
    margin: Margin | None
    best: bool


class Answers(NamedTuple):
    """Many positions' worth, as arrays.

    `value` holds `Value`s as numbers, and `remoteness` is -1 where there is none. `margin` is
    None unless the game is scored; it holds floats if the game has decimals.
    """

    value: NDArray[np.int8]
    remoteness: NDArray[np.int64]
    margin: NDArray[np.int64] | NDArray[np.float64] | None


def exact_margin(points: int, decimals: int) -> Margin:
    """A game's integer points as the margin that they stand for."""
    while decimals and points % 10 == 0:
        points, decimals = points // 10, decimals - 1
    return Decimal(f"{points}e-{decimals}") if decimals else points
