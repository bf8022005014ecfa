"""Where the author's positions keep their cells, hands, counters and side."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any

from strongsolve.kit.boards.cells import Cells
from strongsolve.kit.boards.pieces import Pieces, Sector
from strongsolve.kit.errors import SpecError, quoted, suggest
from strongsolve.kit.game import Position

CELLS, SETS, HANDS, SIDE = WORDS = "cells", "sets", "hands", "side"


class Misfit(Exception):
    """A value is not laid out as was declared. The message says how."""


@dataclass(frozen=True)
class Layout:
    """A position is tuples inside tuples, and its *leaves* are all else that it holds, in order."""

    places: dict[str, range]  # of the leaves, for each word
    model: Position  # any position, for its shape
    values: tuple[Any, ...]  # of an empty cell, and then of each kind
    turns: tuple[Any, ...]  # of the side
    relative: bool  # whether the first side's pieces and hands stand for the mover's
    pieces: Pieces

    @property
    def is_blind(self) -> bool:
        """Whether nothing in a position tells the colours apart."""
        return self.relative and SIDE not in self.places

    def shown(self, sector: Sector) -> tuple[int, ...]:
        """The numbers by which a position tells its sector."""
        seen = self.pieces.exchanged(sector) if self.relative and sector.side else sector
        return (*seen.counts, *seen.hands, *seen.counters, *[sector.side] * (SIDE in self.places))

    def sector_of(self, position: Position) -> Sector:
        """The first side is to move, unless the position says otherwise."""
        if _shape(position) != _shape(self.model):
            raise Misfit("it is not shaped like the other positions")
        held = [*leaves(position)]
        parts = {word: [held[n] for n in places] for word, places in self.places.items()}
        counters = [parts[name][0] for name in self.pieces.counters]
        for number in (*parts.get(HANDS, ()), *counters):
            if not isinstance(number, Integral):
                raise Misfit(f"a hand or a counter holds {number!r}, which is no integer")
        (turn,) = parts.get(SIDE, self.turns[:1])
        if turn not in self.turns:
            raise Misfit(f"its side is {turn!r}, which is not among `turns={self.turns!r}`")
        counts = (
            self._count_cells(parts[CELLS]) if CELLS in parts else self._count_sets(parts[SETS])
        )
        hands, side = tuple(map(int, parts.get(HANDS, ()))), self.turns.index(turn)
        if self.relative and side:
            counts, hands = self.pieces.swapped(counts), self.pieces.swapped(hands)
        return Sector(counts, hands, tuple(map(int, counters)), side)

    def _count_cells(self, cells: list[Any]) -> tuple[int, ...]:
        for cell in cells:
            if cell not in self.values:
                raise Misfit(f"a cell holds {cell!r}, which is not among `values={self.values!r}`")
        return tuple(map(cells.count, self.values[1:]))

    def _count_sets(self, sets: list[Any]) -> tuple[int, ...]:
        if not all(isinstance(one, Cells) for one in sets):
            raise Misfit("each of its sets must be `Cells`")
        cells = [cell for one in sets for cell in one]
        if len(set(cells)) < len(cells) or max(cells, default=0) >= self.pieces.cells:
            raise Misfit("two pieces are on one cell, or one is off the board")
        return tuple(map(len, sets))


def layout_of(
    words: Sequence[str],
    pieces: Pieces,
    start: Position | None,
    values: Sequence[Any] | None,
    turns: Sequence[Any] | None,
    relative: bool,
) -> Layout:
    """The start shows how the leaves are nested, and what `values` and `turns` leave unsaid."""
    places, letters = _places(words, pieces), "".join(pieces.letters)
    length = sum(map(len, places.values()))
    held = [0] * length if start is None else [*leaves(start)]
    if start is not None and (not isinstance(start, tuple) or len(held) != length):
        parts = ", ".join(f"{len(some)} for {word!r}" for word, some in places.items())
        raise SpecError(
            f"`layout={' '.join(words)!r}` is for tuples of {length} items ({parts}), "
            f"and the start is {quoted(start)}"
        )
    if values is None:
        texts = {held[n] for n in places.get(CELLS, ()) if isinstance(held[n], str)}
        empty = min(texts - set(letters), default=".")
        values = (empty, *letters) if texts else range(len(letters) + 1)
    if len(values) != len(letters) + 1 or len(set(values)) < len(values):
        raise SpecError(
            f"`values` needs {len(letters) + 1} different values, an empty cell's first"
        )
    if turns is None:
        firsts = [pieces.kinds_of(side).start for side in range(pieces.sides)]
        own = [tuple(values[1 + n] for n in firsts)] * (CELLS in places and not relative)
        usual = [*own, (0, 1), tuple(letters[n] for n in firsts), (1, 2), (1, -1)]
        turn = held[places[SIDE][0]] if SIDE in places and start is not None else usual[0][0]
        found = (pair for n in (0, -1) for pair in usual if pair[n] == turn)
        turns = (turn, not turn) if isinstance(turn, bool) else next(found, usual[0])
    if SIDE in places and (len(turns) != 2 or turns[0] == turns[1]):
        raise SpecError("`turns` needs two different values: the first side's, then the second's")
    model = tuple(held) if start is None else start
    return Layout(places, model, tuple(values), tuple(turns), relative, pieces)


def leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, tuple):
        for item in value:
            yield from leaves(item)
    else:
        yield value


def _shape(value: Any) -> Any:
    return [*map(_shape, value)] if isinstance(value, tuple) else None


def _places(words: Sequence[str], pieces: Pieces) -> dict[str, range]:
    lengths = {
        CELLS: pieces.cells,
        SETS: len(pieces.most),
        HANDS: pieces.kinds_of(2).start,
        SIDE: 1,
    }
    if clashing := lengths.keys() & pieces.counters.keys():
        raise SpecError(f"a counter cannot be called {min(clashing)!r}")
    lengths |= dict.fromkeys(pieces.counters, 1)
    places, first = {}, 0
    for word in words:
        if word not in lengths:
            raise SpecError(
                f"`layout` has the unknown word {quoted(word)}. {suggest(word, lengths)}"
            )
        if word in places:
            raise SpecError(f"`layout` has {quoted(word)} twice")
        places[word], first = range(first, first + lengths[word]), first + lengths[word]
    if (CELLS in places) == (SETS in places):
        raise SpecError("`layout` needs either 'cells' or 'sets'")
    if missing := pieces.counters.keys() - places.keys():
        raise SpecError(f"`layout` must say where the counter {quoted(min(missing))} is")
    if SIDE in places and pieces.sides == 1:
        raise SpecError("a puzzle has no 'side' in its `layout`")
    return places
