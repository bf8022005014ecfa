"""Compare two variants of a game on the positions that they share.

Example:
  strongsolve diff tictactoe tictactoe:misere=true
"""

import argparse
import sys
from typing import Any

from strongsolve.api import open_database
from strongsolve.db.answers import worth_text
from strongsolve.db.difference import Difference
from strongsolve.db.records import unit_of
from strongsolve.db.stats import VALUES
from strongsolve.scripts import counting, options
from strongsolve.scripts.output import to_json, worth_object
from strongsolve.scripts.progress import showing_progress
from strongsolve.scripts.tables import Code, Row, Table, write_tables


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_database(parser)
    parser.add_argument("other", metavar="DB", help="the variant to compare it with")
    counting.add_unique(parser)
    options.add_resources(parser)
    options.add_format(parser)


def run(args: argparse.Namespace) -> None:
    with (
        options.open_named(args) as first,
        open_database(args.other, args.game) as second,
        showing_progress() as progress,
    ):
        difference = first.diff(
            second, unique=args.unique, threads=args.threads, memory=args.memory, progress=progress
        )
    if args.format == "json":
        print(to_json(_as_object(difference)))
    else:
        write_tables(_tables(difference), args.format, sys.stdout)


def _as_object(difference: Difference) -> dict[str, Any]:
    changes = [
        change._asdict()
        | {
            "examples": [
                {"position": a.position, "first": worth_object(a), "second": worth_object(b)}
                for a, b in change.examples
            ]
        }
        for change in difference.changes
    ]
    return vars(difference) | {"changes": changes}


def _tables(difference: Difference) -> list[Table]:
    counted = counting.convention("all", difference.unique)
    shared = counted.replace("all stored positions", "positions stored in both")
    units = ", and then in ".join(dict.fromkeys(map(unit_of, difference.metrics)))
    summary = [
        ("first", difference.first_positions, difference.first),
        ("second", difference.second_positions, difference.second),
        ("shared", difference.shared, "written alike in both"),
        ("changed", difference.changed, "the value differs"),
        ("retimed", difference.retimed, "only the remoteness or the margin differs"),
    ]
    counts = {(change.first, change.second): change.positions for change in difference.changes}
    changes: list[Row] = [(old, *(counts.get((old, new), 0) for new in VALUES)) for old in VALUES]
    examples = [
        (Code(first.position), worth_text(first), worth_text(second))
        for change in difference.changes
        for first, second in change.examples
    ]
    tables = [
        Table("summary", "Summary", counted, ["positions", "count", "note"], summary),
        Table(
            "changes",
            "Changes of value",
            f"{shared}; rows are the first game, and columns the second",
            ["first", *VALUES],
            changes,
        ),
        Table(
            "examples",
            "Examples",
            f"{shared}; remoteness in {units}",
            ["position", "first", "second"],
            examples,
        ),
    ]
    return [table for table in tables if table.rows]
