"""The table for a job whose dense table would not fit.

Only members have places, so images, illegal slots and positions out of reach take two bits each,
and whole pages of them take nothing. Segments are in memory one by one: a tier with no move inside
it is worked through in parts, and a child's segment that had to go is read again when it is missed.
"""

import threading
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from strongsolve import system
from strongsolve.db import layout
from strongsolve.db.layout import Segment, segment_at
from strongsolve.kit.sizes import size_text
from strongsolve.solver.compiler.machine import Array
from strongsolve.solver.compiler.stops import NotLoaded, Short
from strongsolve.solver.table.access import UNPACKED
from strongsolve.solver.table.budget import Budget, NoRoom
from strongsolve.solver.table.pages import Source, words_not_zero
from strongsolve.solver.table.store import Store
from strongsolve.solver.table.tiers import Part

MEMBER_BYTES = 1 / 4  # for each slot on a page that has a member
PAGE_SLOTS = int(system.PAGE_BYTES / MEMBER_BYTES)
MOST_READS = 12  # of one segment in one pass; more, and the pass would hardly move
SEGMENTS_PER_THREAD = 8  # in a part


def part_slots(budget: Budget) -> int:
    """The size of a part. Two are in memory at once, since one is being saved."""
    return min(budget.room // 16, SEGMENTS_PER_THREAD * budget.threads * layout.SEGMENT_SLOTS)


class CompactStore(Store):
    compact = True

    def __init__(self, *given: Any) -> None:
        super().__init__(*given)
        self._lock = threading.Lock()
        self._page_bytes: dict[Segment, int] = {}  # of `members`, for each segment in memory
        self._totals, self._page_total = Counter[int](), 0

    def parts(self, part: Part) -> list[Part]:
        return self.tiers.cut(part, part_slots(self.budget))

    def add_members(self, words: Source) -> None:
        def add(segment: Segment) -> None:
            self._enrol(segment, words(segment))

        self._in_batches(self.part.segments(), lambda batch: self.pool.run(add, batch))

    def load(self, records: Source) -> None:
        self._in_batches(self.part.segments(), partial(self._fill, source=records, members=False))

    def release(self, tier: int) -> None:
        segments = list(self._held.get(tier, ()))
        super().release(tier)
        self._page_total -= sum(map(self._page_bytes.pop, segments))
        del self._totals[tier]

    def make_room(self, size: int) -> int:
        """The order is: other tiers, finished parts of this tier, and then its children."""
        if (spare := self._spare()) >= size:
            return spare
        kept = {one for part in (self.part, *self._saving) for one in part.segments()}
        for tier in self._held.keys() - set(self._in_use()):
            if self._spare() < size:
                self.release(tier)
        for tier in self._in_use()[::-1] if self._spare() < size else ():
            for segment in [one for one in self._held[tier] if one not in kept]:
                if self._spare() < size:
                    self._drop(segment)
            if self._saving and self._spare() < size:
                self.wait_for_saves()
                return self.make_room(size)
        self._refresh()
        return self._spare()

    def supplier(self) -> Callable[[Short], None]:
        reads, widen = Counter[Segment](), super().supplier()

        def supply(short: Short) -> None:
            if not isinstance(short, NotLoaded):
                return widen(short)
            missed = segment_at(self.tiers.bounds, *short.args)
            reads[missed] += 1
            if reads[missed] > MOST_READS:
                raise NoRoom(
                    f"the moves of tier {self.part.tier} lead all over its children, which do not "
                    f"fit the budget of {size_text(self.budget.limit)} (see --memory)"
                )
            self._in_batches([missed], partial(self._fill, source=self.finished, members=False))

        return supply

    def _load_children(self) -> None:
        """As many as fit beside a flat tier's parts. A looping one will push out what it must."""
        tier, spared = self.part.tier, 0
        if not self.tiers.has_inner_moves(tier):
            spared = self._most_bytes(min(2 * self.part.size, self.tiers.size([tier])), tier)
        for tier in self.tiers.children(self.part.tier):
            lacking = self._lacking(tier)
            slots = sum(one.last - one.first for one in lacking)
            if self._spare() < spared + self._most_bytes(slots, tier):
                self.keep_only(self._in_use())
            while lacking and (batch := self._batch(lacking, self._spare() - spared)):
                self._fill(batch, self.finished, members=False)
                del lacking[: len(batch)]
        self._refresh()

    def _in_batches(self, segments: list[Segment], read: Callable[[list[Segment]], Any]) -> None:
        while segments:
            tier, first, last = segments[0]
            self._require(self._most_bytes(last - first, tier))
            read(batch := self._batch(segments, self._spare()))
            segments = segments[len(batch) :]
        self._refresh()

    def _batch(self, segments: list[Segment], room: int) -> list[Segment]:
        """Those that are sure to fit. What a segment takes is known only once it is read."""
        tier, first, last = segments[0]
        count = max(room, 0) // self._most_bytes(last - first, tier)
        return segments[: min(count, SEGMENTS_PER_THREAD * self.budget.threads)]

    def _most_bytes(self, slots: int, tier: int) -> int:
        return int(slots * (self._width(tier) + MEMBER_BYTES))

    def _refresh(self) -> None:
        super()._refresh()
        lacking = (one for tier in self._in_use()[:-1] for one in self._lacking(tier))
        ends = [0, *(end for one in lacking for end in (one.first, one.last))]
        self.table = self.table._replace(unloaded=np.array(ends, np.int64))

    def _lacking(self, tier: int) -> list[Segment]:
        is_whole = len(self._held[tier]) * layout.SEGMENT_SLOTS >= self.tiers.size([tier])
        return [] if is_whole else super()._lacking(tier)

    def _placed(self, segment: Segment, records: Array | None) -> Array | None:
        if segment not in self._held[segment.tier]:
            self._enrol(segment, None if records is None else words_not_zero(segment, records))
        return records

    def _enrol(self, segment: Segment, words: Array | None) -> None:
        """Give places to a segment's members."""
        words = np.zeros(0, np.uint32) if words is None else words
        found = np.flatnonzero(words)
        bits, found = words[found].astype(np.int64), found + (segment.first >> 5)
        start, end = _packed_span(segment)
        inner = (found >= start >> 5) & (found < end >> 5)
        packed, counts = found[inner], np.bitwise_count(bits[inner]).astype(np.int64)
        skipped = 32 * packed - start - (counts.cumsum() - counts)
        self.members.array[packed] = skipped << 32 | bits[inner]
        pages = np.count_nonzero(np.diff(32 * found // PAGE_SLOTS, prepend=-1))
        with self._lock:
            self.members.array[found[~inner]] |= UNPACKED | bits[~inner]
            self._forget(segment)
            self._held[segment.tier][segment] = places = int(counts.sum())
            most = int((segment.last - segment.first) * MEMBER_BYTES)
            written = min((int(pages) + bool(pages)) * system.PAGE_BYTES, most)
            self._page_bytes[segment] = written if system.READING_IS_FREE else most
            self._totals[segment.tier] += places
            self._page_total += self._page_bytes[segment]

    def _drop(self, segment: Segment) -> None:
        self._clear(segment.first, segment.last)
        self._forget(segment)

    def _forget(self, segment: Segment) -> None:
        self._totals[segment.tier] -= self._held[segment.tier].pop(segment, 0)
        self._page_total -= self._page_bytes.pop(segment, 0)

    def _clear(self, first: int, last: int) -> None:
        super()._clear(first, last)
        self.members.release(first, last)

    def _forget_members(self, part: Part) -> None:
        """They are what finds the records."""

    def _places(self, tier: int) -> int:
        return self._totals[tier]

    def _spans(self, tier: int) -> Iterator[tuple[int, int]]:
        for segment, places in self._held[tier].items():
            start, end = _packed_span(segment)
            yield from ((segment.first, start + places), (end, segment.last))

    def _member_bytes(self) -> int:
        return self._page_total


def _packed_span(segment: Segment) -> tuple[int, int]:
    """The slots of the words that a segment shares with no other."""
    start = min(segment.first + 31 & -32, segment.last)
    return start, max(segment.last & -32, start)
