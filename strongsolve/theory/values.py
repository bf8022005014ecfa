"""`ShortGame`: the value of a finite game, as Python code uses it."""

from collections.abc import Iterable
from fractions import Fraction
from functools import cache
from numbers import Rational
from typing import Any, Literal, TypeAlias

from strongsolve.theory.canonical import canonical
from strongsolve.theory.forms import ZERO, Form, at_most, simple, true_options
from strongsolve.theory.limits import TheoryError, limited
from strongsolve.theory.reading import read
from strongsolve.theory.sums import add, negative, total
from strongsolve.theory.thermography import Thermograph, thermograph
from strongsolve.theory.writing import in_order, write

Operand: TypeAlias = "ShortGame | int | Fraction"


class ShortGame:
    """A finite game in canonical form. It is immutable, and mixes with integers and fractions.

    Build one from a number, from an expression as `strongsolve cgt` reads it, or with
    `from_options`. An expression's `[SPEC]` may name a game file, which is then run.
    """

    __slots__ = ("_form",)
    _form: Form

    def __init__(self, value: "Operand | str" = 0, *, effort: int = 1) -> None:
        with limited(effort):
            if isinstance(value, str):
                self._form = total(summand.form for summand in read(value))
            else:
                self._form = _form_of(value)

    @classmethod
    def from_options(
        cls, left: Iterable["Operand | str"], right: Iterable["Operand | str"]
    ) -> "ShortGame":
        """The game {left | right}."""
        if isinstance(left, str) or isinstance(right, str):
            raise TypeError("each side's options go in a list, as in from_options(['*'], [0])")
        with limited():
            lefts, rights = ([cls(option)._form for option in side] for side in (left, right))
            return from_form(canonical(lefts, rights))

    @property
    def left(self) -> tuple["ShortGame", ...]:
        """Left's options."""
        with limited():
            return tuple(map(from_form, in_order(true_options(self._form)[0])))

    @property
    def right(self) -> tuple["ShortGame", ...]:
        """Right's options."""
        with limited():
            return tuple(map(from_form, in_order(true_options(self._form)[1])))

    @property
    def outcome(self) -> Literal["L", "R", "N", "P"]:
        """Who wins: Left, Right, the next player to move, or the previous one."""
        if self._form is ZERO:
            return "P"
        return "L" if self > 0 else "R" if self < 0 else "N"

    @property
    def is_number(self) -> bool:
        return self._form.is_number

    @property
    def stops(self) -> tuple[Fraction, Fraction]:
        """The number that play reaches if Left starts, and if Right does."""
        return Fraction(self._form.high), Fraction(self._form.low)

    @property
    def thermograph(self) -> Thermograph:
        with limited():
            return thermograph(self._form)

    @property
    def mean(self) -> Fraction:
        return self.thermograph.mean

    @property
    def temperature(self) -> Fraction:
        """-1 for an integer, -1/2^k for m/2^k, and 0 or more for any other game."""
        return self.thermograph.temperature

    @property
    def birthday(self) -> int:
        """The height of the canonical form's tree."""
        with limited():
            return _birthday(self._form)

    def confused_with(self, other: Operand) -> bool:
        """Whether neither game is at most the other: the first player wins their difference."""
        return not (self <= other or self >= other)

    def __add__(self, other: Operand) -> "ShortGame":
        with limited():
            return from_form(add(self._form, _form_of(other)))

    __radd__ = __add__

    def __neg__(self) -> "ShortGame":
        with limited():
            return from_form(negative(self._form))

    def __sub__(self, other: Operand) -> "ShortGame":
        return self + -from_form(_form_of(other))

    def __rsub__(self, other: Operand) -> "ShortGame":
        return -self + other

    def __le__(self, other: Operand) -> bool:
        with limited():
            return at_most(self._form, _form_of(other))

    def __ge__(self, other: Operand) -> bool:
        with limited():
            return at_most(_form_of(other), self._form)

    def __lt__(self, other: Operand) -> bool:
        return self <= other and self != other

    def __gt__(self, other: Operand) -> bool:
        return self >= other and self != other

    def __eq__(self, other: object) -> bool:
        if isinstance(other, ShortGame):
            return self._form is other._form
        if isinstance(other, Rational | float):
            return self.is_number and self._form.number == other
        return NotImplemented

    def __hash__(self) -> int:
        return hash(self._form.number if self.is_number else self._form)

    def __bool__(self) -> bool:
        return self._form is not ZERO

    def __str__(self) -> str:
        with limited():
            return write(self._form)

    def __repr__(self) -> str:
        return f"ShortGame({str(self)!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        # A copy of the form itself would not be identical to it.
        return ShortGame, (str(self),)


def from_form(form: Form) -> ShortGame:
    game = object.__new__(ShortGame)
    game._form = form
    return game


def _form_of(value: object) -> Form:
    if isinstance(value, ShortGame):
        return value._form
    if not isinstance(value, Rational):
        raise TypeError(f"expected a ShortGame, an int or a Fraction, not {type(value).__name__}")
    number = Fraction(int(value.numerator), int(value.denominator))
    if number.denominator.bit_count() > 1:
        raise TheoryError(f"{number} is no short game: its denominator must be a power of two")
    return simple(number)


@cache
def _birthday(g: Form) -> int:
    if g.number is None:
        return 1 + max([_birthday(option) for option in g.left + g.right])
    size, halvings = abs(g.number), g.number.denominator.bit_length() - 1
    days = int(size) + (halvings + 1 if halvings else 0)
    if not g.ups:
        return days + g.nim
    # Each further up takes a day and flips the star, back to a single up.
    nim = g.nim ^ (abs(g.ups) - 1 & 1)
    return days + abs(g.ups) - 1 + (2 if nim == 1 else 1 + (nim ^ 1))
