"""List the games, or show one game's rules, parameters and notation.

Example:
  strongsolve games quixo
"""

import argparse
import textwrap
from typing import Any

from strongsolve.kit import text
from strongsolve.kit.sides import starting_names
from strongsolve.loading.catalogue import LoadedGame, game_names, load
from strongsolve.loading.entries import by_family, entry_of
from strongsolve.loading.files import blaming_the_game
from strongsolve.loading.spec import value_text
from strongsolve.scripts import options
from strongsolve.scripts.output import aligned, to_json

_FOOT = """\
A size is the number of positions with the default parameters (k: thousand, M: million, B: billion).
`strongsolve games NAME` shows a game's rules, parameters and notation.
`strongsolve new mygame --from NAME` copies one to edit."""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help="a game, a spec or a game file")
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    if args.name:
        loaded = load(args.name)
        with blaming_the_game():
            print(to_json(_described(loaded)) if args.json else _page(loaded))
    elif args.json:
        print(to_json([_described(load(name)) for name in game_names()]))
    else:
        print(_list())


def _list() -> str:
    lines, width = [], max(map(len, game_names()))
    for title, entries in by_family().items():
        lines.append(f"{title}:")
        lines += [f"  {e.name:{width}} {_rounded(e.positions):>4}  {e.summary}" for e in entries]
        lines.append("")
    return "\n".join([*lines, _FOOT])


def _rounded(count: int | None) -> str:
    """In four characters at most, as in `765`, `5.5k` and `43M`."""
    if count is None:
        return ""
    size, units = float(count), ["", "k", "M", "B", "T"]
    while size >= 999.5:
        size, units = size / 1000, units[1:]
    return f"{size:.{int(size < 9.95 and bool(units[0]))}f}{units[0]}"


def _described(loaded: LoadedGame) -> dict[str, Any]:
    game, start = loaded.game, loaded.game.start
    entry = entry_of(loaded.name) if loaded.name in game_names() else None
    values = loaded.parameters | loaded.unstated
    return {
        "name": loaded.name,
        "game": loaded.spec,
        "rules": loaded.rules,
        "parameters": {key: value_text(value) for key, value in values.items()},
        "players": game.players,
        "sides": list(game.sides),
        "scoring": game.scoring,
        "start": None if start is None else text.position_text(game, start),
        "family": entry and entry.family,
        "published": entry and entry.published,
        "default_positions": entry and entry.positions,
    }


def _page(loaded: LoadedGame) -> str:
    game, start = loaded.game, loaded.game.start
    values = loaded.parameters | loaded.unstated
    if game.players == 2:
        values = values | {"misere": values.get("misere", False)}
    parts = [loaded.spec, loaded.rules]
    if loaded.name in game_names() and (published := entry_of(loaded.name).published):
        parts.append(textwrap.fill(f"Published: {published}", 100))
    if values:
        rows = [(key, value_text(value)) for key, value in values.items()]
        parts.append("Parameters:\n" + aligned(rows, "  "))
    if names := starting_names(game):
        parts.append(f"Sides: {' and '.join(names)}")
    if start is not None:
        moves = [text.move_text(game, start, move) for move in text.legal_moves(game, start, 13)]
        shown = " ".join(moves[:12]) + (" ..." if moves[12:] else "")
        parts.append(f"Start: {text.position_text(game, start)}\nIts moves: {shown}")
    return "\n\n".join(filter(None, parts))
