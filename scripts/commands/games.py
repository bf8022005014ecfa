"""List the games, or show one game's rules, parameters and notation.

Example:
  strongsolve games quixo
"""

import argparse
from typing import Any

from strongsolve.kit import text
from strongsolve.loading.catalogue import LoadedGame, game_names, load
from strongsolve.loading.files import blaming_the_game
from strongsolve.loading.spec import value_text
from strongsolve.scripts import options
from strongsolve.scripts.output import aligned, to_json


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help="a game, a spec or a game file")
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    if args.name:
        loaded = load(args.name)
        with blaming_the_game():
            print(to_json(_described(loaded)) if args.json else _page(loaded))
        return
    games = [load(name) for name in game_names()]
    if args.json:
        print(to_json([_described(loaded) for loaded in games]))
    else:
        print(aligned([(loaded.name, loaded.rules.partition("\n")[0]) for loaded in games]))
        print("\n`strongsolve games NAME` shows a game's rules, parameters and notation.")


def _described(loaded: LoadedGame) -> dict[str, Any]:
    game, start = loaded.game, loaded.game.start
    return {
        "name": loaded.name,
        "game": loaded.spec,
        "rules": loaded.rules,
        "parameters": {key: value_text(value) for key, value in loaded.parameters.items()},
        "players": game.players,
        "scoring": game.scoring,
        "start": None if start is None else text.position_text(game, start),
    }


def _page(loaded: LoadedGame) -> str:
    game, start = loaded.game, loaded.game.start
    values = loaded.parameters
    if game.players == 2:
        values = values | {"misere": values.get("misere", False)}
    parts = [loaded.spec, loaded.rules]
    if values:
        rows = [(key, value_text(value)) for key, value in values.items()]
        parts.append("Parameters:\n" + aligned(rows, "  "))
    if start is not None:
        moves = [text.move_text(game, start, move) for move in text.legal_moves(game, start, 13)]
        shown = " ".join(moves[:12]) + (" ..." if moves[12:] else "")
        parts.append(f"Start: {text.position_text(game, start)}\nIts moves: {shown}")
    return "\n\n".join(filter(None, parts))
