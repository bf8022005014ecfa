"""Where play begins in a database whose game has no start."""

import random
from contextlib import suppress

from strongsolve.db.answers import Answer
from strongsolve.db.lookup import Lookup
from strongsolve.kit.errors import PositionError
from strongsolve.kit.game import Value
from strongsolve.kit.text import position_text
from strongsolve.loading.files import blaming_the_game

_CANDIDATES = 20
_MOST_TRIES = 20_000


def opening(lookup: Lookup, chance: random.Random) -> str:
    """The database's start, or else the longest win among a few random positions."""
    if lookup.reader.header.start:
        with blaming_the_game():
            return position_text(lookup.game, lookup.position(None))
    game, found = lookup.game, list[Answer]()
    for _ in range(_MOST_TRIES):
        with suppress(PositionError), blaming_the_game():
            position = game.unhash(chance.randrange(game.size or 1))
            if game.legal and game.legal(position):
                found.append(lookup.answer(lookup.position(position_text(game, position))))
        if len(found) == _CANDIDATES:
            break
    if not found:
        raise PositionError("this game has no start: give a position")
    return max(found, key=lambda one: (one.value == Value.WIN, one.remoteness or 0)).position
