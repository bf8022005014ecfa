"""Finds the positions that a database holds, but play from its start cannot reach."""

from collections.abc import Iterator

import numpy as np

from strongsolve.db.layout import Segment
from strongsolve.db.reader import Reader
from strongsolve.solver.discovery import discover
from strongsolve.solver.kernels.machine import Array
from strongsolve.solver.plan import Tiers
from strongsolve.solver.session import Session
from strongsolve.solver.store import Store
from strongsolve.solver.survey import Survey


def unreached(session: Session, reader: Reader) -> Iterator[Array]:
    """Their hashes, some at a time. The file must hold every child of its positions."""
    job = session.job
    if job.discovered:
        reached = discover(session)
        if len(reached) < reader.header.slots:
            yield np.setdiff1d(reader.hashes(), reached, assume_unique=True)
    elif job.surveyed:
        store = Store(job.game, Tiers.of(job.game), session.program, session.pool, session.budget)

        def strays(segment: Segment) -> Array:
            held = reader.records(segment) != 0
            held &= ~store.members.flags(segment.first, segment.last)
            return segment.first + np.flatnonzero(held)

        for part in Survey(session, store, lambda done: session.report("surveying", done)).parts():
            yield from session.pool.map(strays, part.segments())
            store.members.release(part.first, part.last)
