"""Thermographs, and the temperature and mean that they give."""

from bisect import bisect_right
from fractions import Fraction
from functools import cache, reduce
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from strongsolve.theory.forms import Form
from strongsolve.theory.limits import spend

# Corners (tax, stop) from a tax of 0 upwards. Above the last one a wall is upright.
Wall: TypeAlias = tuple[tuple[Fraction, Fraction], ...]

_ZERO = Fraction(0)


class Thermograph(NamedTuple):
    """The left and right stops when each move is taxed, as corners (tax, stop) up to the mast."""

    left: Wall
    right: Wall
    temperature: Fraction
    mean: Fraction


@cache
def thermograph(g: Form) -> Thermograph:
    if g.high == g.low:
        mean = Fraction(g.low)
        temperature = Fraction(-1, mean.denominator) if g.is_number else _ZERO
        return Thermograph(((_ZERO, mean),), ((_ZERO, mean),), temperature, mean)
    spend(30 * (len(g.left) + len(g.right)))
    # The best that each side can move to, before the tax on that move.
    left = reduce(_greater, [thermograph(option).right for option in g.left])
    right = _mirror(reduce(_greater, [_mirror(thermograph(option).left) for option in g.right]))
    temperature = _meeting(left, right)
    mean = _stop(left, temperature) - temperature
    top = ((temperature, mean),)
    return Thermograph(
        _straightened(tuple((t, x - t) for t, x in left if t < temperature) + top),
        _straightened(tuple((t, x + t) for t, x in right if t < temperature) + top),
        temperature,
        mean,
    )


def _stop(wall: Wall, tax: Fraction) -> Fraction:
    index = bisect_right(wall, tax, key=lambda corner: corner[0])
    if index == len(wall):
        return wall[-1][1]
    (t0, x0), (t1, x1) = wall[index - 1], wall[index]
    return x0 + (x1 - x0) * (tax - t0) / (t1 - t0)


def _mirror(wall: Wall) -> Wall:
    return tuple((t, -x) for t, x in wall)


def _gaps(one: Wall, other: Wall) -> list[tuple[Fraction, Fraction]]:
    """`one` less `other`, at each corner of either."""
    return [(t, _stop(one, t) - _stop(other, t)) for t in sorted({t for t, _ in one + other})]


def _greater(one: Wall, other: Wall) -> Wall:
    gaps = _gaps(one, other)
    crossings = [t0 + (t1 - t0) * a / (a - b) for (t0, a), (t1, b) in pairwise(gaps) if a * b < 0]
    taxes = sorted([t for t, _ in gaps] + crossings)
    return _straightened(tuple((t, max(_stop(one, t), _stop(other, t))) for t in taxes))


def _meeting(left: Wall, right: Wall) -> Fraction:
    """The least tax t at which left - t comes down to right + t, which it starts above."""
    gaps = [(t, gap - 2 * t) for t, gap in _gaps(left, right)]
    for (t0, a), (t1, b) in pairwise(gaps):
        if b <= 0:
            return t0 + (t1 - t0) * a / (a - b)
    tax, gap = gaps[-1]
    return tax + gap / 2


def _straightened(wall: Wall) -> Wall:
    """The same wall without the corners at which it does not turn."""
    slopes = [(x1 - x0) / (t1 - t0) for (t0, x0), (t1, x1) in pairwise(wall)]
    turns = [wall[n + 1] for n, (a, b) in enumerate(pairwise(slopes)) if a != b]
    return (wall[0], *turns, wall[-1]) if slopes else wall
