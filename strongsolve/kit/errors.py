"""The errors that strongsolve raises on purpose. Each message names its cause."""

from collections.abc import Iterable
from difflib import get_close_matches


class StrongsolveError(Exception):
    """The base of all errors that a command prints without a traceback."""

    exit_status = 2


class SpecError(StrongsolveError, ValueError):
    """A spec names no game, or gives a parameter that the game cannot take."""


class GameError(StrongsolveError):
    """A game breaks the contract, or its code raised an exception."""

    exit_status = 1


class ContractError(GameError):
    """One kind of fault in a game, which the checks place at a position."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(kind, message)
        self.kind, self.message = kind, message

    def __str__(self) -> str:
        return f"{self.kind}: {self.message}"


class PositionError(StrongsolveError, ValueError):
    """A position, or a move from it, cannot be given a value."""


class MalformedPositionError(PositionError):
    """The text is not in the game's notation."""


class IllegalPositionError(PositionError):
    """The text can be read, but the rules allow no such position or move."""


class MissingPositionError(PositionError):
    """The position is not in the database."""


class DatabaseError(StrongsolveError):
    """A file is missing, foreign, damaged or stale."""


class ResourceError(StrongsolveError):
    """A job does not fit the memory or the disk."""


class CutShortError(StrongsolveError):
    """A solve could not go on, and has kept its work."""

    exit_status = 1


def require_range(name: str, value: int, least: int, most: int) -> None:
    """Refuse a game's parameter unless `least <= value <= most`."""
    if not least <= value <= most:
        raise SpecError(f"{name} must be from {least:,} to {most:,}, not {value}")


def suggest(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest choice, or all of them if none is near."""
    choices = list(choices)
    if nearest := get_close_matches(word.lower(), choices, n=1):
        return f"Did you mean {nearest[0]!r}?"
    return f"Choose from: {', '.join(choices)}." if choices else "There are none."


def quoted(text: object, most: int = 80) -> str:
    """A user's text for a message: quoted, on one line, and cut if it is long."""
    shown = str(text)
    return repr(shown if len(shown) <= most else shown[:most] + "...")
