"""What a look-up returns."""

from collections.abc import Callable
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from strongsolve.db import records
from strongsolve.db.header import Header
from strongsolve.kit.commentary import commentary_of
from strongsolve.kit.game import Game, Position, Value
from strongsolve.kit.sides import Sides, winner_of
from strongsolve.kit.text import position_text

Margin: TypeAlias = int | Decimal


class _Shown:
    """What draws an answer is no field of it, so it is not compared, copied or pickled."""

    __slots__ = ("_html",)

    def _show_by(self, html: Callable[[], str | None]) -> None:
        object.__setattr__(self, "_html", html)

    def _repr_html_(self) -> str | None:
        html: Callable[[], str | None] | None = getattr(self, "_html", None)
        return html() if html else None


@dataclass(frozen=True, slots=True)
class Answer(_Shown):
    """A position's worth to the side to move.

    `remoteness` is in plies, and is None for a draw, a lost puzzle or a scoring game.
    `margin` is None unless the game is scored. `side` is to move, and `winner` wins with best
    play. Both are names, and None where the position does not tell the sides apart.
    """

    position: str
    value: Value
    remoteness: int | None
    margin: Margin | None = None
    side: str | None = field(default=None, compare=False, repr=False)
    winner: str | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class MoveAnswer:
    """A move's worth to the player who makes it, that move included. `position` follows it.

    Of the other side's `replies`, `wrong_replies` lower its value. Both are None unless asked for.
    """

    move: str
    position: str
    value: Value
    remoteness: int | None
    margin: Margin | None
    best: bool
    replies: int | None = field(default=None, compare=False, repr=False)
    wrong_replies: int | None = field(default=None, compare=False, repr=False)


class Answers(NamedTuple):
    """Many positions' worth, as arrays.

    `value` holds `Value`s as numbers, and `remoteness` is -1 where there is none. `margin` is
    None unless the game is scored; it holds floats if the game has decimals.
    """

    value: NDArray[np.int8]
    remoteness: NDArray[np.int64]
    margin: NDArray[np.int64] | NDArray[np.float64] | None


def stored_worth(header: Header, record: int) -> tuple[Value, int | None, Margin | None]:
    """The value, the remoteness and the margin in a record."""
    if header.kind == "scoring":
        points = records.margin_of(record)
        return value_of_margin(points), None, exact_margin(points, header.decimals)
    value, remoteness = records.decode(header.kind, record)
    return value, None if remoteness == records.NO_REMOTENESS else remoteness, None


def value_of_margin(margin: Margin) -> Value:
    return Value.WIN if margin > 0 else Value.LOSE if margin else Value.TIE


def is_called_draw(game: Game, answer: Answer | MoveAnswer) -> bool:
    """Whether it is a tie that the game's players do not tell from a draw."""
    is_tie = answer.value == Value.TIE and answer.margin is None
    return is_tie and commentary_of(game).ties_are_draws


def named_answer(
    sides: Sides, position: Position, value: Value, remoteness: int | None, margin: Margin | None
) -> Answer:
    """With the position's text, and the sides' names if it tells them."""
    text = position_text(sides.game, position)
    if (side := sides.of(position)) is None:
        return Answer(text, value, remoteness, margin)
    mover, other = sides.names[side], sides.names[1 - side]
    return Answer(text, value, remoteness, margin, mover, winner_of(value, mover, other))


def worth_text(answer: Answer | MoveAnswer) -> str:
    """Such as `win in 21`, `draw`, `lose by 8`."""
    if answer.margin:
        return f"{answer.value} by {f'{Decimal(answer.margin):f}'.lstrip('-')}"
    return str(answer.value) + ("" if answer.remoteness is None else f" in {answer.remoteness}")


def exact_margin(points: int, decimals: int) -> Margin:
    """A game's integer points as the margin that they stand for."""
    while decimals and points % 10 == 0:
        points, decimals = points // 10, decimals - 1
    return Decimal(f"{points}e-{decimals}") if decimals else points
