"""The backward pass: solves the tiers, children first, and saves each as finished pieces."""

import time
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial

from strongsolve.db.layout import Segment
from strongsolve.solver import faults, pieces
from strongsolve.solver.kernels.machine import Array
from strongsolve.solver.plan import Part
from strongsolve.solver.session import Session
from strongsolve.solver.spot_check import spot_check
from strongsolve.solver.store import Store
from strongsolve.solver.survey import load_members
from strongsolve.solver.tier import TierSolver, resume_point


def solve_tiers(session: Session, store: Store, report: Callable[[float], None]) -> None:
    """Run or resume the pass. `report` is told the share of it that is done."""
    tiers = store.tiers
    uses_left = Counter(child for tier in tiers.order for child in tiers.children(tier))
    done, previous = 0, list[int]()
    for tier in tiers.order:
        part, size = tiers.whole(tier), tiers.size([tier])

        def report_tier(share: float, done: int = done, size: int = size) -> None:
            report((done + share * size) / tiers.slots)

        if not solve_part(session, store, part, [part], report_tier):
            count_tier(session, store, tier)
        # The tier before this one has been compressed meanwhile.
        store.wait_for_readers(previous)
        uses_left.subtract(tiers.children(tier))
        for used in (*tiers.children(tier), *previous):
            if not uses_left[used]:
                store.release(used)
        done, previous = done + size, [tier]
    store.wait_for_readers()


def solve_part(
    session: Session,
    store: Store,
    part: Part,
    surveyed: Iterable[Part],
    report: Callable[[float], None],
) -> bool:
    """Solve a part whose children are finished, unless it is too. Says whether it was needed.

    `surveyed` are the parts in which its tier was surveyed. Its pieces are saved in the
    background, with their counts if it is a whole tier.
    """
    job, work, tier = session.job, session.work, part.tier
    cursors = {segment: pieces.cursor_of(work, segment) for segment in part.segments()}
    cursor = resume_point(list(cursors.values()))
    if cursor == pieces.FINISHED:
        return False
    began, compiling = time.monotonic(), session.program.seconds_compiling
    store.focus(tier)
    store.hold([tier, *store.tiers.children(tier)], f"solving tier {tier}")
    for child in store.tiers.children(tier):
        store.fill(child, partial(pieces.read_records, work), members=False)
    if job.surveyed:
        load_members(session, store, part, surveyed)

    def saved(segment: Segment) -> Array | None:
        reached = cursors.get(segment)
        return pieces.read_records(work, segment, reached) if reached else None

    def save(segment: Segment) -> None:
        records = store.packed(segment)
        pieces.save_records(work, segment, records, spot if segment.first == part.first else ())
        if part == store.tiers.whole(tier):
            pieces.save_counts(work, store, segment, records, job.game.symmetries is not None)

    if any(cursors.values()):
        store.fill(tier, saved, members=True)
    solver = TierSolver(session, store, part, cursor, report)
    with session.checkpointing(solver.save):
        solver.solve()
        seconds = time.monotonic() - began - (session.program.seconds_compiling - compiling)
        if not job.loaded.built_in:
            faults.audit(session, store, part, seconds)
        spot = spot_check(session, store, part, seconds)
    store.finish(part.segments(), save)
    return True


def count_tier(session: Session, store: Store, tier: int) -> None:
    """Save the counts that a finished tier lacks."""
    work, symmetric = session.work, session.job.game.symmetries is not None
    segments = store.tiers.segments(tier)
    lacking = [part for part in segments if work.notes(pieces.name_of("counts", part)) is None]
    if lacking:
        store.focus(tier)
        store.hold([tier], f"counting tier {tier}")
        store.fill(tier, partial(pieces.read_records, work), members=False)

    def save(segment: Segment) -> None:
        pieces.save_counts(work, store, segment, pieces.read_records(work, segment), symmetric)

    session.pool.run(save, lacking)
