"""`Picture`: how a game is drawn. It has no part in solving."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import lru_cache
from typing import TypeAlias

from strongsolve.kit.boards.declared import declared_of
from strongsolve.kit.boards.diagrams import board_lines
from strongsolve.kit.boards.geometry import Geometry
from strongsolve.kit.boards.notation import Arrangement, Notation
from strongsolve.kit.boards.parts import COLOUR, Part, fault_in
from strongsolve.kit.errors import ContractError, GameError, quoted
from strongsolve.kit.game import Game, Move, Position
from strongsolve.kit.view import as_written, value_of

Names: TypeAlias = Sequence[str]  # of cells, columns, hands or parts


@dataclass(frozen=True, eq=False)
class Picture:
    """With a `Setup`, leave out the first three, which it gives. So does a picture of `parts`."""

    _field = "picture"

    board: Geometry | None = None
    pieces: str | Sequence[str] | None = None  # the letters, as a `Setup` takes them
    marks: Callable[[Position], Iterable[str]] | None = None  # a letter or "." for each cell
    _: KW_ONLY

    # The pieces.
    joined: str = ""  # neighbouring cells with one of these letters are one piece
    paint: Mapping[str, str] = field(default_factory=dict)  # a letter's colour, as "#rrggbb"
    faces: Mapping[str, str | Sequence[Part]] = field(default_factory=dict)  # for its letter
    hands: Callable[[Position], Mapping[str, int]] | None = None

    # The board.
    labels: bool = True  # whether the cells' names are shown
    columns: bool = False  # pieces are dropped into a rack
    ground: Mapping[str, Collection[int]] = field(default_factory=dict)  # the cells of each colour
    goals: Mapping[str, Sequence[Sequence[int]]] = field(default_factory=dict)  # a letter's edges
    lines: Sequence[Collection[int]] = ()  # the game ends when one side fills one

    # In place of a board.
    parts: Callable[[Position], Iterable[Part]] | None = None
    relative: bool = False  # the parts are as the mover sees them, from the bottom

    # The moves, where the cells that they change do not tell.
    clicks: Callable[[Position, Move], Iterable[Names]] | None = None  # each way to make it
    touches: Callable[[Position, Move], Names] | None = None
    claims: Callable[[Position, Move], Names] | None = None  # keep the mover's colour

    # The position, or its text, that has these marks, hands and side to move.
    arranged: Callable[[str, Mapping[str, int], int], Position | str] | None = None

    def _require_fit(self, game: Game) -> None:
        for name in ("hands", "parts", "clicks", "touches", "claims", "arranged"):
            if (given := getattr(self, name)) is not None and not callable(given):
                raise GameError(f"a picture's `{name}` must be a function")
        has_board = any(part is not None for part in (self.board, self.pieces, self.marks))
        if self.parts:
            if game.setup or has_board:
                raise GameError("`parts=` is for a picture with no board of cells")
            return
        if game.setup and has_board:
            raise GameError("`setup=` gives the board: write only Picture(joined=..., paint=...)")
        if not game.setup and not (isinstance(self.board, Geometry) and callable(self.marks)):
            raise GameError(
                "with no `setup=`, a picture needs a board, the pieces' letters and a function "
                "that gives each cell's letter, as in Picture(rectangle(3, 3), 'XO', marks)"
            )
        if not isinstance(self.joined, str) or not isinstance(self.paint, Mapping):
            raise GameError("a picture's `joined` is letters, and its `paint` a dict of colours")
        if not all(isinstance(one, Mapping) for one in (self.faces, self.ground, self.goals)):
            raise GameError("a picture's `faces`, `ground` and `goals` are dicts")
        notation = notation_of(game)
        assert notation
        self._require_pieces("".join(notation.letters))
        self._require_cells(notation.geometry)

    def _require_pieces(self, letters: str) -> None:
        for name in ("joined", "paint", "faces", "goals"):
            if strays := [letter for letter in getattr(self, name) if letter not in list(letters)]:
                raise GameError(f"`{name}` has {quoted(strays[0])}, but the pieces are {letters!r}")
        for letter, colour in self.paint.items():
            _require_colour(repr(letter), colour)
        for letter, face in self.faces.items():
            parts = [] if isinstance(face, str) else face if isinstance(face, list) else [face]
            if fault := fault_in(parts):
                raise GameError(f"the face of {letter!r} is a text or a list of parts: {fault}")

    def _require_cells(self, board: Geometry) -> None:
        for colour in self.ground:
            _require_colour("`ground`", colour)
        if self.columns and board.style != "squares":
            raise GameError("`columns=True` needs a board of squares")
        edges = [edge for some in self.goals.values() for edge in some]
        groups = {"ground": self.ground.values(), "goals": edges, "lines": self.lines}
        for name, given in groups.items():
            for cells in given:
                if not isinstance(cells, Collection) or any(c not in board.cells for c in cells):
                    raise GameError(f"`{name}` needs lists of cells' numbers, not {quoted(cells)}")

    def _diagram(self, game: Game, position: Position) -> str | None:
        if not self.board:
            return None
        return "\n".join(board_lines(self.board, arrangement_of(game, position).marks, self.labels))


def _require_colour(owner: str, colour: object) -> None:
    if not isinstance(colour, str) or not COLOUR.fullmatch(colour):
        raise GameError(f"{owner} needs a colour like '#d03020', not {quoted(colour)}")


_PLAIN = Picture()


def picture_of(game: Game) -> Picture:
    """For a game as written, or a view of it. One with no picture gets the defaults."""
    picture = as_written(game).picture
    return picture if isinstance(picture, Picture) else _PLAIN


def notation_of(game: Game) -> Notation | None:
    """The board and the letters of a game's `Setup` or `Picture`, if it has either."""
    if declared := declared_of(game):
        return declared.notation
    picture = picture_of(game)
    return _notation(picture.board, _letters(game, picture.pieces)) if picture.board else None


def arrangement_of(game: Game, position: Position) -> Arrangement:
    """A position as it is seen, in a game that has a `notation_of`."""
    value = value_of(game, position)
    if declared := declared_of(game):
        return declared.arrangement(value)
    notation, given = notation_of(game), picture_of(game).marks
    assert notation and given
    result, known = given(value), [*"".join(notation.letters), "."]
    marks, cells = list(result) if isinstance(result, Iterable) else [], notation.geometry.cells
    if len(marks) != len(cells):
        raise ContractError("picture", f"`marks` gives {len(marks)} marks for {len(cells)} cells")
    if strays := [mark for mark in marks if mark not in known]:
        raise ContractError(
            "picture", f"`marks` gives {strays[0]!r}, which is not one of {''.join(known)!r}"
        )
    return Arrangement("".join(marks), (), (), side_of(game, position))


def parts_of(game: Game, position: Position) -> list[Part]:
    """Of a game whose picture has `parts`."""
    given = picture_of(game).parts
    assert given
    if fault := fault_in(parts := list(given(value_of(game, position)))):
        raise ContractError("picture", fault)
    return parts


def side_of(game: Game, position: Position) -> int | None:
    """0 or 1 for the side to move, if the game says that a position tells it."""
    value, declared = value_of(game, position), declared_of(game)
    if turn := as_written(game).turn:
        if (side := turn(value)) not in (0, 1):
            raise ContractError("turn", f"it gives {side!r}, not 0 or 1")
        return int(side)
    # Sectors share a number where positions do not tell the colours apart.
    if declared and len(declared.sectors.numbers) == len(declared.sectors.by_number):
        return declared.arrangement(value).side
    return None


@lru_cache(maxsize=16)
def _notation(board: Geometry, letters: tuple[str, ...]) -> Notation:
    return Notation(board, letters, False, ())


def _letters(game: Game, pieces: object) -> tuple[str, ...]:
    """The first side's, the second's, and those of no side. Shared pieces count as the first's."""
    is_shared = isinstance(pieces, str) and (game.players == 1 or game.impartial)
    groups = [pieces] if is_shared else list(pieces) if isinstance(pieces, Sequence) else []
    most = 2 if isinstance(pieces, str) else 3
    if not (0 < len(groups) <= most and all(isinstance(one, str) for one in groups) and groups[0]):
        raise GameError(
            "a picture's `pieces` are the sides' letters, as in 'XO' or ('xX', 'oO'), "
            f"or those of no side, as in ['ABC'], not {quoted(pieces)}"
        )
    letters = (*map(str, groups), "", "")[:3]
    every = "".join(letters)
    if len(set(every)) < len(every) or set(every) & set(". ") or not every.isprintable():
        raise GameError(f"each piece needs a mark of its own, and not '.', unlike {quoted(pieces)}")
    return letters
