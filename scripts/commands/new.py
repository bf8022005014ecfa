"""Write a small working game to edit, or copy a built-in one.

Examples:
  strongsolve new mygame
  strongsolve new mymorris --from morris
"""

import argparse
import os
import re
from pathlib import Path

from strongsolve import system
from strongsolve.db.drafts import require_allowed_name
from strongsolve.kit.errors import SpecError, StrongsolveError, quoted, suggest
from strongsolve.loading.catalogue import game_names
from strongsolve.loading.entries import source_of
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
    parser.add_argument("--from", dest="original", metavar="GAME", help="a built-in game to copy")
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    name = args.name.removesuffix(".py")
    has_colon = ":" in system.without_drive(name)
    if not name.strip() or name.endswith(("/", os.sep, ".")) or not name.isprintable() or has_colon:
        raise StrongsolveError(f"{quoted(args.name)} cannot name a game file; try mygame")
    path = Path(f"{name}.py")
    require_allowed_name(path)
    files = {path: _GAME} if args.original is None else _copied(args.original, path)
    _write(files)
    spec = system.quoted_word(str(path) if path.anchor else f"./{path.as_posix()}")
    if args.json:
        print(to_json({"file": str(path), "files": [*map(str, files)]}))
    else:
        folder = [*files][-1].parent.as_posix()
        helpers = f", with its helpers in {folder}/" if len(files) > 1 else ""
        print(f"Wrote {path}{helpers}. Edit it, then:")
        print(f"  strongsolve check {spec}\n  strongsolve solve {spec}")


def _copied(original: str, path: Path) -> dict[Path, str]:
    """The files to write. A game that is a package has the rest of it in a folder beside it."""
    name, has_parameters, _ = map(str.strip, original.lower().partition(":"))
    if name not in (names := game_names()):
        raise SpecError(f"there is no built-in game {quoted(original)}. {suggest(name, names)}")
    if has_parameters:
        raise SpecError(f"write --from {name}, with no parameters: the copy takes the same ones")
    source = source_of(name)
    if source.stem == name:
        return {path: source.read_text(encoding="utf-8")}
    folder = path.with_name(re.sub(r"^(?=[0-9])|\W", "_", path.stem, flags=re.ASCII) + "_parts")
    parts = {folder / one.name: one for one in sorted(source.parent.glob("[a-z]*.py"))}
    return {
        copy: file.read_text(encoding="utf-8").replace(f"strongsolve.games.{name}", folder.name)
        for copy, file in ({path: source} | parts).items()
    } | {folder / "__init__.py": ""}


def _write(files: dict[Path, str]) -> None:
    """Nothing, if the game's file or its helpers' folder is there already."""
    first, *helpers = files
    folders = {file.parent for file in helpers}
    for place in (first, *folders):
        if os.path.lexists(place):
            raise StrongsolveError(f"{place} already exists, and was left alone")
    for folder in folders:
        folder.mkdir()
    for path, text in files.items():
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
