"""The backward pass: solves the tiers, children first, and saves each as finished pieces."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeAlias

import numpy as np

from strongsolve.db.layout import Segment
from strongsolve.solver.compiler.machine import Array
from strongsolve.solver.passes.retrograde import Retrograde
from strongsolve.solver.run import pieces
from strongsolve.solver.run.members import Members
from strongsolve.solver.run.session import Session
from strongsolve.solver.table import packing
from strongsolve.solver.table.counts import counts, counts_by_images
from strongsolve.solver.table.pages import Source
from strongsolve.solver.table.store import Store
from strongsolve.solver.table.tiers import Part

# Checks the part in hand, given the seconds that it took to solve. What it returns is kept.
Check: TypeAlias = Callable[[Session, Store, float], Sequence[float]]


def solve_tiers(
    session: Session, store: Store, check: Check, report: Callable[[float], None]
) -> None:
    """Run or resume the pass. `report` is told the share of it that is done."""
    tiers, done = store.tiers, 0
    uses_left = Counter(child for tier in tiers.order for child in tiers.children(tier))

    def report_part(before: int, part: Part, share: float) -> None:
        report((before + share * part.size) / tiers.slots)

    for tier in tiers.order:
        whole = tiers.whole(tier)
        if not pieces.are_finished(session.work, tiers, whole):
            members = Members(session).source([whole]) if session.job.marked else None
            for part in store.parts(whole):
                told = partial(report_part, done + part.first - whole.first, part)
                solve_part(session, store, part, members, check, told)
                # The part before this one has been compressed meanwhile.
                store.wait_for_saves(but_for_latest=1)
        uses_left.subtract(tiers.children(tier))
        for child in tiers.children(tier):
            if not uses_left[child]:
                store.release(child)
        done += whole.size
    store.wait_for_saves()


def solve_part(
    session: Session,
    store: Store,
    part: Part,
    members: Source | None,
    check: Check,
    report: Callable[[float], None],
) -> None:
    """Solve a part whose children are finished, unless it is too. It is saved in the background."""
    work = session.work
    if pieces.are_finished(work, store.tiers, part):
        return
    cursors = {segment: pieces.cursor_of(work, segment) for segment in part.segments()}
    began, compiling = time.monotonic(), session.program.seconds_compiling
    store.open(part)
    if members or (store.compact and session.job.every_legal_slot):
        store.add_members(members or partial(_legal_members, store))

    def saved(segment: Segment) -> Array | None:
        reached = cursors[segment]
        return pieces.read_records(work, segment, reached) if reached else None

    def save_checkpoint() -> None:
        cursor = solver.cursor
        for segment in part.segments():
            pieces.save_checkpoint(work, segment, store.packed(segment, changing=True), cursor)

    def save(segment: Segment) -> None:
        records, notes = store.packed(segment), checked if segment.first == part.first else ()
        rows = counts(store, segment, records, by_images, solver.usual)
        pieces.save_records(work, segment, records, rows, by_images, notes)

    if any(cursors.values()):
        store.load(saved)
    cursor, by_images = pieces.resume_point([*cursors.values()]), counts_by_images(store)
    solver = Retrograde(session.job, session.pool, store, cursor, report)
    with session.checkpointing(save_checkpoint):
        solver.solve()
        seconds = time.monotonic() - began - (session.program.seconds_compiling - compiling)
        checked = check(session, store, seconds)
    store.finish(save)


def _legal_members(store: Store, segment: Segment) -> Array:
    """A dense table finds them as it settles them, but a compact one must know them first."""
    words = np.zeros(len(store.members.words(segment.first, segment.last)), np.uint32)
    store.pool.compute(store.program(packing.find_legal), store.table, *segment[1:], words)
    return words
