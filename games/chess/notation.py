"""Positions as FEN, and moves as UCI."""

import re

from strongsolve.games.chess.board import (
    ARMY,
    EXPOSED,
    KING,
    LETTERS,
    MAN_BITS,
    OTHER,
    OWN,
    PAWN,
    SQUARE,
    Position,
    kind_of,
    last_man,
    men,
    rank_of,
    square_of,
    with_man,
    without,
)
from strongsolve.games.chess.rules import (
    Move,
    can_stand,
    can_take_en_passant,
    has_just_stepped_twice,
)
from strongsolve.kit import IllegalPositionError, MalformedPositionError

_COLOURS = ("White", "Black")
_VIEWS = (OWN, OTHER)  # by colour, for the board as White sees it
_EXAMPLE = "8/8/8/8/8/2k5/1R6/K7 w - - 0 1"


def position_text(position: Position) -> str:
    _, other, side = position
    board = re.sub(r"\.+", lambda gap: str(len(gap[0])), "/".join(rows_of(position)))
    pawn = last_man(other)
    passed = _square_name(pawn - 8, 1 - side) if kind_of(pawn) == EXPOSED else "-"
    return f"{board} {'wb'[side]} - {passed} 0 1"


def diagram(position: Position) -> str:
    lines = [f"{8 - n:2}  {' '.join(row)}" for n, row in enumerate(rows_of(position))]
    return "\n".join([*lines, "    a b c d e f g h"])


def move_text(position: Position, move: Move) -> str:
    man, moved = move
    promotion = LETTERS[kind_of(moved)].lower() if kind_of(moved) != kind_of(man) else ""
    return _square_name(man, position[2]) + _square_name(moved, position[2]) + promotion


def material_text(position: Position) -> str:
    """Such as `KQvKR`, White first."""
    armies = _by_colour(position)
    return "v".join("".join(LETTERS[kind_of(man)] for man in men(army)) for army in armies)


def parse(text: str) -> Position:
    """Read a FEN with any material."""
    board, side, castling, passed = _fields(text)
    armies = _armies(board)
    own, other = armies[side], armies[1 - side]
    if not can_stand(own, other):
        raise IllegalPositionError(
            f"{_COLOURS[1 - side]}'s king is attacked, with {_COLOURS[side]} to move"
        )
    if castling != "-":
        raise IllegalPositionError("these endings have no castling: write '-' for the rights")
    if passed == "-" or max(armies) > ARMY:  # no ending has so many men
        return own, other, side
    square = square_of(8 * (int(passed[1]) - 1) + ord(passed[0]) - ord("a"), _VIEWS[1 - side]) + 8
    exposed = with_man(without(other, square), EXPOSED << 6 | square)
    is_there = square >> 3 == 3 and PAWN << 6 | square in men(other)
    if not is_there or not has_just_stepped_twice(own, exposed):
        raise IllegalPositionError(
            f"no pawn of {_COLOURS[1 - side]}'s can have just passed {passed}"
        )
    return own, exposed if can_take_en_passant(own, exposed) else other, side


def _fields(text: str) -> tuple[str, int, str, str]:
    """The board, the side to move, the castling rights and the en-passant square."""
    # Spaces may stray anywhere in the first seven ranks, and a line break may end a rank.
    ranks = [rank for rank in re.split("[/\r\n]", text) if rank.strip()]
    tidy = (
        "/".join("".join(rank.split()) for rank in ranks[:7]) + "/" + " ".join(ranks[7:8]).strip()
    )
    board, *fields = " ".join([tidy, *ranks[8:]]).split()
    if len(ranks) < 8 or text.count("/") > 7:
        raise MalformedPositionError(f"a FEN has 8 ranks, as in '{_EXAMPLE}'")
    if not fields or fields[0].lower() not in ("w", "b"):
        raise MalformedPositionError("the side to move, w or b, must follow the board")
    side, castling, passed = [*fields, "-", "-"][:3]
    if not re.fullmatch("-|[KQkq]{1,4}", castling):
        raise MalformedPositionError("the castling rights, '-', must follow the side to move")
    if not re.fullmatch("-|[a-hA-H][1-8]", passed):
        raise MalformedPositionError("the en-passant field must be a square or '-'")
    if not re.fullmatch("([0-9]+( [0-9]+)?)?", " ".join(fields[3:])):
        raise MalformedPositionError("only the two move counters may end a FEN")
    return board, "wb".index(side.lower()), castling, passed.lower()


def _armies(board: str) -> list[int]:
    """White's army and Black's."""
    if stray := re.search("[^KQRBNPkqrbnp1-8/._-]", board):
        raise MalformedPositionError(f"{stray[0]!r} is neither a piece nor a number from 1 to 8")
    rows = re.sub("[1-8]", lambda gap: "." * int(gap[0]), board).split("/")
    sides: tuple[list[int], list[int]] = [], []
    for rank, row in enumerate(reversed(rows)):
        if len(row) != 8:
            raise MalformedPositionError(f"rank {rank + 1} has {len(row)} squares, not 8")
        for file, letter in enumerate(row):
            if letter.isalpha():
                square = square_of(8 * rank + file, _VIEWS[letter.islower()])
                sides[letter.islower()].append(LETTERS.index(letter.upper()) << 6 | square)
    for colour, side in zip(_COLOURS, sides, strict=True):
        if (kings := sum(kind_of(man) == KING for man in side)) != 1:
            raise IllegalPositionError(f"{colour} must have one king, not {kings}")
        if any(kind_of(man) == PAWN and rank_of(man) in (0, 7) for man in side):
            raise IllegalPositionError(f"{colour} has a pawn on the first or last rank")
    return [sum(man << MAN_BITS * n for n, man in enumerate(sorted(side))) for side in sides]


def _by_colour(position: Position) -> tuple[int, int]:
    own, other, side = position
    return (other, own) if side else (own, other)


def rows_of(position: Position) -> list[str]:
    marks = ["."] * 64
    for army, view in zip(_by_colour(position), _VIEWS, strict=True):
        for man in men(army):
            letter = LETTERS[kind_of(man)]
            marks[square_of(man, view)] = letter.lower() if view == OTHER else letter
    return ["".join(marks[first : first + 8]) for first in range(56, -1, -8)]


def _square_name(man: int, colour: int) -> str:
    rank, file = divmod((man ^ _VIEWS[colour]) & SQUARE, 8)
    return f"{'abcdefgh'[file]}{rank + 1}"
