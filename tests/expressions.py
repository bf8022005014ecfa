"""A seeded generator of small functions of two integers, full of what compiled code may bend."""

import random

import numpy as np

TABLES = {
    "U8": np.array([0, 1, 2, 7, 100, 128, 200, 255], np.uint8),
    "I8": np.array([0, 1, -1, 5, -100, 100, 127, -128], np.int8),
    "I32": np.array([0, 1, -7, 63, 70_000, -70_000, 2**31 - 1, -(2**31)], np.int32),
    "U32": np.array([0, 1, 3, 31, 70_000, 2**31, 2654435761, 2**32 - 1], np.uint32),
    "I64": np.array([0, 1, -3, 64, 2**40, -(2**40), 2**63 - 1, -(2**63)], np.int64),
    "U64": np.array([0, 1, 5, 40, 2**40, 2**63, 0x9E3779B97F4A7C15, 2**64 - 1], np.uint64),
    "FLAGS": np.array([0, 1, 1, 0, 1, 1, 1, 0], bool),
    "LIST": [0, 1, -2, 3, 250, 2**31, 2**62, -(2**62)],
}
EDGES = [0, 1, 2, 3, 7, -1, -2, -9, 31, 63, 64, 65, 200, 2**31, 2**53 + 1, 2**62, 2**63 - 1]
EDGES += [-(2**62), -(2**63), 0x2545F4914F6CDD1D]

_CONSTANTS = [0, 1, 2, 3, 5, -1, -4, 32, 63, 64, 255, 2**32 - 1, 2**61 - 1, 2**62, 2**63 - 1]
_CONSTANTS += [2**63, 0x9E3779B97F4A7C15, 2**64 - 1, 2**64]
_FORMS = [
    *(
        f"({{}} {sign} {{}})"
        for sign in [
            "+",
            "+",
            "-",
            "-",
            "*",
            "*",
            "&",
            "&",
            "&",
            "|",
            "^",
            "//",
            "%",
            "<",
            "==",
            ">=",
        ]
    ),
    *("({} << {count})", "({} >> {count})", "({} >> {count})", "({} ** {power})"),
    *("(-{})", "(~{})", "(not {})", "abs({})", "int({})", "min({}, {})", "max({}, {})"),
    *("divmod({}, {})[1]", "({} if {} else {})", "({} and {})", "sum([{}, {}])", "twice({})"),
    *("int({}).bit_length()", "int({} / {})", "({}, {})[a & 1]", "popcount(int({}))"),
]


def expression(chance, depth, names, tables):
    if depth == 0 or chance.random() < 0.1:
        leaves = [*names, *names, f"({chance.choice(_CONSTANTS)})"]
        leaves += [f"{chance.choice(tables)}[{chance.choice('ab')} & 7]"] * 2 if tables else []
        return chance.choice(leaves)
    parts = [expression(chance, depth - 1, names, tables) for _ in range(3)]
    count = chance.choice([str(chance.choice([1, 7, 32, 63, 64, 70])), "(b % 70)", "(a % 9 - 1)"])
    power = chance.choice(["2", "3", "(b % 5 - 1)", "(a % 70)"])
    return chance.choice(_FORMS).format(*parts, count=count, power=power)


def function_source(seed):
    """Defines `f(a, b)`, on lines 3 and later."""
    chance = random.Random(seed)
    tables = chance.sample(list(TABLES), chance.choice([0, 0, 1, 1, 2]))

    def some(depth, *names):
        return expression(chance, depth, ["a", "b", *names], tables)

    lines = [f"c = {some(2)}"]
    if chance.random() < 0.3:
        lines += ["for _ in range(b & 3):", f"    c = {some(2, 'c', 'c')}"]
    mask = chance.choice(["", "", " & 0xFFFF", " & 2**63 - 1", " % 2**32", " % 1000", " & b"])
    lines += [f"return int({some(2, 'c', 'c')}{mask})"]
    return "def twice(n):\n    return n + n\n" + "\n    ".join(["def f(a, b):", *lines]) + "\n"
