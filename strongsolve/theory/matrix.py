"""Dominant strategies and equilibria of a payoff table.

nashpy and SciPy find equilibria in floating point. Each is then made exact, and checked exactly.
"""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, product
from typing import NamedTuple, TypeAlias

import nashpy
import numpy as np
from scipy.optimize import linprog

from strongsolve.solver.compiler.machine import Array
from strongsolve.theory.limits import TheoryError
from strongsolve.theory.payoffs import Matrix, Payoffs

Mix: TypeAlias = tuple[Fraction, ...]

MOST_ENUMERATED = 18  # both players' strategies together, less the strictly dominated ones
_TOLERANCE = 1e-11


class Equilibrium(NamedTuple):
    """Each player's probabilities, and what each expects."""

    row: Mix
    column: Mix
    payoffs: tuple[Fraction, Fraction]

    @property
    def pure(self) -> bool:
        return max(self.row) == max(self.column) == 1


@dataclass(frozen=True)
class Solution:
    dominant: tuple[dict[int, str], dict[int, str]]  # "strictly" or "weakly", for each player
    equilibria: list[Equilibrium]
    value: Fraction | None  # to the row player, in a zero-sum game
    degenerate: bool | None  # None if the table is too large to tell
    warning: str | None  # why equilibria may be missing


def solve_table(table: Payoffs) -> Solution:
    # Each player's payoffs by [own strategy][the other's].
    a, b = table.first, _transposed(table.second)
    found = set(_pure(a, b))
    zero_sum = table.second == [[-x for x in row] for row in a]
    rows, columns = _undominated(a, b)
    small = len(rows) + len(columns) <= MOST_ENUMERATED
    degenerate = None
    if small:
        core = _cut(a, rows, columns), _cut(b, columns, rows)
        whole = (a, b) if len(a) + len(b) <= MOST_ENUMERATED else core
        degenerate = any(map(_degenerate, whole))
        for x, y in _candidates(*core):
            found.add(_checked(a, b, _spread(x, rows, len(a)), _spread(y, columns, len(b))))
    if zero_sum and not (small and any(found)):
        found.add(_checked(a, b, _maximin(a), _maximin(b)))
    equilibria = sorted(filter(None, found), key=lambda e: (e.pure, e.row, e.column), reverse=True)
    if zero_sum and not equilibria:
        raise TheoryError("the payoffs differ too much in size for an exact value to be found")
    value = equilibria[0].payoffs[0] if zero_sum else None
    warning = None
    if not small:
        warning = (
            f"mixed equilibria are listed only up to the limit of {MOST_ENUMERATED} undominated "
            f"strategies in all, and this game has {len(rows) + len(columns)}"
        )
    elif degenerate:
        warning = "the game is degenerate, so it may have more equilibria, even infinitely many"
    elif len(equilibria) % 2 == 0:
        warning = "rounding hid an equilibrium, for this game must have an odd number of them"
    return Solution((_dominant(a), _dominant(b)), equilibria, value, degenerate, warning)


def _transposed(matrix: Matrix) -> Matrix:
    return [list(column) for column in zip(*matrix, strict=True)]


def _cut(matrix: Matrix, rows: list[int], columns: list[int]) -> Matrix:
    return [[matrix[row][column] for column in columns] for row in rows]


def _spread(mix: Array, places: list[int], length: int) -> Array:
    spread = np.zeros(length)
    spread[places] = mix
    return spread


def _scaled(matrix: Matrix) -> Array:
    """Floats from 1 to 2, with the same best replies."""
    least = min(map(min, matrix))
    span = max(map(max, matrix)) - least or 1
    return np.array([[float(1 + (x - least) / span) for x in row] for row in matrix])


def _dominant(own: Matrix) -> dict[int, str]:
    for n, row in enumerate(own):
        gaps = [[x - y for x, y in zip(row, r, strict=True)] for r in own[:n] + own[n + 1 :]]
        if all(min(gap) >= 0 and max(gap) > 0 for gap in gaps):
            return {n: "strictly" if all(min(gap) > 0 for gap in gaps) else "weakly"}
    return {}


def _undominated(a: Matrix, b: Matrix) -> tuple[list[int], list[int]]:
    """What is left when strictly dominated strategies go in turn. No equilibrium uses those."""

    def kept(own: Matrix, mine: list[int], theirs: list[int]) -> list[int]:
        return [
            n for n in mine if not any(all(own[m][t] > own[n][t] for t in theirs) for m in mine)
        ]

    rows, columns = list(range(len(a))), list(range(len(b)))
    while (fewer := (kept(a, rows, columns), kept(b, columns, rows))) != (rows, columns):
        rows, columns = fewer
    return rows, columns


def _pure(a: Matrix, b: Matrix) -> Iterator[Equilibrium | None]:
    best_a, best_b = ([max(column) for column in _transposed(own)] for own in (a, b))
    for r, c in product(range(len(a)), range(len(b))):
        if a[r][c] == best_a[c] and b[c][r] == best_b[r]:
            x, y = (tuple(Fraction(n == at) for n in range(len(m))) for at, m in ((r, a), (c, b)))
            yield Equilibrium(x, y, (a[r][c], b[c][r]))


def _candidates(a: Matrix, b: Matrix) -> list[tuple[Array, Array]]:
    game = nashpy.Game(_scaled(a), _scaled(b).T)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        found = list(game.support_enumeration(non_degenerate=True, tol=_TOLERANCE))
        # Each way loses some to rounding, or in a degenerate game. Qhull may also give up.
        with suppress(RuntimeError, ValueError, IndexError):
            found.extend(game.vertex_enumeration())
    return [(x, y) for x, y in found if np.isfinite(x).all() and np.isfinite(y).all()]


def _maximin(own: Matrix) -> Array:
    payoffs = _scaled(own)
    weights = linprog(np.ones(len(own)), -payoffs.T, -np.ones(len(own[0])), method="highs-ds").x
    return np.array(weights / weights.sum())


def _checked(a: Matrix, b: Matrix, x: Array, y: Array) -> Equilibrium | None:
    """The exact equilibrium that `x` and `y` are close to, if there is one."""
    row, column = _exact(b, x, y), _exact(a, y, x)
    payoffs = []
    for own, mine, theirs in (a, row, column), (b, column, row):
        returns = _returns(own, theirs)
        if min(mine) < 0 or any(p and r < max(returns) for p, r in zip(mine, returns, strict=True)):
            return None
        payoffs.append(max(returns))
    return Equilibrium(row, column, (payoffs[0], payoffs[1]))


def _returns(own: Matrix, theirs: Mix) -> list[Fraction]:
    return [sum((x * p for x, p in zip(row, theirs, strict=True)), Fraction(0)) for row in own]


def _exact(other: Matrix, mix: Array, reply: Array) -> Mix:
    """The mix on the same strategies as `mix` that makes the other's best replies pay alike."""
    used = np.flatnonzero(mix > _TOLERANCE).tolist()
    returns = _scaled(other) @ mix
    tied = np.flatnonzero((reply > _TOLERANCE) | (returns > returns.max() - _TOLERANCE)).tolist()
    first, *rest = sorted(tied, key=lambda n: -reply[n])
    equations = [[Fraction(1)] * (len(used) + 1)]
    equations += [[other[n][u] - other[first][u] for u in used] + [Fraction(0)] for n in rest]
    # In a degenerate game those may leave freedom, which the floats then settle.
    equations += [
        [Fraction(u == at) for u in used] + [Fraction(mix[at]).limit_denominator(10**6)]
        for at in used
    ]
    solved = dict(zip(used, _solved(equations, len(used)), strict=True))
    return tuple(solved.get(n, Fraction(0)) for n in range(len(mix)))


def _solved(equations: Sequence[list[Fraction]], unknowns: int) -> list[Fraction]:
    """Solve by the earliest equations that are independent. The last column is the right side."""
    pivots: dict[int, list[Fraction]] = {}
    for equation in equations:
        if len(pivots) == unknowns:
            break
        for at, pivot in pivots.items():
            equation = _eliminated(equation, pivot, at)
        new = next((n for n in range(unknowns) if equation[n]), None)
        if new is not None:
            equation = [x / equation[new] for x in equation]
            pivots = {at: _eliminated(pivot, equation, new) for at, pivot in pivots.items()}
            pivots[new] = equation
    return [pivots[n][-1] for n in range(unknowns)]


def _eliminated(equation: list[Fraction], pivot: list[Fraction], at: int) -> list[Fraction]:
    return [x - equation[at] * y for x, y in zip(equation, pivot, strict=True)]


def _degenerate(own: Matrix) -> bool:
    """Whether some mix of k strategies has more than k best replies by this player."""
    payoffs = _scaled(own)
    for size in range(1, min(payoffs.shape) + 1):
        pairs = list(product(*(combinations(range(n), size) for n in payoffs.shape)))
        replies, supports = np.array(pairs).transpose(1, 0, 2)
        squares = payoffs[replies[:, :, None], supports[:, None, :]]
        solvable = np.linalg.det(squares) != 0
        weights = np.linalg.solve(squares[solvable], np.ones(size))
        mixes = np.zeros((len(weights), payoffs.shape[1]))
        np.put_along_axis(mixes, supports[solvable], weights, axis=1)
        returns = mixes @ payoffs.T
        corner = (mixes > -_TOLERANCE).all(axis=1) & (returns < 1 + _TOLERANCE).all(axis=1)
        crowded = (returns > 1 - _TOLERANCE).sum(axis=1) > (mixes > _TOLERANCE).sum(axis=1)
        for mix in mixes[corner & crowded]:
            exact = _exact(own, mix / mix.sum(), np.zeros(len(own)))
            paid = _returns(own, exact)
            if min(exact) >= 0 and paid.count(max(paid)) > sum(map(bool, exact)):
                return True
    return False
