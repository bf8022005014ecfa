"""Canonical forms and their order. Each value has one `Form`, so equal values are identical.

A number plus ups plus a nimber is *simple*, and is kept as those three, whatever their size.
The theory is in Siegel, "Combinatorial Game Theory" (2013), chapter II.
"""

from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from strongsolve.theory.limits import MOST_DIGITS, MOST_OPTIONS, TheoryError, spend

# Exact either way: a float is used only where it holds the number, because it compares faster.
Stop: TypeAlias = float | Fraction
Options: TypeAlias = tuple["Form", ...]

_SMALL = 3  # simple forms up to *3 and ^3 list their options
_NUMBER_LIMIT = 10**MOST_DIGITS


class Form:
    """A game, by its options. A number lists none: nobody need move in one while other games last.

    `high` and `low` are the left and right stops. `number` is None unless the form is simple.
    """

    __slots__ = (
        "at_most",
        "height",
        "high",
        "left",
        "low",
        "many_stars",
        "negative",
        "nim",
        "number",
        "right",
        "sums",
        "ups",
    )
    left: Options
    right: Options

    def __init__(self, high: Stop, low: Stop) -> None:
        self.high, self.low = high, low
        self.number: Fraction | None = None
        self.ups = self.nim = self.height = 0
        self.many_stars = False  # a number plus a nimber with too many options to go through
        self.at_most: dict[Form, bool] = {}
        self.sums: dict[Form, Form] = {}
        self.negative: Form | None = None

    @property
    def is_number(self) -> bool:
        return self.number is not None and not self.ups and not self.nim


class LargeForm(Form):
    """A simple form whose options are made only on demand."""

    __slots__ = ()

    @property
    def left(self) -> Options:  # type: ignore[override]
        return _simple_options(self)[0]

    @property
    def right(self) -> Options:  # type: ignore[override]
        return _simple_options(self)[1]


class Stars(NamedTuple):
    """A set of nimbers: those `listed`, or if `inverted` all the others."""

    listed: frozenset[int] = frozenset()
    inverted: bool = False

    def holds(self, nim: int) -> bool:
        return (nim in self.listed) != self.inverted

    def least(self) -> float:
        """The least member, or infinity."""
        if self.inverted:
            return next(nim for nim in range(len(self.listed) + 1) if nim not in self.listed)
        return min(self.listed, default=float("inf"))


_NO_STARS, _ALL_STARS = Stars(), Stars(inverted=True)
_simple: dict[tuple[int, int, int, int], Form] = {}
_stars: dict[tuple[Form, Stop], tuple[Stars, Stars]] = {}


def simple(number: Fraction, ups: int = 0, nim: int = 0) -> Form:
    """The form of `number`, which is dyadic, plus `ups` times up, plus the nimber `nim`."""
    key = number.numerator, number.denominator, ups, nim
    if known := _simple.get(key):
        return known
    if max(map(abs, key)) >= _NUMBER_LIMIT:
        raise TheoryError(f"a number is longer than the limit of {MOST_DIGITS:,} digits")
    spend(5)
    stop = float(number) if max(abs(key[0]), key[1]) < 1 << 53 else number
    large = max(abs(ups), nim) > _SMALL
    form = (LargeForm if large else Form)(stop, stop)
    form.number, form.ups, form.nim, form.many_stars = number, ups, nim, large and not ups
    if not large:
        form.left, form.right = _simple_options(form)
    _simple[key] = form
    return form


def nimber(nim: int) -> Form:
    return simple(Fraction(0), 0, nim)


def at_most(g: Form, h: Form) -> bool:
    """Whether g <= h."""
    if g.high > h.high or g.low > h.low:
        return False
    if g is h or g.high < h.low:
        return True
    known = g.at_most.get(h)
    if known is None:
        known = g.at_most[h] = _compare(g, h)
    return known


def _compare(g: Form, h: Form) -> bool:
    if g.number is not None and h.number is not None:
        ups = h.ups - g.ups
        return ups > 1 or (ups == 1 and g.nim ^ h.nim != 1)
    if g.many_stars:
        return stars_around(h, g.low)[0].holds(g.nim)
    if h.many_stars:
        return stars_around(g, h.low)[1].holds(h.nim)
    spend(len(h.right) + len(g.left))
    for option in h.right:
        if at_most(option, g):
            return False
    for option in g.left:  # noqa: SIM110 (this loop is hot, and `all` is slower)
        if at_most(h, option):
            return False
    return True


def stars_around(g: Form, x: Stop) -> tuple[Stars, Stars]:
    """The n for which x + *n <= g, and those for which g <= x + *n."""
    if g.low > x:
        return _ALL_STARS, _NO_STARS
    if g.high < x:
        return _NO_STARS, _ALL_STARS
    if g.number is not None:
        if not g.ups:
            return Stars(frozenset([g.nim])), Stars(frozenset([g.nim]))
        passed = Stars(frozenset([g.nim ^ 1] if abs(g.ups) == 1 else []), inverted=True)
        return (passed, _NO_STARS) if g.ups > 0 else (_NO_STARS, passed)
    if (g, x) not in _stars:
        _stars[g, x] = stars_between(g.left, g.right, x)
    return _stars[g, x]


def stars_between(left: Options, right: Options, x: Stop) -> tuple[Stars, Stars]:
    """`stars_around` for a game that is given by its options, and is no number."""
    spend(len(left) + len(right))
    below = outside(stars_around(option, x)[1] for option in right)
    above = outside(stars_around(option, x)[0] for option in left)
    return settled(below, above)


def settled(below: Stars, above: Stars) -> tuple[Stars, Stars]:
    """The nimbers below and above a game, from those that the game's own moves leave open."""
    # A move inside x + *n reaches every smaller nimber, so the least one spoils the other set.
    least_below, least_above = below.least(), above.least()
    if least_below < least_above:
        return below, _NO_STARS
    if least_above < least_below:
        return _NO_STARS, above
    equal = Stars(frozenset([int(least_below)])) if below != _NO_STARS else _NO_STARS
    return equal, equal


def outside(sets: Iterable[Stars]) -> Stars:
    """The nimbers that are in none of the sets."""
    taken: set[int] = set()
    spared: frozenset[int] | None = None
    for stars in sets:
        if not stars.inverted:
            taken |= stars.listed
        else:
            spared = stars.listed if spared is None else spared & stars.listed
    return Stars(frozenset(taken), inverted=True) if spared is None else Stars(spared - taken)


def true_options(g: Form) -> tuple[Options, Options]:
    """Left's and Right's options in the canonical form, those of a number included."""
    if g.number is None or not g.is_number:
        return g.left, g.right
    x, step = g.number, Fraction(1, g.number.denominator)
    return (
        (simple(x - step),) if x > 0 or step < 1 else (),
        (simple(x + step),) if x < 0 or step < 1 else (),
    )


def _simple_options(g: Form) -> tuple[Options, Options]:
    assert g.number is not None
    x = g.number
    if not g.ups:
        if g.nim > MOST_OPTIONS:
            raise TheoryError(
                f"this needs every option of *{g.nim}, past the limit of {MOST_OPTIONS:,} options"
            )
        spend(2 * g.nim)
        smaller = tuple(simple(x, 0, nim) for nim in range(g.nim))
        return smaller, smaller
    sign = 1 if g.ups > 0 else -1
    favoured = (simple(x), simple(x, 0, 1)) if g.ups == sign and g.nim == 1 else (simple(x),)
    other = (simple(x, g.ups - sign, g.nim ^ 1),)
    return (favoured, other) if sign > 0 else (other, favoured)


ZERO = nimber(0)
