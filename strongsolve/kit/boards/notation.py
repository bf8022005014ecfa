"""The text of a declared board's positions and moves."""

import re
from typing import NamedTuple

from strongsolve.kit.boards.changes import Change, change_between, change_text, spellings
from strongsolve.kit.boards.diagrams import board_lines
from strongsolve.kit.boards.geometry import Geometry
from strongsolve.kit.errors import MalformedPositionError, quoted

_NUMBER = re.compile(r"[+-]?[0-9]{1,18}")


class Arrangement(NamedTuple):
    """A position as it is seen."""

    marks: str  # a letter or "." for each cell, in true colours
    hands: tuple[int, ...]
    counters: tuple[int, ...]
    side: int | None  # None for a puzzle, or when a text leaves it out


class Notation:
    """`letters` are the first side's, the second's (none in a puzzle), and those of no side."""

    def __init__(
        self, geometry: Geometry, letters: tuple[str, ...], hands: bool, counters: tuple[str, ...]
    ) -> None:
        self.geometry, self.letters, self.counters = geometry, letters, counters
        self.held = letters[0] + letters[1] if hands else ""  # a letter for each hand
        self.sides = (letters[0][0], letters[1][0]) if letters[1] else ()
        self._names = spellings(geometry.names, "".join(letters))
        self._marks = {letter.swapcase(): letter for letter in "".join(letters)}
        self._marks |= dict.fromkeys(".-_", ".") | {letter: letter for letter in "".join(letters)}

    def text(self, arrangement: Arrangement) -> str:
        """The rows from the top, the hands, the counters and the side: `.X./.../... 8,9 O`."""
        marks, hands, counters, side = arrangement
        words = ["/".join(["".join([marks[cell] for cell in row]) for row in self.geometry.rows])]
        words += [",".join(map(str, numbers)) for numbers in (hands, counters) if numbers]
        return " ".join(words if side is None or not self.sides else [*words, self.sides[side]])

    def read(self, text: str) -> Arrangement:
        """What a text says, whether or not the rules allow it."""
        rows, words = self._divided(text)
        marks = ["."] * len(self.geometry.cells)
        for cells, row in zip(self.geometry.rows, rows, strict=True):
            for cell, mark in zip(cells, row, strict=True):
                if mark not in self._marks:
                    choices = ", ".join("".join(self.letters))
                    raise self._malformed(f"{mark!r} is not {choices} or '.'")
                marks[cell] = self._marks[mark]
        if any(len(word) > 1 and set(word) <= set(self._marks) for word in words):
            raise self._malformed(self._shape())
        has_side = self.sides and words and not _NUMBER.fullmatch(words[-1])
        side = self._side(words.pop()) if has_side else None
        held = len(self.held)
        if len(words) != held + len(self.counters) or not all(map(_NUMBER.fullmatch, words)):
            raise self._malformed(self._after_the_board())
        numbers = tuple(map(int, words))
        return Arrangement("".join(marks), numbers[:held], numbers[held:], side)

    def change(self, before: Arrangement, after: Arrangement) -> Change:
        """The steps, drops and captures of a move."""
        own = self.letters[before.side or 0]
        return change_between(self.geometry, before.marks, after.marks, own)

    def move_text(self, before: Arrangement, after: Arrangement, mover: int) -> str:
        """Such as `d7` or `d7-a7xb2`. What the cells do not imply follows: `a1-a2:clock=3`."""
        own, hands = self.letters[mover], dict(zip(self.held, before.hands, strict=True))
        change = change_between(self.geometry, before.marks, after.marks, own)
        usual = "".join(letter for letter in own if hands.get(letter)) or own
        words = [change_text(change, before.marks, after.marks, self._names, usual)]
        dropped = [after.marks[cell] for cell in change.drops]
        for (letter, had), has in zip(hands.items(), after.hands, strict=True):
            if has != max(had - dropped.count(letter), 0):
                words.append(f"{letter}{has - had:+}")
        for name, was, now in zip(self.counters, before.counters, after.counters, strict=True):
            if was != now:
                words.append(f"{'_'.join(name.split())}={now}")
        return ":".join([*words, "again"] if self.sides and after.side == mover else words)

    def notes(self, arrangement: Arrangement) -> list[str]:
        """The hands and the counters, in words."""
        hands = ", ".join(f"{n} {x}" for x, n in zip(self.held, arrangement.hands, strict=True))
        counters = [f"{x}: {n}" for x, n in zip(self.counters, arrangement.counters, strict=True)]
        return [f"in hand: {hands}", *counters] if hands else counters

    def diagram(self, arrangement: Arrangement) -> str:
        """The picture for a terminal."""
        return "\n".join(board_lines(self.geometry, arrangement.marks) + self.notes(arrangement))

    def _divided(self, text: str) -> tuple[list[str], list[str]]:
        """The rows, and the words after them. A row may have spaces, so its length ends it."""
        widths = [len(row) for row in self.geometry.rows]
        lines = [line for line in re.split("[/\r\n]", text) if line.strip()]
        rest = " ".join(lines[len(widths) :])
        if len(lines) >= len(widths):
            last = re.fullmatch(rf"((?:\s*\S){{{widths[-1]}}})(\s.*)?", lines[len(widths) - 1])
            rows = ["".join(line.split()) for line in lines[: len(widths) - 1]]
            if last and list(map(len, rows)) == widths[:-1]:
                rest = f"{last[2] or ''} {rest}"
                return [*rows, "".join(last[1].split())], rest.replace(",", " ").split()
        raise self._malformed(self._shape())

    def _side(self, word: str) -> int:
        for side in (0, 1):
            if self._marks.get(word, " ") in self.letters[side]:
                return side
        raise self._malformed(f"the side to move is {' or '.join(self.sides)}, not {quoted(word)}")

    def _shape(self) -> str:
        widths = [str(len(row)) for row in self.geometry.rows]
        cells = widths[0] if len(set(widths)) == 1 else ", ".join(widths)
        return f"a board has {len(widths)} row{'s' * (len(widths) > 1)} of {cells} cells"

    def _after_the_board(self) -> str:
        parts = [f"the number of {' and '.join(self.held)} in hand"] * bool(self.held)
        parts += [*self.counters, *["the side to move"] * bool(self.sides)]
        return f"after the board comes {', then '.join(parts) or 'nothing'}"

    def _malformed(self, cause: str) -> MalformedPositionError:
        hands, counters = (0,) * len(self.held), (0,) * len(self.counters)
        example = self.text(Arrangement("." * len(self.geometry.cells), hands, counters, 0))
        return MalformedPositionError(f"{cause}, as in '{example}'")
