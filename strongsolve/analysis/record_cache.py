"""A database's records for many canonical hashes at once."""

from collections.abc import Callable
from threading import Lock
from typing import Any

import numpy as np

from strongsolve.db.reader import Reader
from strongsolve.kit.game import HASH_LIMIT
from strongsolve.solver.compiler.machine import Array
from strongsolve.solver.run.pool import Pool

_WORTH_A_SEGMENT, _WORTH_ALL_HASHES = 64, 2000  # so many keys; fewer are read one by one


class RecordCache:
    """Keeps the latest segments that it has read, as many as `room` bytes hold and at least one.

    `hashes` gives each slot's hash, and is called only for a discovered database.
    """

    def __init__(self, reader: Reader, hashes: Callable[[], Any], room: int) -> None:
        self._reader, self._read_hashes, self._room = reader, hashes, room
        self._hashes: Array | None = None
        self._segments = reader.segments()
        self._firsts = np.array([segment.first for segment in self._segments])
        self._cached: dict[int, Array] = {}
        self._cached_bytes, self._lock = 0, Lock()

    def records(self, keys: Array, pool: Pool | None = None) -> Array:
        """`ABSENT` for a key that is negative, or not in the file."""
        reader, slots = self._reader, keys
        if reader.header.discovered:
            if self._hashes is None and len(keys) < _WORTH_ALL_HASHES:
                return np.array([reader.record(key) for key in keys.tolist()], np.int64)
            with self._lock:
                if self._hashes is None:
                    self._hashes = self._read_hashes()
                hashes = self._hashes
            slots = np.minimum(hashes.searchsorted(keys), len(hashes) - 1)
            slots[hashes[slots] != keys] = -1
        slots = np.where(slots < reader.header.slots, slots, -1)
        span = slots.min(initial=HASH_LIMIT - 1), slots.max(initial=-1)
        least, most = self._firsts.searchsorted(span, "right")
        if 0 < least == most and len(keys) >= _WORTH_A_SEGMENT:
            return np.asarray(self._segment(least - 1)[slots - self._firsts[least - 1]], np.int64)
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

    def clear(self) -> None:
        self._cached, self._cached_bytes, self._hashes = {}, 0, None

    def _segment(self, number: int) -> Array:
        if (segment := self._cached.get(number)) is None:
            segment = self._reader.records(self._segments[number])
        with self._lock:
            if self._cached.pop(number, None) is None:
                self._cached_bytes += segment.nbytes
            while self._cached and self._cached_bytes > self._room:
                self._cached_bytes -= self._cached.pop(next(iter(self._cached))).nbytes
            self._cached[number] = segment
        return segment
