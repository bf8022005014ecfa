"""The reflections and turns of a board's drawing, by name."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import cos, radians, sin

# Degrees from the horizontal. The diagonals of a board of hexagons are not at 45.
_AXES = {"mirror": (90,), "flip": (0,), "diagonal": (45, 60, 30), "antidiagonal": (135, 150, 120)}
_TURNS = {"half turn": 180, "quarter turn": 90, "third turn": 120, "sixth turn": 60}

MOTIONS = ("mirror", "flip", *_TURNS, "diagonal", "antidiagonal")


def motions(name: str, coordinates: Sequence[tuple[float, float]]) -> Iterator[tuple[int, ...]]:
    """Each permutation of the points that a motion of this name makes. Turns are clockwise."""
    centre = sum(complex(*point) for point in coordinates) / len(coordinates)
    points = [complex(*point) - centre for point in coordinates]
    # Coordinates that are typed by hand are rounded.
    slack = min((abs(a - b) for a, b in combinations(points, 2)), default=1) / 10
    if name in _TURNS:
        drawings = [[point * _unit(-_TURNS[name]) for point in points]]
    else:
        drawings = [[p.conjugate() * _unit(2 * axis) for p in points] for axis in _AXES[name]]
    for moved in drawings:
        image = [n for point in moved for n, at in enumerate(points) if abs(point - at) < slack]
        if len(image) == len(points):
            yield tuple(image)


def _unit(degrees: float) -> complex:
    return complex(cos(radians(degrees)), sin(radians(degrees)))
