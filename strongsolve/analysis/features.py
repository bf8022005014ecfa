"""Positions and moves as rows of numbers, to train on."""

import dis
import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from strongsolve.analysis.columns import MEANING, Columns
from strongsolve.kit import text
from strongsolve.kit.boards.declared import declared_of
from strongsolve.kit.boards.picture import arrangement_of, notation_of
from strongsolve.kit.errors import GameError, StrongsolveError, quoted
from strongsolve.kit.game import Game, Move, Position, example_position
from strongsolve.kit.sides import Sides
from strongsolve.kit.view import View, as_written, value_of
from strongsolve.solver.compiler.machine import Array

_ROWS = re.compile(r"([A-Za-z1-9.#]+(?:/[A-Za-z1-9.#]+)+)(?: (.*))?")
_NUMBERS = re.compile(r"(?:-?[0-9]{1,18}|\.)(?:[,/](?:-?[0-9]{1,18}|\.))*")
_RUNS = {ord(str(n)): "." * n for n in range(1, 10)}  # of empty cells, as in a FEN


class Board(NamedTuple):
    marks: str
    names: Sequence[str]
    rest: str = ""  # of the position's text, less the side's letter


def board_of(game: Game, position: Position) -> Board | None:
    """As the game describes it, or else as its text shows it."""
    found = None if declared_of(game) else _ROWS.fullmatch(text.position_text(game, position))
    notation = notation_of(game)
    rest = (found[2] or "") if found else ""
    if rest.rpartition(" ")[2] in ("X", "O", *(notation.sides if notation else ())):
        rest = rest.rpartition(" ")[0]
    if notation:
        cells, layers = notation.geometry.names, range(notation.layers)
        names = [f"{cell}:{n}" for n in layers for cell in cells] if layers[1:] else cells
        return Board(arrangement_of(game, position).marks, names, rest)
    if not found:
        return None
    rows = found[1].split("/")
    if re.search("[A-Za-z]", found[1]) and "." not in found[1] and len(set(map(len, rows))) > 1:
        rows = found[1].translate(_RUNS).split("/")
    if len(set(map(len, rows))) > 1 or len(rows[0]) > 26:
        return None
    return Board("".join(rows), _cell_names(len(rows[0]), len(rows)), rest)


@cache
def _cell_names(width: int, height: int) -> list[str]:
    return [f"{chr(ord('a') + x)}{height - y}" for y in range(height) for x in range(width)]


class Features:
    """`cells` are a board's if there is one, and else the nearest thing that a position has.

    A board's are the code points of its marks, until `piece_names` has them all.
    """

    def __init__(self, game: Game) -> None:
        self._game, self._sides, self._notation = game, Sides(game), notation_of(game)
        model = example_position(game)
        self._board, written = board_of(game, model), text.position_text(game, model)
        self._marks = set(self._board.marks if self._board else "")
        self._names: Sequence[str] = self._board.names if self._board else []
        self._columns: Columns | None = None
        self._row: Callable[[Position], list[int] | None] = self._code_points
        self.meaning = "the code points of the position's text, and then zeros"
        if self._board:
            self.meaning = "for each of cell_names, the place in piece_names of what is there"
        elif as_written(game).position_text and "," in written and _NUMBERS.fullmatch(written):
            self._row = self._numbers
            self.meaning = "the numbers in the position's text, then zeros"
        elif (columns := Columns(value_of(game, model))).fits:
            self._row = lambda position: columns.row(value_of(game, position))
            self._columns, self._names, self.meaning = columns, columns.names, MEANING

    def piece_names(self) -> list[str]:
        """Of a board: the empty cell's first, and then the first side's."""
        if self._notation:
            return [".", *"".join(self._notation.letters)]
        marks = self._marks | {"."} if self._board else ()
        return sorted(marks, key=lambda mark: (mark != ".", mark != "X", mark != "O", mark))

    def labels(self) -> dict[str, list[str]]:
        notation = self._notation
        labels = {
            "cell_names": self._names,
            "piece_names": (self._columns or self).piece_names(),
            "side_names": self._sides.names if self._sides.are_told else (),
            "hand_names": notation.held if notation else (),
            "counter_names": notation.counters if notation else (),
        }
        return {name: list(texts) for name, texts in labels.items() if texts}

    def of(self, positions: Sequence[Position]) -> dict[str, Array]:
        if self._notation:
            seen = [arrangement_of(self._game, position) for position in positions]
            sides = [one.side if self._sides.is_declared else None for one in seen]
            rest = {"hands": [x.hands for x in seen], "counters": [x.counters for x in seen]}
            arrays = {name: _padded(rows) for name, rows in rest.items() if rows[0]}
            arrays["cells"] = _code_points_of([one.marks for one in seen])
            if self._board and self._board.rest:
                boards = [*map(self._board_like_the_first, positions)]
                arrays["rest"] = _padded([[*map(ord, one.rest)] for one in boards])
            if self._sides.is_declared:
                return arrays | {"side": _sides(sides)}
        elif self._board:
            boards = [*map(self._board_like_the_first, positions)]
            arrays = {"cells": _code_points_of([one.marks for one in boards])}
            self._marks.update(map(chr, np.unique(arrays["cells"]).tolist()))
            if self._board.rest:
                arrays["rest"] = _padded([[*map(ord, one.rest)] for one in boards])
        else:
            arrays = {"cells": _padded([*map(self._row_like_the_first, positions)])}
        return arrays | {"side": _sides([*map(self._sides.of, positions)])}

    def _board_like_the_first(self, position: Position) -> Board:
        board, first = board_of(self._game, position), self._board
        if not board or not first or board.names != first.names or (board.rest and not first.rest):
            raise self._unlike(position)
        return board

    def _row_like_the_first(self, position: Position) -> list[int]:
        if (row := self._row(position)) is None:
            raise self._unlike(position)
        return row

    def _unlike(self, position: Position) -> StrongsolveError:
        return StrongsolveError(
            f"{quoted(text.position_text(self._game, position))} has not the shape of the start: "
            "give the game a `picture=`, which says what its cells are"
        )

    def _code_points(self, position: Position) -> list[int]:
        return [*map(ord, text.position_text(self._game, position))]

    def _numbers(self, position: Position) -> list[int] | None:
        if not _NUMBERS.fullmatch(written := text.position_text(self._game, position)):
            return [] if not written.strip("-") else None
        return [int(word.strip(".") or 0) for word in re.split("[,/]", written)]


class MoveNames:
    """Numbers the moves' names as they are met."""

    def __init__(self, game: Game) -> None:
        self._game, self.numbers = game, dict[str, int]()
        written = as_written(game)
        is_own = written.setup or not isinstance(game, View)
        self._by_move: dict[Move, int] | None = None
        if is_own and _ignores_position(written.move_text):
            self._by_move = {}

    def of(self, positions: Sequence[Position], counts: Array) -> Array:
        """The number of each move, in the game's order."""
        game, found = self._game, list[int]()
        for position, count in zip(positions, counts.tolist(), strict=True):
            own = [self._number(position, move) for move in game.moves(position)] if count else []
            if len(own) != count:
                shown = quoted(text.position_text(game, position))
                raise GameError(f"`moves` does not always give the same moves for {shown}")
            found += own
        return np.array(found, np.int32)

    def _number(self, position: Position, move: Move) -> int:
        known = self._by_move if type(move) in (int, tuple) else None
        try:
            if known is not None and move in known:
                return known[move]
        except TypeError:  # a tuple that holds a list
            known = None
        name = text.move_text(self._game, position, move)
        number = self.numbers.setdefault(name, len(self.numbers))
        if known is not None:
            known[move] = number
        return number


def _ignores_position(move_text: Callable[..., str] | None) -> bool:
    code = getattr(move_text, "__code__", None)
    if code is None or not code.co_argcount or hasattr(move_text, "__self__"):
        return move_text is None
    first = code.co_varnames[0]
    used = (one.argval for one in dis.get_instructions(code) if one.opcode not in dis.hasconst)
    names = {name for one in used for name in (one if isinstance(one, tuple) else (one,))}
    return not names & {first, "locals", "vars"}


def _sides(sides: Sequence[int | None]) -> Array:
    return np.array([-1 if side is None else side for side in sides], np.int8)


def _code_points_of(boards: list[str]) -> Array:
    points = np.frombuffer("".join(boards).encode("utf-32-le"), "<u4").reshape(len(boards), -1)
    return points.astype(np.min_scalar_type(points.max()))


def _padded(rows: Sequence[Sequence[int]]) -> Array:
    """In the narrowest type that holds them."""
    width = max(map(len, rows))
    numbers = np.array([[*row, *[0] * (width - len(row))] for row in rows], np.int64)
    least, most = int(numbers.min(initial=0)), int(numbers.max(initial=0))
    return numbers.astype(np.min_scalar_type(min(least, -most - 1)))
