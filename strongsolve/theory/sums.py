"""Sums and negatives of canonical forms."""

from collections.abc import Iterable
from fractions import Fraction
from functools import cache

from strongsolve.theory.canonical import canonical, from_canonical
from strongsolve.theory.forms import (
    ZERO,
    Form,
    LargeForm,
    Stars,
    at_most,
    nimber,
    outside,
    settled,
    simple,
    stars_around,
)
from strongsolve.theory.limits import spend


def negative(g: Form) -> Form:
    """-g: the same game with the sides swapped."""
    if g.negative is None:
        if g.number is not None:
            g.negative = simple(-g.number, -g.ups, g.nim)
        else:
            g.negative = from_canonical([negative(r) for r in g.right], map(negative, g.left))
        g.negative.negative = g
    return g.negative


def add(g: Form, h: Form) -> Form:
    """g + h."""
    result = g.sums.get(h)
    if result is None:
        result = g.sums[h] = h.sums[g] = _sum(g, h) if g.number is None else _sum(h, g)
    return result


def total(forms: Iterable[Form]) -> Form:
    """The sum of many. The simple ones are gathered first, since they often cancel."""
    plain = rest = ZERO
    for form in forms:
        if form.number is None:
            rest = add(rest, form)
        else:
            plain = add(plain, form)
    return add(rest, plain)


def _sum(g: Form, h: Form) -> Form:
    """g + h, where g is simple only if h is."""
    if h is ZERO:
        return g
    if g.number is not None and h.number is not None:
        return simple(g.number + h.number, g.ups + h.ups, g.nim ^ h.nim)
    if h is g.negative:
        return ZERO
    spend(4 + 2 * (len(g.left) + len(g.right)))
    left, right = [add(option, h) for option in g.left], [add(option, h) for option in g.right]
    if h.is_number:
        return from_canonical(left, right)
    if isinstance(h, LargeForm):
        lefts = _worth_trying(g, h)
        rights = [negative(option) for option in _worth_trying(negative(g), negative(h))]
    else:
        lefts, rights = list(h.left), list(h.right)
    spend(2 * (len(lefts) + len(rights)))
    left += [add(g, option) for option in lefts]
    right += [add(g, option) for option in rights]
    return canonical(left, right)


def _worth_trying(g: Form, h: Form) -> list[Form]:
    """Left's options in a large `h`, less those that gain no more than a move in `g` does."""
    assert h.number is not None
    # The nimbers that no move in g is sure to gain.
    unmatched = outside(_stars_around_sum(option, negative(g))[0] for option in g.left)
    if h.many_stars:
        if unmatched.inverted:
            return list(h.left)
        reached = (h.nim ^ gain for gain in unmatched.listed)
        return [simple(h.number, 0, nim) for nim in reached if nim < h.nim]

    def matched(gain: Form) -> bool:
        if isinstance(gain, LargeForm):
            return any(at_most(gain, nimber(n)) and not unmatched.holds(n) for n in range(4))
        return any(at_most(add(g, gain), option) for option in g.left)

    return [option for option in h.left if not matched(add(option, negative(h)))]


@cache
def _stars_around_sum(g: Form, h: Form) -> tuple[Stars, Stars]:
    """`stars_around` g + h and 0, without that sum, whose own arithmetic would lead back here."""
    if g.number is not None and h.number is not None:
        return stars_around(add(g, h), 0.0)
    for one, other in (g, h), (h, g):
        if one.number is not None and not one.ups:
            below, above = (
                Stars(frozenset(nim ^ one.nim for nim in listed), inverted)
                for listed, inverted in stars_around(other, -one.low)
            )
            return below, above
    if g.low > -h.low or g.high < -h.high:
        return stars_around(simple(Fraction(1 if g.low > -h.low else -1)), 0.0)
    spend(4 * (len(g.left + g.right) + len(h.left + h.right)))
    right = [(option, h) for option in g.right] + [(g, option) for option in h.right]
    left = [(option, h) for option in g.left] + [(g, option) for option in h.left]
    return settled(
        outside([_stars_around_sum(*pair)[1] for pair in right]),
        outside([_stars_around_sum(*pair)[0] for pair in left]),
    )
