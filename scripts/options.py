"""The flags that commands share, so that each means the same everywhere."""

import argparse
from contextlib import suppress
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from strongsolve.api import Database

FORMATS = ("text", "json", "csv", "markdown", "latex")


def add_database(parser: argparse.ArgumentParser) -> None:
    """`DB`, and `--game`."""
    parser.add_argument("database", metavar="DB", help="a file, or a spec for its default file")
    add_game(parser)


def add_game(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--game",
        action="append",
        default=[],
        metavar="FILE",
        help="the game file that a database was solved from; may be repeated",
    )


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def add_format(parser: argparse.ArgumentParser) -> None:
    """`--format`, with `--json` as its short form. Both set `args.format`."""
    parser.add_argument("--format", choices=FORMATS, default="text", help="how to print tables")
    parser.add_argument(
        "--json", action="store_const", const="json", dest="format", help="print JSON"
    )


def add_resources(parser: argparse.ArgumentParser) -> None:
    """`--threads` and `--memory`."""
    parser.add_argument("--threads", type=positive, metavar="N", help="default: every core")
    parser.add_argument(
        "--memory", metavar="SIZE", help="the peak, such as 4G; default: most of what is free"
    )


def add_scheduler(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--scheduler", metavar="ADDRESS", help="a Dask scheduler's address or file, to work on"
    )


def add_dry_run(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--dry-run", action="store_true", help="only show the slots, memory and disk needed"
    )


def add_seconds(parser: argparse.ArgumentParser, default: float, purpose: str) -> None:
    parser.add_argument(
        "--seconds",
        type=_seconds,
        default=default,
        metavar="S",
        help=f"the time for {purpose}, not counting compiling; default: {default}",
    )


def add_effort(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--effort", type=positive, default=1, metavar="N", help="multiply the limits on work by N"
    )


def positive(text: str) -> int:
    """An argparse type: a whole number from 1 up."""
    if not text.isdecimal() or len(text) > 18 or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 up")
    return int(text)


def open_named(args: argparse.Namespace) -> "Database":
    """The database that `add_database`'s arguments name."""
    from strongsolve.api import open_database

    return open_database(args.database, args.game)


def _seconds(text: str) -> float:
    with suppress(ValueError):
        if float(text) > 0:
            return float(text)
    raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds above 0")
