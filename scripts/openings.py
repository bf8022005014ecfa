"""Where play begins in a database whose game has no start."""

import random
from contextlib import suppress

from strongsolve.api import Answer, Database
from strongsolve.kit.errors import PositionError
from strongsolve.kit.game import Value
from strongsolve.kit.text import position_text
from strongsolve.loading.files import blaming_the_game

_CANDIDATES = 20
_MOST_TRIES = 20_000


def opening(database: Database, chance: random.Random) -> str:
    """The database's start, or else the longest win among a few random positions."""
    if database.info()["start"]:
        return database.probe().position
    game, found = database._lookup.game, list[Answer]()
    for _ in range(_MOST_TRIES):
        with suppress(PositionError), blaming_the_game():
            position = game.unhash(chance.randrange(game.size or 1))
            if game.legal and game.legal(position):
                found.append(database.probe(position_text(game, position)))
        if len(found) == _CANDIDATES:
            break
    if not found:
        raise PositionError("this game has no start: give a position")
    return max(found, key=lambda one: (one.value == Value.WIN, one.remoteness or 0)).position
