"""Proves a finished file: each record from its children's, and that play reaches them all."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from strongsolve.db.layout import Segment
from strongsolve.db.reader import Reader
from strongsolve.solver.compiler.machine import Array
from strongsolve.solver.passes import prove_kernels
from strongsolve.solver.passes.discovery import discover
from strongsolve.solver.passes.reach import Reach
from strongsolve.solver.run.job import Job
from strongsolve.solver.run.members import Members
from strongsolve.solver.run.pool import Pool
from strongsolve.solver.run.session import Session
from strongsolve.solver.table.pages import Bitmap, Source, words_not_zero
from strongsolve.solver.table.store import Store
from strongsolve.solver.table.tiers import Part

MOST_NAMED = 10


class Proof(NamedTuple):
    checked: int
    errors: int
    named: list[tuple[int, int, int]]  # some hashes, with the record stored and the one due

    def plus(self, other: "Proof") -> "Proof":
        named = list(dict.fromkeys(self.named + other.named))[:MOST_NAMED]
        return Proof(self.checked + other.checked, self.errors + other.errors, named)


def prove_records(job: Job, pool: Pool, report: Callable[[float], None], store: Store) -> Proof:
    """Of a store whose tiers are all finished. `report` is told the share done."""
    kernels = [prove_kernels.check_records, prove_kernels.check_presence][
        : 1 + job.every_legal_slot
    ]
    tiers, total, done = store.tiers, Proof(0, 0, []), 0

    def check(block: tuple[int, int]) -> Proof:
        found, wrong = Proof(0, 0, []), np.zeros((MOST_NAMED, 3), np.int64)
        for kernel in kernels:
            checked, errors = pool.call(store.program(kernel), store.table, *block, wrong)
            found = found.plus(Proof(checked, errors, [*map(tuple, wrong[:errors].tolist())]))
        return found

    def finished(block: tuple[int, int], found: Proof) -> None:
        nonlocal total, done
        total, done = total.plus(found), done + block[1] - block[0]
        report(done / tiers.slots)

    for part in (part for tier in tiers.order for part in store.parts(tiers.whole(tier))):
        store.open(part)
        store.load(store.finished)
        pool.sweep(check, pool.blocks(part.first, part.last), finished, store.supplier())
    return total


def find_unreached(session: Session, reader: Reader) -> tuple[int, list[int]]:
    """How many stored positions play cannot reach, and some. The file must lack no child."""
    if session.job.every_legal_slot:
        return 0, []
    if session.job.marked:
        members = _Compared(session, reader)
        Reach(session, members, lambda done: session.report("", done)).run()
        return members.count, members.named
    if len(reached := discover(session)) >= reader.header.slots:
        return 0, []
    strays = np.setdiff1d(reader.hashes(), reached, assume_unique=True)
    return len(strays), strays[:MOST_NAMED].tolist()


class _Compared(Members):
    """In place of saving the members that are found, it compares them with a file's."""

    def __init__(self, session: Session, reader: Reader) -> None:
        super().__init__(session)
        self._reader, self.count, self.named = reader, 0, list[int]()

    def save(self, found: Part, whole: Part, bitmap: Bitmap) -> None:
        def strays(segment: Segment) -> tuple[int, Array]:
            held = self._words(segment)
            if held is None or not (held & ~bitmap.words(segment.first, segment.last)).any():
                return 0, np.zeros(0, np.int64)
            stored = self._reader.records(segment) != 0
            slots = np.flatnonzero(stored & ~bitmap.flags(segment.first, segment.last))
            return len(slots), segment.first + slots[:MOST_NAMED]

        for count, slots in self._pool.map(strays, whole.segments()):
            self.count, self.named = self.count + count, [*self.named, *slots.tolist()][:MOST_NAMED]

    def source(self, finders: Iterable[Part]) -> Source:
        return self._words

    def _words(self, segment: Segment) -> Array | None:
        is_empty = not self._reader.stored_chunks(segment)
        return None if is_empty else words_not_zero(segment, self._reader.records(segment))
