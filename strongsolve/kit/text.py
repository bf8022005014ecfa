"""Positions and moves as text: a game's own notation, or else `plain_text`."""

import re
from enum import Enum
from itertools import islice
from numbers import Integral
from typing import Any

from strongsolve.kit.errors import (
    ContractError,
    IllegalPositionError,
    MalformedPositionError,
    MissingPositionError,
    PositionError,
    quoted,
)
from strongsolve.kit.game import (
    HASH_LIMIT,
    Game,
    Move,
    Position,
    example_position,
    is_hashless,
    is_position,
)
from strongsolve.kit.literals import literal
from strongsolve.kit.view import View, as_written

_INTEGER = re.compile(r"[+-]?[0-9]{1,19}")
_BOARD = re.compile(r"([^\s/,]+(?:/[^\s/,]+)+)(?: (.*))?")


class _Unreadable(str):
    """The text of a position in a game with no `parse`. It keeps the way back."""

    position: Position


def parse_integers(text: str) -> tuple[int, ...]:
    """Read whole numbers that commas or spaces separate."""
    inside = text.strip().removeprefix("(").removesuffix(")").strip()
    words = re.split(r"\s*,\s*|\s+", inside)
    for word in words:
        if not _INTEGER.fullmatch(word) or abs(int(word)) >= HASH_LIMIT:
            raise MalformedPositionError(f"{quoted(word)} is not a whole number of at most 63 bits")
    return tuple(map(int, words))


def position_text(game: Game, position: Position) -> str:
    """A position in the game's notation."""
    if not game.position_text:
        return plain_text(game, position)
    written = game.position_text(position)
    if not game.parse and not isinstance(game, View) and isinstance(written, str):
        written = _Unreadable(written)
        written.position = position
    return written


def move_text(game: Game, position: Position, move: Move) -> str:
    """A move from `position` in the game's notation."""
    return game.move_text(position, move) if game.move_text else plain_text(game, move)


def plain_text(game: Game, value: Any) -> str:
    """A string is its own text, and integers are joined by commas. All else is as in Python."""
    if type(value) is str and value:
        return value
    if type(value) is not int and is_position(value):
        is_flat = type(value) is tuple and len(value) > 1 and set(map(type, value)) == {int}
        model = example_position(game)
        if is_flat or isinstance(model, Integral) or (is_position(model) and not is_hashless(game)):
            return _decimals(value)
    return literal(value)


def readable_text(game: Game, position: Position) -> str:
    """A text that `parse_position` reads with no database."""
    if isinstance(game, View) and needs_finding(game):
        return plain_text(game.written, game.value_of(position))
    return plain_text(game, position) if needs_finding(game) else position_text(game, position)


def needs_finding(game: Game, given: object = "") -> bool:
    """Whether only a search of the positions can tell which of them a text stands for."""
    game = as_written(game)
    is_text = isinstance(given, str) and not isinstance(given, _Unreadable | Enum)
    return bool(game.position_text and not game.parse and is_text)


def parse_position(game: Game, given: str | Position) -> Position:
    """The position that `given` stands for, as text or as the game's own value."""
    try:
        if isinstance(game, View):
            position = _numbered(game, given)
        elif isinstance(given, _Unreadable):
            position = given.position
        elif not isinstance(given, str):
            position = _from_integers(game, given)
        elif game.parse:
            position = game.parse(given)
        else:
            position = _shaped(game, parse_integers(given))
        if game.legal and not game.legal(position):
            raise IllegalPositionError("the rules allow no such position")
    except IllegalPositionError as error:
        raise IllegalPositionError(f"illegal position {quoted(given)}: {error}") from None
    except MissingPositionError as error:
        cause = f"the position {quoted(given)} is not in the database: {error}"
        raise MissingPositionError(cause) from None
    except PositionError as error:
        raise MalformedPositionError(f"malformed position {quoted(given)}: {error}") from None
    except (ValueError, LookupError, ArithmeticError) as error:
        # A user's parser may simply fail on text that it does not expect.
        raise MalformedPositionError(f"malformed position {quoted(given)}: {error!r}") from None
    return position


def legal_moves(game: Game, position: Position, most: int | None = None) -> list[Move]:
    """The moves from a position, or the first `most` of them: none if it is primitive."""
    return [] if game.primitive(position) else list(islice(game.moves(position), most))


def take_move(game: Game, position: Position, words: list[str]) -> Move:
    """Remove the first move from a line's words. A move's own text may be several of them."""
    moves = _named_moves(game, position)
    known = {(len(name.split()), _loosely(name)) for name in moves}
    known |= {(name.count(",") + 1, f"({name})") for name in moves}  # as in (0, 1) for 0,1
    for length in range(min(max(known, default=(0,))[0], len(words)), 1, -1):
        if (length, _loosely(run := " ".join(words[:length]))) in known:
            words[:length] = [run]
            break
    return _chosen(game, position, moves, words.pop(0))


def parse_move(game: Game, position: Position, given: str | Move) -> Move:
    """The legal move that is written so, or that is this value. A number is taken as its text."""
    moves = _named_moves(game, position)
    if isinstance(given, str | Integral):
        return _chosen(game, position, moves, str(given))
    for move in moves.values():
        if (game.move_of(position, move) if isinstance(game, View) else move) == given:
            return move
    return _chosen(game, position, moves, literal(given))


def _named_moves(game: Game, position: Position) -> dict[str, Move]:
    return {move_text(game, position, move): move for move in legal_moves(game, position)}


def _chosen(game: Game, position: Position, moves: dict[str, Move], text: str) -> Move:
    """Case matters only where it tells moves apart."""
    if text in moves:
        return moves[text]
    alike = [name for name in moves if _loosely(name) == _loosely(text)]
    alike = alike or [name for name in moves if _loosely(f"({name})") == _loosely(text)]
    if len(alike) == 1:
        return moves[alike[0]]
    names = list(moves)
    choices = " ".join(names[:24]) + (" ..." if len(names) > 24 else "")
    raise IllegalPositionError(
        f"illegal move {quoted(text)} in {quoted(position_text(game, position))}: "
        + (f"the moves are {choices}" if moves else "the game is over")
    )


def side_to_move(game: Game, position: Position) -> str | None:
    """`X` or `O`, if the position's text ends by naming the side."""
    side = position_text(game, position).rpartition(" ")[2]
    return side if side in ("X", "O") else None


def diagram(game: Game, position: Position) -> str:
    """A position drawn in text: the game's diagram or picture, a labelled board, or its text."""
    if game.diagram:
        return game.diagram(position)
    if (picture := as_written(game).picture) and (drawn := picture._diagram(game, position)):
        return drawn
    text = position_text(game, position)
    board = _BOARD.fullmatch(text)
    rows = board[1].split("/") if board else []
    if not board or len({len(row) for row in rows}) > 1 or len(rows[0]) > 26:
        return text
    lines = [f"{len(rows) - n:2}  {' '.join(row)}" for n, row in enumerate(rows)]
    return "\n".join([*lines, "    " + " ".join(chr(ord("a") + n) for n in range(len(rows[0])))])


def _decimals(value: Position) -> str:
    return ",".join(str(int(part)) for part in (value if isinstance(value, tuple) else (value,)))


def _loosely(text: str) -> str:
    return "".join(text.split()).casefold()


def _shaped(game: Game, numbers: tuple[int, ...]) -> Position:
    model = example_position(game)
    length = len(model) if isinstance(model, tuple) else 1
    if len(numbers) != length:
        raise MalformedPositionError(f"it must look like '{_decimals(model)}'")
    return numbers if isinstance(model, tuple) else numbers[0]


def _numbered(view: View, given: str | Position) -> Position:
    game, number = view.written, -1
    try:
        if isinstance(given, _Unreadable):
            value = given.position
        elif isinstance(given, str) and not isinstance(given, Enum):
            value = game.parse(given) if game.parse else view.read(given)
        else:
            is_row = isinstance(game.start, tuple) and hasattr(given, "__array__")
            value = tuple(given) if is_row else given
        number = view.number_of(value)
        position_text(game, value)  # which may well fail on what is no position
    except ContractError as error:
        raise MalformedPositionError(error.message) from None
    except (TypeError, AttributeError) as error:
        raise MalformedPositionError(repr(error)) from None
    if game.setup:
        return number
    if number < 0 and is_hashless(game):
        raise MissingPositionError("play cannot reach it")
    if not is_hashless(game) and not _has_own_place(view, value, number):
        raise IllegalPositionError("the game has no place for it")
    return number


def _has_own_place(view: View, value: Position, number: int) -> bool:
    """What is no position may happen to have the hash of one. Only a parser can tell."""
    if not 0 <= number < (view.size or HASH_LIMIT):
        return False
    return bool(view.written.parse) or view.is_alike(value, number)


def _from_integers(game: Game, given: Position) -> Position:
    given = tuple(given) if hasattr(given, "__len__") else given
    if not is_position(given):
        raise MalformedPositionError("a position is text, an integer or a tuple of integers")
    position = _shaped(game, parse_integers(_decimals(given)))
    # A game's parser is where it rejects impossible positions.
    if game.parse and game.parse(position_text(game, position)) != position:
        raise IllegalPositionError("the rules allow no such position")
    return position
