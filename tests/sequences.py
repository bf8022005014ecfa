"""A seeded generator of small functions of two integers, on tuples, lists, sets and dicts."""

import random

# `mix` makes one integer of a result, and `inputs` gives sequences that depend on the arguments.
PREAMBLE = """
import collections, enum, functools, itertools, math
from typing import NamedTuple
import numpy as np
from strongsolve import Value, kit
from strongsolve.kit.boards.cells import Cells, cells_of
from strongsolve.kit.boards.planes import plane_of, spread

RAGGED = [[1, 2], [], [0, 3, 4], [2], [0, 1, 2, 3]]
RAYS = (((1, 2), (3,)), ((), (0,)), ((4,), (1, 0, 2)))
NEXT = {0: [1], 1: [0, 2], 2: [], 3: [4, 1, 0], 4: [3], -2: [2, 2]}
COST = {(0, 0): 1, (0, 1): 5, (1, 0): -2, (2, 2): 7, (-1, 3): 4}
SPARSE = {7: (1, 2), 1 << 40: (3, 4), -9: (5, 6), 0: (7, 8), 3: (9, 0)}
PAIRS, ODD, SIZE = [(0, 1), (1, 2), (2, 0), (3, 3), (1, 0)], {1, 3, 5, -1, 9}, 3
NEAR = [Cells(row) for row in RAGGED]
MILLS = tuple(tuple(mill for mill in NEAR if cell in mill) for cell in range(5))
AREAS, FEW = {0: Cells([61]), 3: Cells(), 1: NEAR[2]}, Cells([1, 2, 7, 61])
GRID, BYTES = np.arange(12).reshape(3, 4), np.array([0, 200, 255], np.uint8)

class Point(NamedTuple):
    x: int
    y: int = 5

    @property
    def total(self):
        return self.x + self.y

    def moved(self, by):
        return self._replace(x=self.x + by)

class State(NamedTuple):
    cells: tuple
    at: Point
    turn: bool

class Side(enum.Enum):
    LEFT, RIGHT = "l", "r"

class Piece(enum.IntEnum):
    RED, BLUE = 0, 1

    def other(self):
        return Piece(1 - self)

def mix(items):
    total = 1
    for item in items:
        total = (total * 31 + (77 if item is None else item)) % 1000003
    return total

def deep(rows):
    return mix(mix(row) for row in rows)

def upto(n):
    for k in range(n):
        if k == 3:
            return
        yield k
    yield -1

def inputs(a, b):
    t = (a, b, a - b, 2, a % 3, b % 2)
    return t, [b, 1, a, 1], tuple(range(a % 4)), ((a, 1, 2), (3, b, 5), (6, 7, a + b))
"""
INPUTS = "t, l, v, g = inputs(a, b)"

# The letters stand for an integer, a tuple, a list, any iterable and a condition.
_FORMS = {
    "I": [
        *("({I} + {I})", "({I} - {I})", "({I} * {I} % 7)", "len({T})", "len({L})", "sum({S})"),
        *("{T}[{I} % 2]", "{L}[-1]", "{T}.count({I})", "({L} + [1]).index(1)", "({I} or {I})"),
        *("max({S}, default={I})", "min({I}, {I})", "({I} if {C} else {I})", "next(iter({S}), 4)"),
        *("COST.get(({I}, {I}), 3)", "len(set({S}))", "g[{I} % 3][{I} % 3]", "int({C})"),
        *("min({L} + [0], key=lambda n: abs(n - {I}))", "Point({I}, {I}).moved(1).total"),
    ],
    "T": [
        *("({I}, {I})", "({I},)", "()", "({T} + {T})", "{T}[{I}:]", "{T}[:{I}]", "{T}[1:-1]"),
        *("{T}[::-1]", "{T}[{I}:{I}:2]", "tuple({S})", "(*{S}, {I})", "({T} if {C} else {T})"),
        *("({T} * ({I} % 3))", "g[{I} % 3]", "({T} or {T})", "max({T}, {T})"),
    ],
    "L": [
        *("[{I}, {I}]", "[]", "({L} + {L})", "{L}[{I}:]", "{L}[:]", "list({S})", "sorted({S})"),
        *("[{I}, *{S}]", "({L} or {L})", "([{I}] * 2)", "[x + {I} for x in {S}]", "{L}.copy()"),
        *("[x for x in {S} if {C}]", "({L} if {C} else {L})", "list(NEXT.get({I}, {L}))"),
        "sorted({S}, key=lambda n: n % 3, reverse=True)",
    ],
    "S": [
        *("{T}", "{L}", "range({I} % 4)", "upto({I} % 5)", "RAGGED[{I} % 5]", "reversed({L})"),
        "({T} if {C} else {L})",
        *("(x * y for x, y in enumerate({S}))", "(x - y for x, y in zip({S}, {L}))"),
        *("(x + y for x in {S} for y in {T} if x != y)", "map(abs, {S})"),
    ],
    "C": [
        *("({I} < {I})", "({I} in {S})", "({I} not in NEXT)", "({T} == {T})", "({L} < {L})"),
        *("any(x > {I} for x in {S})", "all({S})", "(not {L})", "({C} and {C})", "bool({T})"),
        "(({I}, {I}) in PAIRS)",
    ],
    "statement": [
        *("n = {I}", "t = {T}", "v = {T}", "l = {L}", "m = l", "m = {L}", "l.append({I})"),
        *("m += {T}", "l.extend({T})", "l.insert({I}, {I})", "if m: n = m.pop()", "m.sort()"),
        *("if l: l[{I} % len(l)] = {I}", "n, *m = {T} + (1,)", "t, v = v, t", "l.reverse()"),
        *("kept.append({L})", "kept.append(l)", "m[{I}:{I}] = {T}", "if kept: m = kept[-1]"),
    ],
}
_LEAVES = {"I": ["a", "b", "n", "0", "1", "2", "-1"], "T": ["t", "v"], "L": ["l", "m"]}
_LEAVES |= {"S": ["t", "v", "l"], "C": ["(a < b)", "(n > 1)"]}


class _Filler:
    def __init__(self, chance, depth):
        self._chance, self._depth = chance, depth

    def __getitem__(self, sort):
        if sort in _LEAVES and (self._depth <= 0 or self._chance.random() < 0.25):
            return self._chance.choice(_LEAVES[sort])
        return self._chance.choice(_FORMS[sort]).format_map(_Filler(self._chance, self._depth - 1))


def _block(chance, depth):
    some, lines = _Filler(chance, 2), []
    for _ in range(chance.randint(2, 4)):
        if depth and chance.random() < 0.4:
            head = chance.choice(["if {C}:", "for n in tuple({S})[:3]:", "for n in upto(b % 5):"])
            inner = _block(chance, depth - 1)
            if head.startswith("for") and chance.random() < 0.5:
                jump = chance.choice(["break", "continue"])
                inner.insert(0, f"if {some['C']}: {jump}")
            lines += [head.format_map(some), *(f"    {line}" for line in inner)]
        else:
            lines.append(_Filler(chance, 3)["statement"])
    return lines


def function_source(seed):
    """Defines `f(a, b)`, after the preamble."""
    lines = [INPUTS, "n, m, kept = 0, [a], []", *_block(random.Random(seed), 2)]
    lines += ["return mix([n, mix(t), mix(v), mix(l), mix(m), deep(kept)])"]
    return "\n    ".join(["def f(a, b):", *lines]) + "\n"
