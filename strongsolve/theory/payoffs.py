"""Reads a two-player payoff table from CSV, as an editor or a spreadsheet saves it."""

import re
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple, TypeAlias

from strongsolve.kit.errors import quoted
from strongsolve.kit.lists import names_a_total, read_lines, read_rows
from strongsolve.theory.limits import TheoryError

Matrix: TypeAlias = list[list[Fraction]]

MOST_STRATEGIES = 50
_FRACTION = r"[0-9]{1,30}/0*[1-9][0-9]{0,30}"
_DECIMAL = r"(?:[0-9]{1,30}(?:\.[0-9]{0,30})?|\.[0-9]{1,30})(?:[eE][+-]?[0-9]{1,2})?"
_NUMBER = rf"[+-]?(?:{_FRACTION}|{_DECIMAL})"
_CELL = re.compile(rf"[(\[]?\s*({_NUMBER})\s*(?:[,;]\s*({_NUMBER})\s*)?[)\]]?")
_BARE_PAIR = re.compile(rf"(?<![^,;\t ])\(\s*{_NUMBER}\s*,\s*{_NUMBER}\s*\)(?=\s*(?:[,;\t]|$))")


class Payoffs(NamedTuple):
    """The strategies' names, and what the row and the column player get, both by [row][column]."""

    rows: list[str]
    columns: list[str]
    first: Matrix
    second: Matrix


def read_payoffs(path: str | Path) -> Payoffs:
    """Cells are `a,b`, or all one number: the row player's payoff in a zero-sum game."""
    table = _table(path)
    paired = any(_count(cell) == 2 for row in table for cell in row)
    top = next((n for n, row in enumerate(table) if _has_payoffs(row, paired)), None)
    if top is None:
        raise TheoryError(f'{path} holds no payoffs: write each cell as "3,1", or as one number')
    # Numbers are names only beside an empty corner.
    numbered = not paired and not table[top][0] and any(row[0] for row in table[top:])
    top += numbered
    header, body = table[top - 1] if top else [], table[top:]
    while len(body) > 1 and not any(body[-1][1:]) and not re.match(r"\W*\d", body[-1][0]):
        del body[-1]  # a note under the table
    columns = [n for n in range(len(table[0])) if any(row[n] for row in body)]
    corner = header[columns[0]] if header else ""
    firsts = [_count(row[columns[0]]) for row in body]
    numbers_as_names = paired and 2 not in firsts and header and not _count(corner)
    named = len(columns) > 1 and (numbered or numbers_as_names or not any(firsts))
    row_names = [row[columns[0]] if named else "" for row in body]
    columns = columns[bool(named) :]
    if max(len(body), len(columns)) > MOST_STRATEGIES:
        raise TheoryError(
            f"{path} is {len(body)} by {len(columns)}, past the limit of {MOST_STRATEGIES} "
            "strategies for each player"
        )
    cells = [
        [_payoff(path, row[at], paired, r, c) for c, at in enumerate(columns, 1)]
        for r, row in enumerate(body, 1)
    ]
    if not named and any(map(_count, header)) and all(header[at] for at in columns):
        _payoff(path, next(filter(_count, header)), paired, 1, 1)
    column_names = _column_names(path, header, columns)
    _refuse_totals(path, "row", row_names, cells)
    _refuse_totals(path, "column", column_names, list(zip(*cells, strict=True)))
    return Payoffs(
        _distinct(row_names, "row"),
        _distinct(column_names, "column"),
        [[a for a, _ in row] for row in cells],
        [[b for _, b in row] for row in cells],
    )


def _table(path: str | Path) -> list[list[str]]:
    """The rows, all of one length, by the delimiter that gives payoffs on the most lines."""
    lines = [line for line in read_lines(path) if not line.lstrip().startswith("#")]
    lines = [_BARE_PAIR.sub(r'"\g<0>"', line) for line in lines if line.strip(',;\t "')]
    if len(lines) > 20 * MOST_STRATEGIES:
        raise TheoryError(
            f"{path} is past the limit of {MOST_STRATEGIES} strategies for each player"
        )
    tables = [list(read_rows(path, lines, delimiter)) for delimiter in "\t;|, "]
    # A line that is not cut at all may still read as one pair.
    table = max(
        tables,
        key=lambda rows: (
            sum(len(row) > 1 and all(map(_count, filter(None, row[1:]))) for row in rows),
            sum(len(row) == 1 and _count(row[0]) > 0 for row in rows),
            sum(_count(cell) for row in rows for cell in row),
        ),
    )
    width = max(map(len, table), default=0)
    rows = [row + [""] * (width - len(row)) for row in table]
    used = [n for n in range(width) if any(row[n] for row in rows)]
    return [[row[n] for n in used] for row in rows]


def _count(cell: str) -> int:
    """How many numbers a cell holds: 0 if it is no payoff."""
    match = _CELL.fullmatch(cell)
    return (2 if match[2] else 1) if match else 0


def _has_payoffs(row: list[str], paired: bool) -> bool:
    return any(_count(cell) == 1 + paired for cell in row)


def _payoff(
    path: str | Path, cell: str, paired: bool, row: int, column: int
) -> tuple[Fraction, Fraction]:
    match, where = _CELL.fullmatch(cell), f"{path}, row {row} and column {column} of the payoffs"
    if not match:
        found = f"{quoted(cell)} is no payoff" if cell else "the cell is empty"
        raise TheoryError(f'{where}: {found}; write "3,1", or one number if the game is zero-sum')
    if paired and not match[2]:
        raise TheoryError(
            f"{where}: {quoted(cell)} is one number, but other cells hold two; "
            "write decimals with a point"
        )
    if not match[2] and cell != match[1]:
        raise TheoryError(f"{where}: {quoted(cell)} is in brackets; write a loss with a minus sign")
    return Fraction(match[1]), Fraction(match[2]) if paired else -Fraction(match[1])


def _column_names(path: str | Path, header: list[str], columns: list[int]) -> list[str]:
    given = [cell for cell in header if cell]
    if header and all(header[at] for at in columns) and not any(header[columns[-1] + 1 :]):
        return [header[at] for at in columns]
    if len(given) == len(columns):
        return given
    if len(given) > 1:
        raise TheoryError(
            f"{path} has {len(columns)} columns of payoffs, named {quoted(', '.join(given))}"
            '; in a file with commas, put quotes round each pair, as in "3,1"'
        )
    return [""] * len(columns)


def _refuse_totals(
    path: str | Path, kind: str, names: list[str], lines: Sequence[Sequence[tuple[Fraction, ...]]]
) -> None:
    """A strategy may be called Total, so its payoffs must be the sums too."""
    sums = [sum(cell[0] for cell in cells) for cells in zip(*lines[:-1], strict=True)]
    if names_a_total(names[-1]) and sums == [cell[0] for cell in lines[-1]]:
        raise TheoryError(f"{path}: the {kind} {quoted(names[-1])} adds up the others; remove it")


def _distinct(names: list[str], kind: str) -> list[str]:
    names = [" ".join(name.split()) or f"{kind} {n}" for n, name in enumerate(names, 1)]
    return [f"{name} ({n})" if names.count(name) > 1 else name for n, name in enumerate(names, 1)]
