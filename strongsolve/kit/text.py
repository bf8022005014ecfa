"""Positions and moves as text: a game's own notation, or else decimals joined by commas."""

import re
from itertools import islice

from strongsolve.kit.errors import (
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
    Value,
    example_position,
    is_position,
)

_INTEGER = re.compile(r"[+-]?[0-9]{1,19}")
_BOARD = re.compile(r"([^\s/,]+(?:/[^\s/,]+)+)(?: (.*))?")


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
    return game.position_text(position) if game.position_text else _decimals(position)


def move_text(game: Game, position: Position, move: Move) -> str:
    """A move from `position` in the game's notation."""
    return game.move_text(position, move) if game.move_text else _decimals(move)


def parse_position(game: Game, given: str | Position) -> Position:
    """The position that `given` stands for, as text or as the game's own integers."""
    try:
        if not isinstance(given, str):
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
    undecided = game.primitive(position) == Value.UNDECIDED
    return list(islice(game.moves(position), most)) if undecided else []


def parse_move(game: Game, position: Position, text: str) -> Move:
    """The legal move that is written as `text`. Case matters only where it tells moves apart."""
    moves = {move_text(game, position, move): move for move in legal_moves(game, position)}
    if text in moves:
        return moves[text]
    alike = [name for name in moves if _loosely(name) == _loosely(text)]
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
    """A position drawn in text: the game's own diagram, a labelled board, or just its text."""
    if game.diagram:
        return game.diagram(position)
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


def _from_integers(game: Game, given: Position) -> Position:
    given = tuple(given) if hasattr(given, "__len__") else given
    if not is_position(given):
        raise MalformedPositionError("a position is text, an integer or a tuple of integers")
    position = _shaped(game, parse_integers(_decimals(given)))
    # A game's parser is where it rejects impossible positions.
    if game.parse and game.parse(position_text(game, position)) != position:
        raise IllegalPositionError("the rules allow no such position")
    return position
