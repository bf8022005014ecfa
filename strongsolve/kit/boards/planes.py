"""From a tuple of cells to bit planes and back. Compiled, each is a few vector instructions."""

from collections.abc import Sequence
from typing import TypeVar

_Value = TypeVar("_Value")


def spread(count: int, values: Sequence[_Value], *planes: int) -> tuple[_Value, ...]:
    """Cell i is `values[k + 1]` if bit i of `planes[k]` is set, and otherwise `values[0]`."""
    cells = [values[0]] * count
    for number, plane in enumerate(planes, 1):
        value, bits = values[number], plane & ((1 << count) - 1)
        while bits:
            cells[(bits & -bits).bit_length() - 1] = value
            bits &= bits - 1
    return tuple(cells)


def plane_of(cells: Sequence[object], count: int, value: object) -> int:
    """The bits of those among the first `count` cells that hold the value."""
    plane = 0
    for cell in range(count):
        if cells[cell] == value:
            plane |= 1 << cell
    return plane
