"""`Part`: one shape of a picture that is not just pieces on cells."""

import re
from collections.abc import Iterable
from math import isfinite
from numbers import Real
from typing import NamedTuple

from strongsolve.kit.errors import quoted

COLOUR = re.compile("#[0-9A-Fa-f]{6}")
SHAPES = ("disc", "box", "wedge", "text", "area")
SIDE_PAINTS = ("mover", "other")


class Part(NamedTuple):
    """Its middle is at (x, y), with y up. Lengths are in cells.

    A wedge points up, or down if its height is negative. An area is clicked, but not seen.
    """

    shape: str
    x: float = 0
    y: float = 0
    width: float = 0.8
    height: float = 0  # the width, unless it is given
    text: str = ""
    paint: str = ""  # "#rrggbb", or a side's colour: "mover" or "other". It is faint with none.
    name: str = ""  # by which `clicks` knows it


def fault_in(parts: Iterable[object]) -> str | None:
    """What is wrong with the first that cannot be drawn."""
    for part in parts:
        if not isinstance(part, Part):
            return f"{quoted(part)} is not a `Part`"
        if part.shape not in SHAPES:
            return f"a part's shape is one of {', '.join(SHAPES)}, not {quoted(part.shape)}"
        if not all(isinstance(length, Real) and isfinite(length) for length in part[1:5]):
            return f"a part's place and size are numbers, unlike {quoted(part[1:5])}"
        if not all(isinstance(word, str) for word in part[5:]):
            return f"a part's text, paint and name are strings, unlike {quoted(part[5:])}"
        if part.paint not in ("", *SIDE_PAINTS) and not COLOUR.fullmatch(part.paint):
            return f"a part's paint is like '#d03020', 'mover' or 'other', not {quoted(part.paint)}"
    return None
