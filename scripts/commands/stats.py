"""Count a database's positions by value, remoteness, ply and tier.

Examples:
  strongsolve stats tictactoe
  strongsolve stats quixo:size=4 --scope all --table remoteness --format latex
  strongsolve stats morris:men=5,rings=2,flying=false --up-to board
"""

import argparse
import sys

from strongsolve.kit.errors import StrongsolveError
from strongsolve.scripts import counting, options
from strongsolve.scripts.progress import showing_progress
from strongsolve.scripts.stats_tables import json_pieces, tables_of
from strongsolve.scripts.tables import write_tables

_TABLES = ("summary", "values", "remoteness", "margins", "plies", "tiers", "opening", "longest")


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_database(parser)
    counting.add_scope(parser)
    parser.add_argument("--table", choices=_TABLES, help="print only this table")
    options.add_resources(parser)
    options.add_format(parser)


def run(args: argparse.Namespace) -> None:
    if args.table and args.format == "json":
        raise StrongsolveError("JSON holds every table: leave out --table")
    with options.open_named(args) as database, showing_progress() as progress:
        stats = database.stats(
            args.scope,
            unique=args.unique,
            up_to=args.up_to,
            full=args.full,
            threads=args.threads,
            memory=args.memory,
            progress=progress,
        )
    if args.format == "json":
        sys.stdout.writelines(json_pieces(stats))
        return
    tables = tables_of(stats)
    chosen = [table for table in tables if args.table in (None, table.name)]
    if not chosen:
        raise StrongsolveError(
            f"there is no table {args.table!r} for {stats.game} in the scope {stats.scope}. "
            f"Choose from: {', '.join(table.name for table in tables)}."
        )
    write_tables(chosen, args.format, sys.stdout)
