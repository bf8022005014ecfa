"""The members that the forward pass finds, as a piece for each segment that has any."""

from collections.abc import Iterable
from functools import reduce

import numpy as np

from strongsolve.db.layout import Segment
from strongsolve.solver.compiler.machine import Array
from strongsolve.solver.run.session import Session
from strongsolve.solver.table.pages import Bitmap, Source
from strongsolve.solver.table.tiers import Part

QUICKEST = 1  # the level of compression for bitmaps, which never reach the file


class Members:
    """They are kept by the part that `found` them, and may lie anywhere in its tier."""

    def __init__(self, session: Session) -> None:
        self._work, self._pool = session.work, session.pool

    def save(self, found: Part, whole: Part, bitmap: Bitmap) -> None:
        def save(segment: Segment) -> bool:
            words = bitmap.words(segment.first, segment.last)
            if any_member := bool(words.max()):
                self._work.save(_name(found, segment.first), {}, [("words", words)], level=QUICKEST)
            return any_member

        segments = whole.segments()
        saved = zip(segments, self._pool.run(save, segments), strict=True)
        self._work.save(_name(found), {"firsts": [one.first for one, kept in saved if kept]}, [])

    def has(self, found: Part) -> bool:
        notes = self._work.notes(_name(found))
        names = (_name(found, first) for first in (notes["firsts"] if notes else ()))
        return notes is not None and None not in map(self._work.notes, names)

    def source(self, finders: Iterable[Part]) -> Source:
        """For a tier that was walked in these parts."""
        names: dict[int, list[str]] = {}
        for found in finders:
            with self._work.open(_name(found)) as piece:
                for first in piece.notes["firsts"]:
                    names.setdefault(first, []).append(_name(found, first))

        def read(name: str) -> Array:
            with self._work.open(name) as piece:
                return piece.array("words")

        def words_of(segment: Segment) -> Array | None:
            found = names.get(segment.first)
            return reduce(np.bitwise_or, map(read, found)) if found else None

        return words_of

    def clear(self) -> None:
        self._work.clear(["*-members-*.piece"])


def _name(found: Part, first: int | None = None) -> str:
    return f"members-{found.first}-{found.last}" + ("" if first is None else f"-{first}")
