"""Owns a table's memory. Passes `open` a part, and then run kernels on `table`.

This class is the dense table, which is the quickest: it holds whole tiers, with a place for every
slot. `CompactStore` offers the same in less memory.
"""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from typing import Any, TypeVar

import numpy as np

from strongsolve.db import layout
from strongsolve.db.layout import Segment
from strongsolve.kit.game import Game
from strongsolve.solver.compiler.machine import WORD, Array
from strongsolve.solver.compiler.program import Program, general
from strongsolve.solver.compiler.stops import Short
from strongsolve.solver.table import packing
from strongsolve.solver.table.access import WIDE, Table
from strongsolve.solver.table.bare import Threads, bare_table, index_bytes
from strongsolve.solver.table.books import CODES, Books
from strongsolve.solver.table.budget import Budget
from strongsolve.solver.table.pages import Bitmap, Pages, Source
from strongsolve.solver.table.tiers import Part, Tiers

Result = TypeVar("Result")

_STEP = 1 << 18  # places converted at a time, which bounds NumPy's temporaries


class Store:
    """`finished` is where the records of solved tiers are. `table` is replaced as things change."""

    compact = False
    usual_weight = 0  # the most positions that a member has been seen to stand for

    def __init__(
        self,
        game: Game,
        tiers: Tiers,
        program: Program,
        pool: Threads,
        budget: Budget,
        finished: Source,
        hashes: Array | None = None,
    ) -> None:
        self.tiers, self.pool, self.budget = tiers, pool, budget
        self.program = program.having(compact=self.compact)
        self.part, self.finished, self._books = Part(-1, 0, 0), finished, Books(tiers)
        word = np.int64 if self.compact else np.uint32
        self.members = Bitmap(tiers.slots, huge=not self.compact, dtype=word)
        self._codes, self._wide = self._new_records(1), Pages(0, np.uint8)
        # The tiers in memory, least recently used first, with the places of each filled segment.
        self._held: dict[int, dict[Segment, int]] = {}
        self._saving: dict[Part, list[Future[Any]]] = {}
        self._fixed_bytes = 0 if hashes is None else index_bytes(len(hashes))
        budget.require(self._fixed_bytes, f"holding {tiers.slots:,} positions")
        self.table = bare_table(game, pool, hashes)._replace(
            members=self.members.array, codes=self._codes.array, meanings=self._books.meanings
        )

    def parts(self, part: Part) -> list[Part]:
        """A part, cut as this table would have it."""
        return [part]

    def open(self, part: Part) -> None:
        """Make a part the one in hand, with the records of its tier's children."""
        if self.part not in self._saving:
            self._forget_members(self.part)
        is_new, self.part = part.tier != self.part.tier, part
        for tier in self._in_use():
            self._books.assign(tier)
            self._held[tier] = self._held.pop(tier, {})
        self._refresh()
        if len(self.table.hashes):
            self.members.words(part.first, part.last).fill(0xFFFFFFFF)
        if is_new or not self.compact:
            self._load_children()

    def add_members(self, words: Source) -> None:
        """Say which slots of the part in hand are members."""
        self.members.merge(self.part.segments(), words, self.pool.run)

    def load(self, records: Source) -> None:
        """Read records into the part in hand, and make their slots members."""
        self._fill(self.part.segments(), records, members=True)

    def finish(self, save: Callable[[Segment], None]) -> None:
        """Save the part in hand in the background. It stays as it is until then."""
        segments, held = self.part.segments(), self._held[self.part.tier]
        held.update((one, one.last - one.first) for one in segments if one not in held)
        self._saving[self.part] = [self.pool.background(save, one) for one in segments]

    def wait_for_saves(self, but_for_latest: int = 0) -> None:
        for part in list(self._saving)[: max(len(self._saving) - but_for_latest, 0)]:
            for future in self._saving.pop(part):
                self.pool.result(future)
            self._forget_members(part)

    def release(self, tier: int) -> None:
        """Drop a tier from memory."""
        if any(part.tier == tier for part in self._saving):
            self.wait_for_saves()
        if self._held.pop(tier, None) is not None:
            self._clear(*self.tiers.span(tier))

    def keep_only(self, tiers: Iterable[int]) -> None:
        for tier in self._held.keys() - set(tiers):
            self.release(tier)

    def make_room(self, size: int) -> int:
        """Drop what is not in use until `size` more bytes fit. Returns the bytes that are spare."""
        while (spare := self._spare()) < size:
            if unused := [tier for tier in self._held if tier not in self._in_use()][:1]:
                self.release(*unused)
            elif self._saving:
                self.wait_for_saves()
            else:
                break
        return spare

    def supplier(self) -> Callable[[Short], None]:
        """What `Pool.restarting` calls, for one pass, when a kernel is short of something."""
        return lambda short: self._widen(self.part.tier)

    def packed(self, segment: Segment, changing: bool = False) -> Array:
        """The members' records, as the file has them. Threads may be `changing` them meanwhile."""
        table, length = self.view(segment.tier), segment.last - segment.first
        if not self.members.words(segment.first, segment.last).any():
            return np.zeros(length, "<u1")
        small = not changing and table.book != WIDE and table.meanings[table.book, :-1].max() < 256
        width = table.width if table.book == WIDE else 1 if small else 2
        records, pack = np.zeros(length, f"<u{width}"), self.general(packing.pack)
        pack(table, segment.first, segment.last, records.view(np.uint8), width)
        return records if small else records.astype(np.min_scalar_type(records.max()), copy=False)

    def general(self, kernel: Callable[..., Result]) -> Callable[..., Result]:
        """A kernel that uses this table but no game."""
        steps = min(self.tiers.slots, layout.SEGMENT_SLOTS) // 4
        return general(steps).having(compact=self.compact)(kernel)

    def view(self, tier: int) -> Table:
        """The table for kernels that use only one tier."""
        (first, last), book = self.tiers.span(tier), self._books.of[tier]
        code_of, books = self._books.code_of[book], self.table.books[:0]
        return self.table._replace(first=first, last=last, book=book, code_of=code_of, books=books)

    def _in_use(self) -> list[int]:
        return [*self.tiers.children(self.part.tier), self.part.tier]

    def _refresh(self) -> None:
        starts, books = self._books.runs(self._held)
        self.table = self.view(self.part.tier)._replace(book_starts=starts, books=books)

    def _require(self, size: int) -> None:
        purpose = f"holding tier {self.part.tier}"
        self.budget.require(self.budget.room - self.make_room(size) + size, purpose)

    def _load_children(self) -> None:
        self._require(0)
        for tier in self.tiers.children(self.part.tier):
            self._fill(self._lacking(tier), self.finished, members=False)

    def _lacking(self, tier: int) -> list[Segment]:
        held = self._held[tier]
        return [segment for segment in self.tiers.segments(tier) if segment not in held]

    def _fill(self, segments: list[Segment], source: Source, members: bool) -> None:
        """Read some segments of one tier."""
        if not segments:
            return
        images = self.program.flags["IMAGES"]
        unpack = self.program(packing.unpack) if images else self.general(packing.unpack)

        def write(tier: int, first: int, records: Array) -> None:
            arguments = records.view(np.uint8), records.itemsize, first, members
            self.pool.compute(unpack, self.view(tier), *arguments)

        def read(segment: Segment) -> None:
            if (records := self._placed(segment, source(segment))) is not None:
                write(segment.tier, segment.first, records)

        def share(segment: Segment) -> None:
            """One segment's images are work enough for all threads."""
            tier, first, last = segment
            if (records := self._placed(segment, source(segment))) is not None:
                blocks = self.pool.blocks(0, last - first)
                self.pool.run(lambda at: write(tier, first + at[0], records[slice(*at)]), blocks)

        def attempt() -> None:
            if images and len(segments) == 1:
                share(*segments)
            else:
                self.pool.run(read, segments)

        self.pool.restarting(attempt, lambda _: self._widen(segments[0].tier))

    def _placed(self, segment: Segment, records: Array | None) -> Array | None:
        """Note that a segment is in memory, before its records are written."""
        self._held[segment.tier][segment] = segment.last - segment.first
        return records

    def _forget_members(self, part: Part) -> None:
        self.members.release(part.first, part.last)

    def _new_records(self, width: int) -> Pages:
        # Scans read a whole word of places at a time.
        return Pages((self.tiers.slots + WORD) * width, np.uint8, huge=not self.compact)

    def _clear(self, first: int, last: int) -> None:
        self._codes.release(first, last)
        if len(self._wide.array):
            self._wide.release(first * self.table.width, last * self.table.width)

    def _width(self, tier: int) -> int:
        return self.table.width if self._books.of[tier] == WIDE else 1

    def _places(self, tier: int) -> int:
        return self.tiers.size([tier])

    def _spans(self, tier: int) -> Iterator[tuple[int, int]]:
        """Where a tier's places are."""
        yield self.tiers.span(tier)

    def _member_bytes(self) -> int:
        return sum(part.size for part in {self.part, *self._saving}) // 8

    def _spare(self) -> int:
        records = sum(self._places(tier) * self._width(tier) for tier in self._held)
        # The budget's allowance for a thread covers packing records of two bytes.
        packing_bytes = min(self.tiers.slots, layout.SEGMENT_SLOTS) * (3 * self.table.width - 6)
        fixed = self._fixed_bytes + self.budget.threads * packing_bytes
        return self.budget.room - fixed - records - self._member_bytes()

    def _widen(self, tier: int) -> None:
        """Give a tier room for more records: a book of its own, or else more bytes for each."""
        self.wait_for_saves()
        books, width = self._books, self.table.width
        if books.may_renew(tier):
            used = np.zeros(CODES, np.bool_)
            for first, last in self._steps(tier):
                used[self._codes.array[first:last]] = True
            recoded = books.renew(tier, np.flatnonzero(used))
            for first, last in self._steps(tier):
                self._codes.array[first:last] = recoded[self._codes.array[first:last]]
        elif books.of[tier] != WIDE:
            self._require(self._places(tier) * (width - 1))
            self._wide = self._wide if len(self._wide.array) else self._new_records(width)
            self._copy(tier, self._codes, 1, width, books.meanings[books.of[tier]])
            books.make_wide(tier)
        else:
            self._require(sum(map(self._places, self._wide_tiers(self._in_use()))) * width)
            self.keep_only(self._in_use())
            old, self._wide = self._wide, self._new_records(2 * width)
            for other in self._wide_tiers(self._held):
                self._copy(other, old, width, 2 * width, None)
            width *= 2
        self.table = self.table._replace(wide=self._wide.array, width=width)
        self._refresh()

    def _wide_tiers(self, tiers: Iterable[int]) -> list[int]:
        return [tier for tier in tiers if self._books.of[tier] == WIDE]

    def _steps(self, tier: int) -> Iterator[tuple[int, int]]:
        for first, last in self._spans(tier):
            yield from ((at, min(at + _STEP, last)) for at in range(first, last, _STEP))

    def _copy(self, tier: int, old: Pages, was: int, width: int, meanings: Array | None) -> None:
        """Move a tier into `wide`, on this thread, so that no checkpoint sees it half moved."""
        source, target = old.array.view(f"u{was}"), self._wide.array.view(f"u{width}")
        for first, last in self._steps(tier):
            if (held := source[first:last]).any():
                target[first:last] = held if meanings is None else meanings[held]
            old.release(first * was, last * was)
        old.release(*(slot * was for slot in self.tiers.span(tier)))
