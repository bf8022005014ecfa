"""Compares two variants on the positions that they share."""

import numpy as np

from strongsolve.db import records
from strongsolve.db.answers import Answer
from strongsolve.db.difference import Change, Difference
from strongsolve.db.lookup import Lookup
from strongsolve.db.stats import VALUES
from strongsolve.kit.errors import MalformedPositionError, PositionError, StrongsolveError, quoted
from strongsolve.kit.game import Position
from strongsolve.kit.text import position_text
from strongsolve.solver.analysis import listing, listing_kernels
from strongsolve.solver.analysis.find import answer_of
from strongsolve.solver.analysis.listing_kernels import DOUBTFUL, TAKEN
from strongsolve.solver.analysis.workspace import WORTH_COMPILING, Workspace
from strongsolve.solver.finding import Finder
from strongsolve.solver.kernels.machine import Array
from strongsolve.solver.pool import GameFailure
from strongsolve.solver.store import bare_table

EXAMPLES = 3  # of each change

_TRIED = 8  # positions of each batch whose integers must mean the same in both games
_MOST_UNREAD = 50_000  # positions that the second game cannot read, before giving up


def diff(first: Workspace, second: Workspace, unique: bool) -> Difference:
    first.budget.require(first.index_bytes + second.index_bytes, "holding both games' hashes")
    matcher, size, retimed = _Matcher(first, second), len(VALUES), 0
    counts = np.zeros(size * size, np.int64)
    examples: list[list[tuple[Answer, Answer]]] = [[] for _ in counts]
    for batch in listing.with_images(first, listing.canonical(first, "comparing"), unique):
        theirs = matcher.records(batch.hashes)
        batch, theirs = batch.only(theirs != records.ABSENT), theirs[theirs != records.ABSENT]
        before, lengths = _worth(first, second, batch.held)
        after, other_lengths = _worth(second, first, theirs)
        cells = (before - 1) * size + after - 1
        counts += np.bincount(cells, minlength=len(counts))
        retimed += int(((before == after) & (lengths != other_lengths)).sum())
        fresh = (before != after) & (np.diff(batch.slots, prepend=-1) != 0)
        for cell in np.flatnonzero(np.bincount(cells[fresh])):
            for n in np.flatnonzero(fresh & (cells == cell))[: EXAMPLES - len(examples[cell])]:
                answer = answer_of(first, int(batch.hashes[n]), int(batch.held[n]))
                examples[cell].append((answer, matcher.answer(answer.position)))
    matcher.require_one_notation()
    changes = [
        Change(VALUES[cell // size], VALUES[cell % size], count, examples[cell])
        for cell, count in enumerate(counts.tolist())
        if count
    ]
    ours, other = first.reader.header, second.reader.header
    return Difference(
        first=ours.game,
        second=other.game,
        unique=unique,
        first_positions=ours.unique_positions if unique else ours.positions,
        second_positions=other.unique_positions if unique else other.positions,
        shared=int(counts.sum()),
        changed=sum(change.positions for change in changes if change.first != change.second),
        retimed=retimed,
        changes=changes,
    )


def _worth(space: Workspace, other: Workspace, held: Array) -> tuple[Array, Array]:
    """Values, and the remoteness, or the margin in a unit that both games share."""
    header = space.reader.header
    values, remoteness = records.decode_many(header.kind, held)
    scale = 10 ** max(other.reader.header.decimals - header.decimals, 0)
    return values, records.margin_of(held) * scale if header.kind == "scoring" else remoteness


class _Matcher:
    """Finds the first game's positions in the second database.

    It is their text that makes two positions the same. Where the games also give a text the same
    integers, as variants usually do, a kernel does without it.
    """

    def __init__(self, first: Workspace, second: Workspace) -> None:
        self._first, self._second = first, second
        self._unhasher, self._lookup = listing.Unhasher(first), Lookup(second.reader, second.game)
        room = first.budget.room - first.index_bytes - second.index_bytes
        self._finder = Finder(second.reader, lambda: second.hashes, room)
        self._same_width = self._unhasher.width == listing.Unhasher(second).width
        self._table = bare_table(second.game, second.pool.stop)
        self._read, self._unread, self._unread_text = False, 0, ""

    def answer(self, text: str) -> Answer:
        return self._lookup.answer(self._lookup.position(text))

    def records(self, hashes: Array) -> Array:
        rows, held = self._unhasher.rows(hashes), np.zeros(len(hashes), np.int64)
        keys = np.full(len(rows), DOUBTFUL)
        if self._first.work >= WORTH_COMPILING and self._same_width:
            tried = rows[:: max(len(rows) // _TRIED, 1)]
            if all(map(self._written_alike, self._unhasher.positions(tried))):
                self._fill_keys(rows, keys)
                held, self._read = self._finder.records(keys), True
        doubtful = np.flatnonzero(keys == DOUBTFUL)
        held[doubtful] = [*map(self._by_text, self._unhasher.positions(rows[doubtful]))]
        if self._unread > _MOST_UNREAD:
            self.require_one_notation()
        return held

    def require_one_notation(self) -> None:
        if not self._read:
            raise StrongsolveError(
                f"the games share no position: {self._second.reader.header.game} has none "
                f"written like {quoted(self._unread_text)}"
            )

    def _written_alike(self, position: Position) -> bool:
        try:
            theirs = position_text(self._second.game, position)
        except (ValueError, LookupError, ArithmeticError, TypeError):
            return False
        return theirs == position_text(self._first.game, position)

    def _fill_keys(self, rows: Array, keys: Array) -> None:
        kernel, cursor = self._second.program(listing_kernels.find_rows), np.zeros(2, np.int64)
        while cursor[TAKEN] < len(rows):
            try:
                self._second.pool.call(kernel, self._table, rows, cursor, keys)
            except GameFailure:
                cursor[TAKEN] += 1  # The row is left doubtful, and goes by its text.

    def _by_text(self, position: Position) -> int:
        text, record = position_text(self._first.game, position), records.ABSENT
        try:
            record = self._lookup.record(self._lookup.position(text))
        except MalformedPositionError:
            self._unread, self._unread_text = self._unread + 1, text
            return record
        except PositionError:
            pass
        self._read = True
        return record
