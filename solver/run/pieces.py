"""A segment's records as pieces: finished, with their counts, or as a checkpoint.

Records only ever move towards their final values, so a copy taken while threads are writing is
a sound checkpoint, and pieces of different ages can be resumed together from the oldest.
"""

from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from itertools import chain
from typing import Literal, NamedTuple

from strongsolve.db.header import segment_digest
from strongsolve.db.layout import COUNT_COLUMNS, Segment
from strongsolve.solver.compiler.machine import Array
from strongsolve.solver.run.workdir import Piece, WorkDir
from strongsolve.solver.table.tiers import Part, Tiers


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


def name_of(kind: Literal["records", "checkpoint"], segment: Segment) -> str:
    return f"{kind}-{segment.first}"


def cursor_of(work: WorkDir, segment: Segment) -> Cursor | None:
    """How far a segment had come, if it has a whole piece."""
    if work.notes(name_of("records", segment)):
        return FINISHED
    notes = work.notes(name_of("checkpoint", segment))
    return Cursor(*notes["cursor"]) if notes else None


def resume_point(cursors: list[Cursor | None]) -> Cursor:
    """Where to go on from, given how far each segment's piece had come."""
    known = [cursor or Cursor() for cursor in cursors]
    oldest = min(known)
    if oldest.stage == Stage.SETTLE and any(Stage.SEED <= c.stage < Stage.FINISHED for c in known):
        return Cursor(Stage.SEED)
    same_level = [cursor for cursor in known if cursor[:2] == oldest[:2]]
    mixed = any(cursor.step != oldest.step for cursor in same_level)
    return Cursor(*oldest[:2]) if mixed else oldest


def are_finished(work: WorkDir, tiers: Tiers, part: Part) -> bool:
    """Whether a part has all its records, with counts that add up. See `counts_by_images`."""
    ways = set()
    for segment in part.segments():
        if not (notes := work.notes(name_of("records", segment))):
            return False
        ways.add(notes["by images"])
    return ways == {False} or (ways == {True} and part == tiers.whole(part.tier))


def are_all_finished(work: WorkDir, tiers: Tiers) -> bool:
    return all(are_finished(work, tiers, tiers.whole(tier)) for tier in tiers.order)


def read_records(work: WorkDir, segment: Segment, cursor: Cursor = FINISHED) -> Array | None:
    with work.open(name_of("records" if cursor == FINISHED else "checkpoint", segment)) as piece:
        return None if piece.is_empty("records") else piece.array("records")


def counts_in(piece: Piece) -> Iterator[Array]:
    """A finished segment's rows of the table of counts, some at a time."""
    for name in piece.names("counts"):
        yield piece.array(name).reshape(len(COUNT_COLUMNS), -1).T


def save_checkpoint(work: WorkDir, segment: Segment, records: Array, cursor: Cursor) -> None:
    name = name_of("checkpoint", segment)
    work.save(name, {"cursor": cursor}, [("records", records)], durable=True)


def save_records(
    work: WorkDir,
    segment: Segment,
    records: Array,
    counts: Iterable[Array],
    by_images: bool,
    sample: Sequence[float],
) -> None:
    notes = {"digest": segment_digest(records).hex(), "by images": by_images, "sample": sample}
    named = ((f"counts-{n}", columns.ravel()) for n, columns in enumerate(counts))
    checkpoint = name_of("checkpoint", segment)
    arrays = chain([("records", records)], named)
    work.save(name_of("records", segment), notes, arrays, durable=work.has(checkpoint))
    work.remove(checkpoint)
