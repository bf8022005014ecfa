"""From any options to the canonical form: dominated ones go, and reversible ones are bypassed."""

from collections.abc import Iterable
from fractions import Fraction
from math import ceil, floor, inf

from strongsolve.theory.forms import (
    ZERO,
    Form,
    Options,
    Stop,
    at_most,
    simple,
    stars_between,
)
from strongsolve.theory.limits import MOST_HEIGHT, spend, too_deep

# By undominated options, each side sorted by `id`: canonical ones, and others met on the way.
_known: dict[tuple[Options, Options], Form] = {}


def canonical(left: Iterable[Form], right: Iterable[Form]) -> Form:
    """The value of {left | right}."""
    key = greatest(left), least(right)
    form = _known.get(key)
    if form is None:
        form = _known[key] = _simplified(*key)
    return form


def from_canonical(left: Iterable[Form], right: Iterable[Form]) -> Form:
    """The form with these options, which are known to be canonical and not those of a number."""
    key = tuple(sorted(left, key=id)), tuple(sorted(right, key=id))
    form = _known.get(key)
    if form is None:
        form = _known[key] = _recognised(*key) or _new(*key)
    return form


def greatest(options: Iterable[Form]) -> Options:
    """The options that no other is above."""
    kept: list[Form] = []
    for option in options:
        for other in kept:
            if at_most(option, other):
                break
        else:
            if len(kept) > 4:
                spend(len(kept))
            kept = [other for other in kept if not at_most(other, option)]
            kept.append(option)
    return tuple(sorted(kept, key=id))


def least(options: Iterable[Form]) -> Options:
    """The options that no other is below."""
    kept: list[Form] = []
    for option in options:
        for other in kept:
            if at_most(other, option):
                break
        else:
            if len(kept) > 4:
                spend(len(kept))
            kept = [other for other in kept if not at_most(option, other)]
            kept.append(option)
    return tuple(sorted(kept, key=id))


def _simplified(left: Options, right: Options) -> Form:
    spend(len(left) + len(right))
    high = max([option.low for option in left], default=-inf)
    low = min([option.high for option in right], default=inf)
    if high <= low and (number := _number(left, right, high, low)):
        return number
    draft = _Draft(left, right, high, low)
    while (bypassed := draft.bypass_left(left)) is not None:
        left = greatest(bypassed)
    while (bypassed := draft.bypass_right(right)) is not None:
        right = least(bypassed)
    return from_canonical(left, right)


class _Draft:
    """A game that is no number, and whose options are not yet canonical."""

    def __init__(self, left: Options, right: Options, high: Stop, low: Stop) -> None:
        self.left, self.right, self.high, self.low = left, right, high, low
        self._at_least: dict[Form, bool] = {}
        self._at_most: dict[Form, bool] = {}

    def at_least(self, g: Form) -> bool:
        if g.high > self.high or g.low > self.low:
            return False
        if g.high < self.low:
            return True
        if g.many_stars:
            return stars_between(self.left, self.right, g.low)[0].holds(g.nim)
        if g not in self._at_least:
            self._at_least[g] = not (
                any(at_most(option, g) for option in self.right) or any(map(self.at_most, g.left))
            )
        return self._at_least[g]

    def at_most(self, g: Form) -> bool:
        if self.high > g.high or self.low > g.low:
            return False
        if self.high < g.low:
            return True
        if g.many_stars:
            return stars_between(self.left, self.right, g.low)[1].holds(g.nim)
        if g not in self._at_most:
            self._at_most[g] = not (
                any(at_most(g, option) for option in self.left) or any(map(self.at_least, g.right))
            )
        return self._at_most[g]

    def bypass_left(self, options: Options) -> list[Form] | None:
        """Left's options with one reversible option bypassed, if there is one."""
        for option in options:
            for reply in self._star_reply(option, 0) if option.many_stars else option.right:
                if self.at_least(reply):
                    return [other for other in options if other is not option] + [*reply.left]
        return None

    def bypass_right(self, options: Options) -> list[Form] | None:
        """The same for Right."""
        for option in options:
            for reply in self._star_reply(option, 1) if option.many_stars else option.left:
                if self.at_most(reply):
                    return [other for other in options if other is not option] + [*reply.right]
        return None

    def _star_reply(self, option: Form, side: int) -> Options:
        nim = stars_between(self.left, self.right, option.low)[side].least()
        return (simple(Fraction(option.low), 0, int(nim)),) if nim < option.nim else ()


def _number(left: Options, right: Options, lower: Stop, upper: Stop) -> Form | None:
    """The simplest number that is not <= a Left option nor >= a Right one, if there is one."""

    def fits(x: Fraction) -> bool:
        if x == lower and any(at_most(simple(x), option) for option in left):
            return False
        if x == upper and any(at_most(option, simple(x)) for option in right):
            return False
        return lower <= x <= upper

    if lower == upper:
        return simple(Fraction(lower)) if fits(Fraction(lower)) else None
    if fits(Fraction(0)):
        return ZERO
    sign, near = (1, Fraction(lower)) if lower >= 0 else (-1, Fraction(upper))
    scale = 1
    while True:
        first = ceil(near * scale) if sign > 0 else floor(near * scale)
        for x in Fraction(first, scale), Fraction(first + sign, scale):
            if fits(x):
                return simple(x)
        spend(5)
        scale *= 2


def _recognised(left: Options, right: Options) -> Form | None:
    """The simple form that has these canonical options, if one does."""
    x = left[0].number
    if x is None or any(option.number != x for option in left + right):
        return None
    lefts, rights = ({(option.ups, option.nim) for option in side} for side in (left, right))
    if lefts == rights == {(0, nim) for nim in range(len(left))}:
        return simple(x, 0, len(left))
    for sign, favoured, other in (1, lefts, rights), (-1, rights, lefts):
        if favoured == {(0, 0), (0, 1)} and other == {(0, 0)}:
            return simple(x, sign, 1)
        if favoured == {(0, 0)} and len(other) == 1:
            ((ups, nim),) = other
            if ups * sign >= 0:
                return simple(x, ups + sign, nim ^ 1)
    return None


def _new(left: Options, right: Options) -> Form:
    spend(10)
    form = Form(max([option.low for option in left]), min([option.high for option in right]))
    form.left, form.right = left, right
    form.height = 1 + max([option.height for option in left + right])
    if form.height > MOST_HEIGHT:
        raise too_deep()
    return form
