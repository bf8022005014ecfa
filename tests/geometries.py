"""Boards that the tests of geometry, notation and pictures share."""

from itertools import combinations
from math import cos, pi, sin

from strongsolve.kit.boards.shapes import graph, rectangle

AROUND = [(-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)]


def morris(rings):
    loops = [
        [f"{'abcdefg'[rings + x * size]}{rings + 1 + y * size}" for x, y in AROUND]
        for size in range(1, rings + 1)
    ]
    sides = [loop[at : at + 3] for loop in loops for at in (0, 2, 4, 6)]
    spokes = [[loop[at] for loop in loops] for at in (1, 3, 5, 7)]
    return graph([name for loop in loops for name in loop[:-1]], sides + spokes)


def wheel():
    rim = {str(n + 1): (sin(n * pi / 4), cos(n * pi / 4)) for n in range(8)}
    return graph({**rim, "c": (0, 0)}, ["1 2 3 4 5 6 7 8 1", *(f"{name} c" for name in rim)])


def sim(points):
    ends = "1234567"[:points]
    edges = {a + b: (int(b), -int(a)) for a, b in combinations(ends, 2)}
    return graph(edges, [], [(a + b, a + c, b + c) for a, b, c in combinations(ends, 3)])


def cross():
    corners = [column + row for column in "abfg" for row in "1267"]
    return rectangle(7, 7, diagonals=False).without(corners)
