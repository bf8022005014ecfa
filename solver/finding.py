"""A database's records for many canonical hashes at once."""

from collections.abc import Callable
from threading import Lock

import numpy as np

from strongsolve.db.reader import Reader
from strongsolve.solver.kernels.machine import Array
from strongsolve.solver.pool import Pool

_WORTH_A_SEGMENT = 64  # hashes that lie in it


class Finder:
    """Keeps the latest segments that it has read, as many as `room` bytes hold and at least one.

    `hashes` gives each slot's hash, and is called only for a discovered database.
    """

    def __init__(self, reader: Reader, hashes: Callable[[], Array | None], room: int) -> None:
        self._reader, self._hashes, self._room = reader, hashes, room
        self._segments = reader.segments()
        self._firsts = np.array([segment.first for segment in self._segments])
        self._cached: dict[int, Array] = {}
        self._lock = Lock()

    def records(self, keys: Array, pool: Pool | None = None) -> Array:
        """`ABSENT` for a key that is negative, or not in the file."""
        reader, slots = self._reader, keys
        if reader.header.discovered and (hashes := self._hashes()) is not None:
            slots = np.minimum(hashes.searchsorted(keys), len(hashes) - 1)
            slots[hashes[slots] != keys] = -1
        slots = np.where(slots < reader.header.slots, slots, -1)
        numbers = self._firsts.searchsorted(slots, "right")  # 0 for a slot that there is not
        order = np.argsort(numbers.astype(np.min_scalar_type(len(self._firsts))), kind="stable")
        ends, held = np.bincount(numbers).cumsum(), np.zeros(len(keys), np.int64)

        def read(number: int) -> None:
            places = order[ends[number] : ends[number + 1]]
            if number not in self._cached and len(places) < _WORTH_A_SEGMENT:
                held[places] = [reader.record(key) for key in keys[places].tolist()]
            else:
                held[places] = self._segment(number)[slots[places] - self._firsts[number]]

        needed = np.flatnonzero(np.diff(ends)).tolist()
        list(pool.map(read, needed) if pool else map(read, needed))
        return held

    def _segment(self, number: int) -> Array:
        if (segment := self._cached.get(number)) is None:
            segment = self._reader.records(self._segments[number])
        with self._lock:
            self._cached.pop(number, None)
            while self._cached and self._cached_bytes() + segment.nbytes > self._room:
                del self._cached[next(iter(self._cached))]
            self._cached[number] = segment
        return segment

    def _cached_bytes(self) -> int:
        return sum(segment.nbytes for segment in self._cached.values())
