"""Owns the table: which tiers are in memory, how wide the records are, and the budget for both."""

from collections import OrderedDict
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from typing import Any, TypeVar

import numpy as np

from strongsolve.db.layout import SEGMENT_SLOTS, Segment
from strongsolve.kit.game import HASH_LIMIT, Game
from strongsolve.solver.compiler.program import Program, general
from strongsolve.solver.kernels import forward, packing
from strongsolve.solver.kernels.machine import WORD, Array
from strongsolve.solver.kernels.table import Table
from strongsolve.solver.pages import Bitmap, Pages
from strongsolve.solver.plan import Budget, Tiers
from strongsolve.solver.pool import Pool

Result = TypeVar("Result")

CODES = 256
CODED_RECORDS = 1 << 16  # only records below this get a code

_STEP = 1 << 18  # slots converted at a time, which bounds NumPy's temporaries


def bare_table(game: Game, stop: Array) -> Table:
    """A table with no records, for kernels that only walk the game."""
    return Table(
        records=np.zeros(0, np.uint8),
        width=1,
        meaning=np.zeros(CODES + 1, np.int64),
        codes=np.zeros(CODED_RECORDS, np.uint32),
        members=np.zeros(0, np.uint32),
        hashes=np.zeros(0, np.int64),
        directory=np.zeros(0, np.uint32),
        most_hash=int(game.size or HASH_LIMIT) - 1,
        first=0,
        last=0,
        stop=stop,
    )


def index_buckets(slots: int) -> int:
    """The size of the hash table for some discovered hashes: at most two thirds full."""
    return 1 << (3 * slots // 2).bit_length()


def _packing_bytes(slots: int, width: int) -> int:
    """What packing wide records takes of each thread, beyond its allowance in the budget."""
    return min(slots, SEGMENT_SLOTS) * max(3 * width - 6, 0)


def _record_pages(slots: int, width: int) -> Pages:
    # Scans read a whole word of slots at a time.
    return Pages((slots + WORD) * width, np.uint8)


class Store:
    """`table` is what kernels take. It is replaced when the tier in hand or the width changes."""

    def __init__(
        self,
        game: Game,
        tiers: Tiers,
        program: Program,
        pool: Pool,
        budget: Budget,
        hashes: Array | None = None,
    ) -> None:
        self.tiers, self.program, self.pool, self.budget = tiers, program, pool, budget
        self.members = Bitmap(tiers.slots)
        self._records = _record_pages(tiers.slots, 1)
        # The tiers in memory, least recently used first, each with its segments that are filled.
        self._resident: OrderedDict[int, set[Segment]] = OrderedDict()
        self._pinned: set[int] = set()
        self._readers: dict[int, list[Future[Any]]] = {}
        self._fixed_bytes = 0
        self.table = bare_table(game, pool.stop)._replace(
            records=self._records.array, members=self.members.array
        )
        if hashes is not None:
            self._index(hashes)

    def focus(self, tier: int) -> None:
        """Make `tier` the one that kernels work on."""
        first, last = self.tiers.span(tier)
        self.table = self.table._replace(first=first, last=last)

    def hold(self, tiers: Iterable[int], purpose: str) -> list[int]:
        """Make room for some tiers, by dropping others. Returns those that need filling."""
        self._pinned = set(tiers)
        missing = [tier for tier in sorted(self._pinned) if tier not in self._resident]
        for tier in self._pinned:
            self._resident.setdefault(tier, set())
            self._resident.move_to_end(tier)
        self.budget.require(self.budget.room - self.make_room(0), purpose)
        return missing

    def make_room(self, size: int, width: int | None = None) -> int:
        """Drop tiers not now held until `size` more bytes fit. Returns the bytes that are spare."""
        while (spare := self._spare(width or self.table.width)) < size:
            tier = next((tier for tier in self._resident if tier not in self._pinned), None)
            if tier is None:
                break
            self.release(tier)
        return spare

    def release(self, tier: int) -> None:
        self.wait_for_readers([tier])
        first, last = self.tiers.span(tier)
        self._records.release(first * self.table.width, last * self.table.width)
        self._resident.pop(tier, None)

    def release_all_but(self, tiers: Iterable[int]) -> None:
        for tier in self._resident.keys() - set(tiers):
            self.release(tier)

    def finish(self, segments: list[Segment], save: Callable[[Segment], None]) -> None:
        """Save solved segments of a tier in the background. They stay as they are until then."""
        tier = segments[0].tier
        self._resident[tier].update(segments)
        self._readers[tier] = [self.pool.background(save, segment) for segment in segments]

    def wait_for_readers(self, tiers: Iterable[int] | None = None) -> None:
        """Wait for the background tasks of some tiers or of all, and drop those tiers' members."""
        for tier in list(self._readers if tiers is None else tiers):
            for future in self._readers.pop(tier, []):
                self.pool.result(future)
            self.members.release(*self.tiers.span(tier))

    def fill(self, tier: int, source: Callable[[Segment], Array | None], members: bool) -> None:
        """Read a held tier's records, as the file has them, into the table.

        Segments that are there already are skipped, unless their `members` are wanted.
        """
        unpack, filled = self.program(packing.unpack), self._resident[tier]
        first, last = self.tiers.span(tier)
        segments = [part for part in self.tiers.segments(tier) if members or part not in filled]

        def read(segment: Segment) -> None:
            records, table = source(segment), self.table._replace(first=first, last=last)
            if records is not None:
                packed, width = records.view(np.uint8), records.itemsize
                self.pool.call(unpack, table, packed, width, segment.first, members)

        self.restarting(lambda: self.pool.run(read, segments))
        filled.update(() if members else segments)

    def packed(self, segment: Segment) -> Array:
        """The members' records, as the file has them."""
        table, length = self.table, segment.last - segment.first
        if not self.members.words(segment.first, segment.last).any():
            return np.zeros(length, "<u1")
        width = max(table.width, 2)
        records = np.zeros(length, f"<u{width}")
        general()(packing.pack)(table, segment.first, segment.last, records.view(np.uint8), width)
        return records.astype(np.min_scalar_type(records.max()), copy=False)

    def raw(self, first: int, last: int) -> Array:
        """Some slots as they are in memory: codes at width 1, else records."""
        return self.table.records.view(f"u{self.table.width}")[first:last]

    def decoded(self, raw: Array) -> Array:
        return self.table.meaning[raw] if self.table.width == 1 else raw.astype(np.int64)

    def restarting(self, attempt: Callable[[], Result]) -> Result:
        """`Pool.restarting` for a pass that writes records, which may have to widen."""
        return self.pool.restarting(attempt, self._widen)

    def _widen(self) -> None:
        width = 2 * self.table.width
        self.wait_for_readers()
        purpose = f"going on with records of {width} bytes"
        self.budget.require(self.budget.room - self.make_room(0, width), purpose)
        wider = _record_pages(self.tiers.slots, width)
        records, old_width = wider.array.view(f"u{width}"), self.table.width

        def copy(span: tuple[int, int]) -> None:
            for first in range(*span, _STEP):
                last = min(first + _STEP, span[1])
                if (raw := self.raw(first, last)).any():
                    records[first:last] = self.decoded(raw)
            self._records.release(span[0] * old_width, span[1] * old_width)

        # A checkpoint now would see a table that is half gone.
        with self.pool.ticking(lambda: None):
            segments = (part for tier in self._resident for part in self.tiers.segments(tier))
            self.pool.run(copy, (part[1:] for part in segments))
        self._records = wider
        self.table = self.table._replace(records=wider.array, width=width)

    def _spare(self, width: int) -> int:
        bitmaps = self.tiers.size(self._readers) + self.table.last - self.table.first
        used = self._fixed_bytes + self.tiers.size(self._resident) * width + bitmaps // 8
        used += self.budget.threads * _packing_bytes(self.tiers.slots, width)
        return self.budget.room - used

    def _index(self, hashes: Array) -> None:
        buckets = index_buckets(len(hashes))
        self._fixed_bytes = hashes.nbytes + 4 * buckets
        self.budget.require(self._fixed_bytes + len(hashes), f"holding {len(hashes):,} positions")
        index, enter = Pages(buckets, np.uint32).array, general()(forward.index_slots)
        self.pool.run(lambda block: enter(index, hashes, *block), self.pool.blocks(0, len(hashes)))
        self.members.array.fill(0xFFFFFFFF)
        self.table = self.table._replace(hashes=hashes, directory=index)
