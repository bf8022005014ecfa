"""Further sums over the positions that `stats` counts: by a question's answer, and of mistakes."""

import threading
from collections.abc import Hashable
from typing import Any, NamedTuple, Protocol

import numpy as np

from strongsolve.analysis.asking import Asker
from strongsolve.analysis.choices import Rules
from strongsolve.analysis.move_graph import MoveGraph
from strongsolve.analysis.record_cache import RecordCache
from strongsolve.analysis.slot_memo import SlotMemo
from strongsolve.db import records
from strongsolve.db.questions import Question
from strongsolve.db.stats import VALUES
from strongsolve.kit.commentary import commentary_of
from strongsolve.solver.compiler.machine import Array
from strongsolve.solver.workspace import Workspace

_BYTES_A_GROUP = 800  # with its row in a table


class Visits(NamedTuple):
    """Positions, each of which stands for `weights` of those that are counted."""

    hashes: Array
    held: Array
    weights: Array
    plies: Array


class Tally(Protocol):
    is_symmetric: bool  # whether one position may stand for its images on the board

    def begin(self, space: Workspace, moves: MoveGraph | RecordCache, remembers: bool) -> None:
        """Forget any earlier attempt. If it `remembers`, it may keep a `SlotMemo`.

        `moves` is the graph that is walked, or else has the records for asking the rules.
        """

    def add(self, visits: Visits) -> None:
        """Any thread may call this."""


class Groups:
    """The values of the positions that give each answer."""

    def __init__(self, space: Workspace, question: Question) -> None:
        self.asker, self._space = Asker(space, question, is_test=False), space
        self.is_symmetric, self._text = self.asker.is_symmetric, question.text
        self._counts: dict[Hashable, list[int]] = {}
        self._lock = threading.Lock()

    def begin(self, *_: object) -> None:
        self._counts = {}

    def add(self, visits: Visits) -> None:
        answers, places = self.asker.answers(visits.hashes, visits.held)
        numbers = {answer: n for n, answer in enumerate(dict.fromkeys(answers))}
        rows = np.array([numbers[answer] for answer in answers])[places]
        columns = records.decode_many(self._space.reader.header.kind, visits.held)[0] - 1
        with self._lock:
            for answer, row in zip(
                numbers, sums(rows, columns, visits.weights).tolist(), strict=True
            ):
                before = self._counts.get(answer, [0] * len(VALUES))
                self._counts[answer] = [a + b for a, b in zip(before, row, strict=True)]
            count = len(self._counts)
        self._space.budget.require(_BYTES_A_GROUP * count, f"{count:,} groups by {self._text}")

    def rows(self) -> list[dict[str, Any]]:
        return [
            {"key": key, **dict(zip(VALUES, self._counts[key], strict=True))}
            for key in sorted(self._counts, key=_order)
        ]


class Mistakes:
    """For each ply: the moves, and those that lower the value for the player who makes them."""

    is_symmetric = True

    def __init__(self) -> None:
        self._lock = threading.Lock()

    def begin(self, space: Workspace, moves: MoveGraph | RecordCache, remembers: bool) -> None:
        self._counted = SlotMemo(space, 2, self._count) if remembers else self._count
        self._source = moves if isinstance(moves, MoveGraph) else Rules(space, moves)
        self._sums, self._plies = np.zeros((0, 2), np.int64), 0
        self._ties_are_draws = commentary_of(space.job.loaded.game).ties_are_draws

    def add(self, visits: Visits) -> None:
        counts, plies = self._counted(visits.hashes), visits.plies
        with self._lock:
            self._plies = max(self._plies, int(plies[counts[0] > 0].max(initial=-1)) + 1)
            if (last := int(plies[-1])) >= len(self._sums):
                self._sums = np.pad(self._sums, ((0, 2 * last + 1 - len(self._sums)), (0, 0)))
            for column, numbers in enumerate(counts):
                np.add.at(self._sums[:, column], plies, numbers * visits.weights)

    def _count(self, hashes: Array) -> Array:
        source, counts = self._source, np.empty((2, len(hashes)), np.int64)
        positions = source.places(hashes) if isinstance(source, MoveGraph) else hashes
        for rows, moves in source.choices(positions):
            counts[:, rows] = moves.counts, moves.count(~moves.keeping(self._ties_are_draws))
        return counts

    def by_ply(self) -> Array:
        return self._sums[: self._plies]


def sums(rows: Array, columns: Array, weights: Array) -> Array:
    """A table with a column for each value."""
    cells, size = rows * len(VALUES) + columns, (int(rows.max()) + 1) * len(VALUES)
    return np.bincount(cells, weights, size).astype(np.int64).reshape(-1, len(VALUES))


def _order(key: Any) -> tuple[int, Any]:
    """Numbers, then text, then tuples, then None."""
    if isinstance(key, tuple):
        return 2, tuple(map(_order, key))
    return (3, 0) if key is None else (int(isinstance(key, str)), key)
