"""A segment's records as pieces: finished, with their counts, or as a checkpoint.

Records only ever move towards their final values, so a copy taken while threads are writing is
a sound checkpoint, and pieces of different ages can be resumed together from the oldest.
"""

import hashlib
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import Literal, NamedTuple

import numpy as np

from strongsolve.db.layout import COUNT_COLUMNS, Segment
from strongsolve.solver.compiler.program import general
from strongsolve.solver.kernels import packing
from strongsolve.solver.kernels.machine import Array
from strongsolve.solver.store import Store
from strongsolve.solver.workdir import WorkDir

_STEP = 1 << 16  # slots counted at a time where records may all differ


class Stage(IntEnum):
    SETTLE = 0  # every record so far is final
    SEED = 1
    WINS = 2
    TIES = 3
    FINISHED = 4


class Cursor(NamedTuple):
    """How far a tier has come: all before this is done."""

    stage: int = Stage.SETTLE
    level: int = 0
    step: int = 0  # which of a level's passes
    slot: int = 0


FINISHED = Cursor(Stage.FINISHED)


def name_of(kind: Literal["records", "counts", "checkpoint"], segment: Segment) -> str:
    return f"{kind}-{segment.first}"


def cursor_of(work: WorkDir, segment: Segment) -> Cursor | None:
    """How far a segment had come, if it has a whole piece."""
    if work.notes(name_of("records", segment)):
        return FINISHED
    notes = work.notes(name_of("checkpoint", segment))
    return Cursor(*notes["cursor"]) if notes else None


def read_records(work: WorkDir, segment: Segment, cursor: Cursor = FINISHED) -> Array:
    with work.open(name_of("records" if cursor == FINISHED else "checkpoint", segment)) as piece:
        return piece.array("records")


def read_counts(work: WorkDir, segment: Segment) -> Iterator[Array]:
    """A segment's rows of the table of counts, some at a time."""
    with work.open(name_of("counts", segment)) as piece:
        for name in piece.names(""):
            yield piece.array(name).reshape(len(COUNT_COLUMNS), -1).T


def save_checkpoint(work: WorkDir, store: Store, segment: Segment, cursor: Cursor) -> None:
    arrays = [("records", store.packed(segment))]
    work.save(name_of("checkpoint", segment), {"cursor": cursor}, arrays, durable=True)


def save_records(
    work: WorkDir, segment: Segment, records: Array, spot_check: Sequence[float]
) -> None:
    notes = {"digest": hashlib.sha256(records.data).hexdigest(), "spot check": spot_check}
    checkpoint = name_of("checkpoint", segment)
    work.save(name_of("records", segment), notes, [("records", records)], work.has(checkpoint))
    work.remove(checkpoint)


def save_counts(
    work: WorkDir, store: Store, segment: Segment, records: Array, symmetric: bool
) -> None:
    """The segment's whole tier must be in the table."""
    parts = enumerate(_counts(store, segment, records, symmetric))
    work.save(name_of("counts", segment), {}, ((str(n), part.ravel()) for n, part in parts))


def _counts(store: Store, segment: Segment, records: Array, symmetric: bool) -> Iterator[Array]:
    """The columns of the table of counts. An image counts in the segment that it lies in."""

    def columns(held: Array, positions: Array, unique: Array) -> Array:
        return np.array([np.full(len(held), segment.tier), held, positions, unique], np.int64)

    if symmetric and len(store.table.hashes):
        for weight, alike in _by_weight(store, segment, records):
            yield from (columns(held, weight * n, n) for held, n in _histogram(alike))
        return
    for held, n in _histogram(records):
        yield columns(held, 0 * n if symmetric else n, n)
    if symmetric:
        for held, n in _histogram(store.raw(segment.first, segment.last)):
            yield columns(store.decoded(held), n, 0 * n)


def _by_weight(store: Store, segment: Segment, records: Array) -> Iterator[tuple[int, Array]]:
    """Discovered records, grouped by how many positions each stands for."""
    # Its own flag, or a pass that fails and starts again would stop this background task too.
    table = store.table._replace(stop=np.zeros(1, np.uint8))
    for start in range(0, len(records), 4 * _STEP):
        part = records[start : start + 4 * _STEP]
        weights = np.empty(len(part), np.int64)
        store.pool.compute(store.program(packing.weigh), table, segment.first + start, weights)
        for weight in np.flatnonzero(np.bincount(weights)):
            yield int(weight), part[weights == weight]


def _histogram(items: Array) -> Iterator[tuple[Array, Array]]:
    """The values but 0, and how often each occurs, some at a time."""
    if items.itemsize <= 2:
        counts = np.zeros((4, 1 << 8 * items.itemsize), np.int32)
        general()(packing.tally)(items.view(np.uint8), items.itemsize, counts)
        total = counts.sum(axis=0)
        held = np.flatnonzero(total[1:]) + 1
        yield held, total[held]
        return
    ordered = np.sort(items)
    for start in range(ordered.searchsorted(ordered.dtype.type(1)), len(ordered), _STEP):
        part = ordered[start : start + _STEP]
        firsts = np.flatnonzero(np.append(True, part[1:] != part[:-1]))
        yield part[firsts], np.diff(firsts, append=len(part))
