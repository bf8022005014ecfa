"""Write a small working game to edit.

Example:
  strongsolve new mygame
"""

import argparse
import shlex
from pathlib import Path

from strongsolve.kit.errors import StrongsolveError, quoted
from strongsolve.scripts import options
from strongsolve.scripts.output import to_json

_GAME = '''\
from strongsolve import Game, Value


def game(size: int = 12) -> Game:
    """Take tokens from one of two heaps, or as many from both. Whoever takes the last wins."""

    # A position can be any value: a tuple as here, a string, a list, a set or a dataclass.
    # So can a move.
    def moves(heaps):
        first, second = heaps
        from_first = [(count, 0) for count in range(1, first + 1)]
        from_second = [(0, count) for count in range(1, second + 1)]
        from_both = [(count, count) for count in range(1, min(first, second) + 1)]
        return from_first + from_second + from_both

    # Return a new position, and leave the old one as it is.
    def do_move(heaps, move):
        return heaps[0] - move[0], heaps[1] - move[1]

    # WIN, LOSE or TIE for the side to move if the game is over, and else UNDECIDED.
    def primitive(heaps):
        return Value.LOSE if heaps == (0, 0) else Value.UNDECIDED

    return Game(start=(size, size // 2), moves=moves, do_move=do_move, primitive=primitive)
'''


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="the file to write, with or without .py")
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    name = args.name.removesuffix(".py")
    if not name.strip() or name.endswith(("/", ".")) or not name.isprintable() or ":" in name:
        raise StrongsolveError(f"{quoted(args.name)} cannot name a game file; try mygame")
    path = Path(f"{name}.py")
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(_GAME)
    except FileExistsError:
        raise StrongsolveError(f"{path} already exists, and was left alone") from None
    spec = shlex.quote(str(path) if path.is_absolute() else f"./{path}")
    if args.json:
        print(to_json({"file": str(path)}))
    else:
        print(
            f"Wrote {path}. Edit it, then:\n  strongsolve check {spec}\n  strongsolve solve {spec}"
        )
