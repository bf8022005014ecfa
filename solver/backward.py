"""The backward pass: solves the tiers, children first, and saves each as finished pieces."""

import time
from collections import Counter
from collections.abc import Callable
from functools import partial

from strongsolve.db.layout import Segment
from strongsolve.solver import faults, pieces
from strongsolve.solver.kernels.machine import Array
from strongsolve.solver.session import Session
from strongsolve.solver.store import Store
from strongsolve.solver.survey import load_members
from strongsolve.solver.tier import TierSolver, resume_point


def solve_tiers(session: Session, store: Store, report: Callable[[float], None]) -> None:
    """Run or resume the pass. `report` is told the share of it that is done."""
    tiers = store.tiers
    uses_left = Counter(child for tier in tiers.order for child in tiers.children(tier))
    done, previous = 0, list[int]()
    for tier in tiers.order:
        size = tiers.size([tier])

        def report_tier(share: float, done: int = done, size: int = size) -> None:
            report((done + share * size) / tiers.slots)

        solve_tier(session, store, tier, report_tier)
        # The tier before this one has been compressed meanwhile.
        store.wait_for_readers(previous)
        uses_left.subtract(tiers.children(tier))
        for used in (*tiers.children(tier), *previous):
            if not uses_left[used]:
                store.release(used)
        done, previous = done + size, [tier]
    store.wait_for_readers()


def solve_tier(session: Session, store: Store, tier: int, report: Callable[[float], None]) -> None:
    """Solve a tier whose children are finished. Its pieces are saved in the background."""
    job, work = session.job, session.work
    cursors = {part: pieces.cursor_of(work, part) for part in store.tiers.segments(tier)}
    cursor = resume_point(list(cursors.values()))
    if cursor == pieces.FINISHED:
        return
    began = time.monotonic()
    open_tier(session, store, tier)
    if any(cursors.values()):

        def saved(segment: Segment) -> Array | None:
            return pieces.read_records(work, segment) if cursors[segment] else None

        store.fill(tier, saved, members=True)
    TierSolver(session, store, tier, report).solve(cursor)
    if not job.loaded.built_in:
        faults.audit(session, store, time.monotonic() - began)
    symmetric = job.game.symmetries is not None
    store.read_later(tier, partial(pieces.save_finished, work, store, symmetric=symmetric))


def open_tier(session: Session, store: Store, tier: int) -> None:
    """Bring a tier's children and its members into memory."""
    store.focus(tier)
    for missing in store.hold([tier, *store.tiers.children(tier)], f"solving tier {tier}"):
        if missing != tier:
            store.fill(missing, partial(pieces.read_records, session.work), members=False)
    if not session.job.discovered and not session.job.every_legal_slot:
        load_members(session, store, tier)
