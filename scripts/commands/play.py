"""Play a game in the terminal, against the computer or another person.

Given a spec with no database, a small game is solved first and a large one is searched. Examples:
  strongsolve play tictactoe --values
  strongsolve play c4.h5 --computer first --errors 0.2 --seed 7
"""

import argparse
import random
import sys
from contextlib import ExitStack, suppress

from strongsolve.loading.files import blaming_the_game
from strongsolve.scripts import options
from strongsolve.scripts.play.advisers import find_adviser
from strongsolve.scripts.play.match import Match

_SIDES = {"first": (0,), "second": (1,), "both": (0, 1), "none": ()}


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_database(parser)
    parser.add_argument(
        "--computer", choices=_SIDES, default="second", help="whom it plays; default: second"
    )
    parser.add_argument("--start", metavar="POSITION", help="play from here")
    parser.add_argument("--values", action="store_true", help="show what each move is worth")
    parser.add_argument(
        "--errors",
        type=_rate,
        default=0.0,
        metavar="RATE",
        help="the share of its moves on which the computer errs, from 0 (the default) to 1",
    )
    parser.add_argument("--seed", type=int, metavar="N", help="makes its choices repeatable")
    options.add_seconds(parser, 2, "each search")


def run(args: argparse.Namespace) -> None:
    chance = random.Random(args.seed)
    if sys.stdin and sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401 (gives `input` line editing)
    with ExitStack() as stack:
        adviser = find_adviser(stack, args.database, args.game, args.start, args.seconds)
        start = adviser.start(args.start, chance)
        match = Match(adviser, start, _SIDES[args.computer], args.errors, chance, args.values)
        closed = None
        with blaming_the_game():
            try:
                match.play()
            except BrokenPipeError as error:
                closed = error
        if closed:
            raise closed


def _rate(text: str) -> float:
    with suppress(ValueError):
        if 0 <= float(text) <= 1:
            return float(text)
    raise argparse.ArgumentTypeError(f"{text!r} is not a rate from 0 to 1")
