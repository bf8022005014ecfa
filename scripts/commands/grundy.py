"""List an impartial game's Grundy values, with their period where a theorem proves it.

Text shows the first values, and the other formats list them all.

Examples:
  strongsolve grundy subtraction:take=2,4,7,tokens=30
  strongsolve grundy octal:code=0.137,tokens=100 --format csv
"""

import argparse
import sys
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from strongsolve.kit.errors import StrongsolveError
from strongsolve.scripts import options
from strongsolve.scripts.output import aligned, to_json
from strongsolve.scripts.tables import Cell, Code, Row, Table, write_tables
from strongsolve.theory.grundy import GrundyValues, grundy_values

_SHOWN, _ROW = 1000, 20
_MOST_SET_ROWS = 100_000
_BLOCK = 1 << 20


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("spec", metavar="SPEC", help="an impartial game")
    options.add_effort(parser)
    options.add_format(parser)


def run(args: argparse.Namespace) -> None:
    found = grundy_values(args.spec, effort=args.effort)
    if args.format == "text":
        print(_text(found))
        return
    if args.format == "json":
        _print_json(found)
    else:
        write_tables([_table(found, args.format)], args.format, sys.stdout)
    if not _complete(found):
        print(f"only the first {len(found.values):,} heaps are listed", file=sys.stderr)


def _complete(found: GrundyValues) -> bool:
    return found.largest is None or len(found.values) > found.largest


def _period_text(found: GrundyValues) -> str:
    if found.period:
        return f"period {found.period}, preperiod {found.preperiod} (proved)"
    if found.searched:
        return f"no period is proved by the first {found.searched:,} heaps"
    return "no period is proved"


def _text(found: GrundyValues) -> str:
    shown = [str(value) for value in found.values[:_SHOWN]]
    if found.positions is not None:
        lines = [aligned([("position", "value"), *zip(found.positions, shown, strict=False)])]
    else:
        width, margin = max(map(len, shown)), max(len(str(len(shown))), 4)
        lines = [f"{'heap':>{margin}}  values"]
        for first in range(0, len(shown), _ROW):
            row = " ".join(value.rjust(width) for value in shown[first : first + _ROW])
            lines.append(f"{first:{margin}}  {row}")
    if len(shown) < len(found.values) or not _complete(found):
        lines.append("... (--format csv or --json lists them all)" if _complete(found) else "...")
    start = f"The start has the Grundy value {found.start}."
    return "\n".join([f"{found.game}: {_period_text(found)}", "", *lines, "", start])


def _table(found: GrundyValues, form: str) -> Table:
    def rows() -> Iterator[Row]:
        keys: Iterable[Cell] = map(Code, found.positions or ())
        keys = keys if found.positions else range(len(found.values))
        return zip(keys, map(int, found.values), strict=True)

    if form != "csv" and len(found.values) > _MOST_SET_ROWS:
        raise StrongsolveError(f"{form} takes {_MOST_SET_ROWS:,} values at most: use csv or json")
    columns = ("position" if found.positions else "heap", "value")
    convention = f"{found.game}; {_period_text(found)}"
    listed = [] if form == "csv" else list(rows())
    return Table("grundy", "Grundy values", convention, columns, listed, rows)


def _print_json(found: GrundyValues) -> None:
    fields = {
        "game": found.game,
        "preperiod": found.preperiod,
        "period": found.period,
        "searched": found.searched,
        "start": found.start,
        "complete": _complete(found),
    }
    listed = {"positions": found.positions} if found.positions else {}
    print(f'{to_json(fields | listed)[:-1]}, "values": [{found.values[0]}', end="")
    for first in range(1, len(found.values), _BLOCK):
        sys.stdout.write(_continued(found.values[first : first + _BLOCK]))
    print("]}")


def _continued(values: NDArray[np.int64]) -> str:
    """Each value after a comma and a space. There may be 10^8, so NumPy writes the digits."""
    width = len(str(values.max()))
    marks = np.empty((len(values), 2 + width), np.uint8)
    marks[:, 0], marks[:, 1] = b", "
    for place in range(width):
        higher = values // 10**place
        digits = higher % 10 + ord("0")
        marks[:, -1 - place] = np.where(higher, digits, 0) if place else digits
    return (marks[marks != 0] if width > 1 else marks).tobytes().decode()
