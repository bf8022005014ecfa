"""What there is to draw of a database's position, given as text."""

from strongsolve.api import Database
from strongsolve.kit.boards.changes import Change
from strongsolve.kit.boards.picture import notation_of
from strongsolve.kit.view import as_written, value_of
from strongsolve.loading.files import blaming_the_game
from strongsolve.showing.seen import Seen, changes_of, seen_of


def seen_in(database: Database, position: str) -> Seen | None:
    """None if the game does not describe a board of cells."""
    if not notation_of(game := database._lookup.game):
        return None
    with blaming_the_game():
        return seen_of(as_written(game), value_of(game, database._lookup.position(position)))


def changes_in(database: Database, position: str) -> dict[str, Change]:
    """What each move does, by its text. There are none if there is no such board."""
    if not notation_of(game := database._lookup.game):
        return {}
    with blaming_the_game():
        return changes_of(as_written(game), value_of(game, database._lookup.position(position)))
