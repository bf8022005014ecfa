"""Rectangular boards of two colours as bitboards: cells, lines, symmetries and text.

6 7 8     a3 b3 c3     Cell `row * width + column` is that bit of a bitboard.
3 4 5     a2 b2 c2     A `Board` is (the mover's stones, the other side's, side),
0 1 2     a1 b1 c1     where side is 0 when X is to move and 1 when O is.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

import numpy as np

from strongsolve.kit.bits import bit_permutations, popcount
from strongsolve.kit.errors import IllegalPositionError, MalformedPositionError, require_range

Board: TypeAlias = tuple[int, int, int]

_X_BITS = str.maketrans("XO.", "100")
_O_BITS = str.maketrans("XO.", "010")


class Grid:
    """A board of `width` by `height` cells, at most 62 of them."""

    def __init__(self, width: int, height: int) -> None:
        require_range("width", width, 1, 26)
        require_range("height", height, 1, 26)
        require_range("width times height", width * height, 1, 62)
        self.width, self.height, self.cells = width, height, width * height
        self.full = (1 << self.cells) - 1
        self._tidy_text = re.compile("/".join([f"[XO.]{{{width}}}"] * height) + " [XO]")

    def cell_name(self, cell: int) -> str:
        """The name of a cell, as in chess."""
        row, column = divmod(cell, self.width)
        return f"{chr(ord('a') + column)}{row + 1}"

    def row(self, row: int) -> int:
        """The bitboard of a row, counted from the bottom."""
        return (1 << self.width) - 1 << row * self.width

    def column(self, column: int) -> int:
        """The bitboard of a column, counted from the left."""
        return sum(1 << cell for cell in range(column, self.cells, self.width))

    def line_finder(self, length: int) -> Callable[[int], bool]:
        """A function that says whether a bitboard has `length` in a row, column or diagonal."""
        directions = []
        for right, up in ((1, 0), (0, 1), (1, 1), (-1, 1)):
            starts = sum(
                1 << row * self.width + column
                for row in range(self.height - up * (length - 1))
                for column in range(self.width)
                if 0 <= column + right * (length - 1) < self.width
            )
            directions.append((up * self.width + right if starts else 0, starts))
        runs = np.array(directions)

        def has_line(stones: int) -> bool:
            found = 0
            for direction in range(4):
                run = stones & int(runs[direction, 1])
                for distance in range(1, length):
                    run &= stones >> distance * int(runs[direction, 0])
                found |= run
            return found != 0

        return has_line

    def permutations(self) -> list[list[int]]:
        """Where each reflection or turn takes the cells. The left-right mirror comes first."""
        cells = np.arange(self.cells).reshape(self.height, self.width)
        grids = [cells, cells.T] if self.width == self.height else [cells]
        images = [grid[::up, ::right] for grid in grids for up in (1, -1) for right in (1, -1)]
        return [image.ravel().tolist() for image in images[1:]]

    def symmetries(
        self, permutations: Sequence[Sequence[int]] | None = None
    ) -> Callable[[Board], Iterator[Board]]:
        """A game's `symmetries`: by default every reflection and turn of the grid."""
        permutations = permutations or self.permutations()
        permute, count = bit_permutations(permutations), len(permutations)

        def images(board: Board) -> Iterator[Board]:
            own, other, side = board
            for n in range(count):
                yield permute(own, n), permute(other, n), side

        return images

    def text(self, board: Board) -> str:
        """A board as `XX./OO./... X`."""
        own, other, side = board
        x, o = (other, own) if side else (own, other)
        marks = ["X" if x >> at & 1 else "O" if o >> at & 1 else "." for at in range(self.cells)]
        rows = ["".join(marks[at : at + self.width]) for at in range(0, self.cells, self.width)]
        return f"{'/'.join(reversed(rows))} {'XO'[side]}"

    def marks(self, board: Board) -> str:
        """Each cell's mark from the top left, as a `Picture` takes them."""
        return self.text(board)[:-2].replace("/", "")

    def parse(self, text: str) -> Board:
        """Read a board, whose side to move must be given."""
        x, o, side = self.read(text)
        if side is None:
            raise MalformedPositionError("the side to move is missing: end with ' X' or ' O'")
        return (o, x, 1) if side else (x, o, 0)

    def parse_alternating(self, text: str) -> Board:
        """Read a board on which each move adds one stone, so that it implies the side to move."""
        x, o, side = self.read(text)
        due = popcount(x) - popcount(o)
        if due not in (0, 1):
            raise IllegalPositionError(f"{popcount(x)} X and {popcount(o)} O cannot arise in turns")
        if side not in (None, due):
            raise IllegalPositionError(f"with these stones it is {'XO'[due]} to move")
        return (o, x, 1) if due else (x, o, 0)

    def read(self, text: str) -> tuple[int, int, int | None]:
        """X's stones, O's stones, and the side to move if the text gives it."""
        if self._tidy_text.fullmatch(text):
            rows, side = text[:-2].split("/"), text[-1]
        else:
            rows, side = self._untidy(text)
        marks = "".join(reversed(rows))[::-1]
        x, o = int(marks.translate(_X_BITS), 2), int(marks.translate(_O_BITS), 2)
        return x, o, "XO".index(side) if side else None

    def _untidy(self, text: str) -> tuple[list[str], str]:
        marks = re.sub("[-_]", ".", text.upper())
        rows = [row for line in re.split("[/\r\n]", marks) if (row := "".join(line.split()))]
        if stray := re.search("[^XO.]", "".join(rows)):
            raise MalformedPositionError(f"{stray[0]!r} is not X, O or '.'")
        side = ""
        if len(rows) == self.height + 1 and rows[-1] in ("X", "O"):
            side = rows.pop()
        elif re.search(r"\s[XO]\s*$", marks) and len(rows[-1]) == self.width + 1:
            rows[-1], side = rows[-1][:-1], rows[-1][-1]
        if len(rows) != self.height or any(len(row) != self.width for row in rows):
            raise MalformedPositionError(
                f"a board has {self.height} rows of {self.width} cells, "
                f"as in '{self.text((0, 0, 0))}'"
            )
        return rows, side
