"""Canonical forms as text, in CGSuite's notation."""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache

from strongsolve.theory.forms import Form, Options, simple
from strongsolve.theory.limits import MOST_CHARACTERS, TheoryError
from strongsolve.theory.sums import add, negative

_MOST_BARS = 3


def write(g: Form) -> str:
    """The text of a value. It depends on nothing else, and reads back as the same value."""
    text, bars = _written(g)
    return f"{{{text}}}" if bars else text


def in_order(options: Iterable[Form]) -> list[Form]:
    """Options as they are written: the simple ones first."""
    return sorted(
        options, key=lambda g: (g.number is None, -g.high, -g.low, -g.ups, g.nim, write(g))
    )


@lru_cache(maxsize=1 << 16)
def _written(g: Form) -> tuple[str, int]:
    """The text without its outer braces, and its longest run of bars: 0 if it has no braces."""
    text, bars = _named(g), 0
    if text is None:
        (left, left_bars), (right, right_bars) = _side(g.left), _side(g.right)
        bars = max(left_bars, right_bars) + 1
        text = left + "|" * bars + right
    if len(text) + 2 > MOST_CHARACTERS:
        raise TheoryError(f"the value is longer than the limit of {MOST_CHARACTERS:,} characters")
    return text, bars


def _side(options: Options) -> tuple[str, int]:
    if len(options) == 1 and _written(options[0])[1] < _MOST_BARS:
        return _written(options[0])
    return ",".join(map(write, in_order(options))), 0


def _named(g: Form) -> str | None:
    if g.number is not None:
        return _simple_text(g.number, g.ups, g.nim)
    if set(g.right) == set(map(negative, g.left)):
        text = ",".join(map(write, in_order(g.left)))
        if len(g.left) > 1:
            return f"+-{{{text}}}"
        return f"+-{text}" if g.left[0].is_number or _written(g.left[0])[1] else f"+-({text})"
    for name, sign, form in ("Tiny", 1, g), ("Miny", -1, negative(g)):
        if threat := _threat(form):
            return f"{sign * Fraction(form.low) or ''}{name}({write(threat)})"
    return None


def _threat(g: Form) -> Form | None:
    """T, if g is a number x plus Tiny(T), which is {x || x | x - T}."""
    if len(g.left) != 1 or len(g.right) != 1 or not g.left[0].is_number:
        return None
    (reply,) = g.right
    if reply.number is not None or reply.left != g.left or len(reply.right) != 1:
        return None
    if reply.low == reply.high:
        return None
    return add(simple(Fraction(g.low)), negative(reply.right[0]))


def _simple_text(number: Fraction, ups: int, nim: int) -> str:
    arrow = "^" if ups > 0 else "v"
    arrows = arrow * abs(ups) if abs(ups) <= 2 else f"{arrow}{abs(ups)}"
    star = "*" * nim if nim <= 1 else f"*{nim}"
    return f"{number or ''}{arrows}{star}" or "0"
