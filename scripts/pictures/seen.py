"""What there is to draw of a position and a move, in a game that declares its board."""

from typing import NamedTuple

from strongsolve.api import Database
from strongsolve.kit import text
from strongsolve.kit.boards.changes import Change
from strongsolve.kit.boards.declared import declared_of
from strongsolve.kit.boards.notation import Arrangement, Notation
from strongsolve.kit.view import View, as_written, value_of
from strongsolve.loading.files import blaming_the_game


class Seen(NamedTuple):
    notation: Notation
    arrangement: Arrangement
    has_colours: bool  # whether a side keeps its letters from move to move

    def owner(self, letter: str) -> int:
        """0 or 1 for a side's piece, and 2 for a neutral one."""
        return next(n for n, letters in enumerate(self.notation.letters) if letter in letters)

    @property
    def note(self) -> str:
        """The hands, the counters and the side to move, as a position's text has them."""
        return self.notation.text(self.arrangement).partition(" ")[2]


def seen_in(database: Database, position: str) -> Seen | None:
    """None if the game declares no board."""
    game = database._lookup.game
    if not (declared := declared_of(game)):
        return None
    with blaming_the_game():
        value = value_of(game, database._lookup.position(position))
        # Sectors share a number where positions do not tell the colours apart.
        has_colours = len(declared.sectors.numbers) == len(declared.sectors.by_number)
        return Seen(declared.notation, declared.arrangement(value), has_colours)


def changes_in(database: Database, position: str) -> dict[str, Change]:
    """What each move does, by its text. There are none if the game declares no board."""
    game, changes = database._lookup.game, dict[str, Change]()
    if not (declared := declared_of(game)):
        return changes
    with blaming_the_game():
        own = database._lookup.position(position)
        for move in text.legal_moves(game, own):
            written = game.move_of(own, move) if isinstance(game, View) else move
            ends = declared.change(as_written(game), value_of(game, own), written)
            changes[text.move_text(game, own, move)] = declared.notation.change(*ends)
    return changes
