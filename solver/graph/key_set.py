"""The keys of all positions found, numbered as they come, in little more than their own bytes."""

import zlib
from collections.abc import Iterator
from itertools import compress, repeat
from operator import ne

import numpy as np

from strongsolve.positions.marks import END
from strongsolve.solver.compiler.machine import Array
from strongsolve.solver.table.pages import GrowingPages, Pages

FIRST_BUCKETS = 1 << 12
BYTES_FOR_EACH = 12  # beside the key and the buckets

_STEP = 1 << 16
_SPREAD = 0x9E3779B1


def checksums(keys: list[bytes], overlooked: bytes) -> Array:
    """Equal for keys that are of one position."""
    identities = map(bytes.translate, keys, repeat(None), repeat(overlooked))
    return np.fromiter(map(zlib.crc32, identities), np.uint32, len(keys))


def joined(keys: list[bytes]) -> bytes:
    return END.join([*keys, b""])


def split(row: bytes) -> list[bytes]:
    return row.split(END)[:-1]


class KeySet:
    """A hash table that compares whole keys. `twins` collects unlike keys of one position."""

    def __init__(self, overlooked: bytes, room: int) -> None:
        self.count, self.twins, self._overlooked = 0, list[tuple[bytes, bytes]](), overlooked
        self._pages = (
            GrowingPages(room, np.uint8, huge=False),
            GrowingPages(room // BYTES_FOR_EACH + 2, np.int64, huge=False),
            GrowingPages(room // BYTES_FOR_EACH + 1, np.uint32, huge=False),
        )
        keys, self._starts, self._sums = (pages.array for pages in self._pages)
        # One item of a memoryview is read several times sooner than one of an array.
        self._keys, self._start_of, self._sum_of = keys.data, self._starts.data, self._sums.data
        self._bytes_allowed = self._keys_allowed = 0
        self._make_buckets(FIRST_BUCKETS)

    @property
    def sums(self) -> Array:
        return self._sums[: self.count]

    def bytes_with(self, keys: int, size: int) -> int:
        """What the set takes, once it has so many more keys of this size in all."""
        count = self.count + keys
        buckets = max(len(self._buckets), 1 << (2 * count).bit_length())
        return self._start_of[self.count] + size + BYTES_FOR_EACH * count + 4 * buckets

    def row(self, first: int, last: int) -> bytes:
        """Some keys, joined."""
        return self._keys[self._start_of[first] : self._start_of[last]].tobytes()

    def rows(self, numbers: Array) -> Iterator[bytes]:
        """Each key with its `END`."""
        starts, ends = self._starts[numbers].tolist(), self._starts[numbers + 1].tolist()
        return map(memoryview.tobytes, map(self._keys.__getitem__, map(slice, starts, ends)))

    def gathered(self, numbers: Array) -> bytes:
        """Some keys, joined. Where they are all of one length, NumPy fetches them at once."""
        starts = self._starts[numbers]
        lengths = self._starts[numbers + 1] - starts
        if not len(numbers) or (lengths != lengths[0]).any():
            return b"".join(self.rows(numbers))
        places = self._start_of[self.count] - int(lengths[0]) + 1
        from_each = np.ndarray((places,), f"V{lengths[0]}", self._keys, strides=(1,))
        return bytes(from_each[starts].tobytes())

    def add(self, key: bytes) -> int:
        """The key's number."""
        identity = key.translate(None, self._overlooked)
        checksum, buckets, start_of = zlib.crc32(identity), self._bucket, self._start_of
        bucket = (checksum * _SPREAD & 0xFFFFFFFF) >> self._shift
        while after := buckets[bucket]:
            if self._sum_of[after - 1] == checksum:
                held = self._keys[start_of[after - 1] : start_of[after] - 1].tobytes()
                if held == key:
                    return after - 1
                if held.translate(None, self._overlooked) == identity:
                    self.twins.append((held, key))
                    return after - 1
            bucket = (bucket + 1) % len(buckets)
        number = self.count
        end = start_of[number] + len(key) + 1
        if end > self._bytes_allowed or number >= self._keys_allowed:
            self._allow(number + _STEP, end + _STEP)
        start_of[number + 1] = end
        self._keys[start_of[number] : end] = key + END
        self._sum_of[number] = checksum
        buckets[bucket] = self.count = number + 1
        if 2 * self.count >= len(buckets):
            self._make_buckets(2 * len(buckets))
        return number

    def add_many(self, keys: list[bytes], sums: Array) -> Array:
        """Their numbers. Those whose checksums mislead go one by one."""
        numbers = self._by_checksum(sums)
        known = numbers >= 0
        given = list(compress(keys, known.tolist()))
        doubtful = np.zeros(len(keys), np.bool_)
        if self.gathered(numbers[known]) != joined(given):
            held = (row[:-1] for row in self.rows(numbers[known]))
            doubtful[known] = np.fromiter(map(ne, held, given), np.bool_)
        ordered = np.sort(sums[~known])
        if len(shared := ordered[1:][ordered[1:] == ordered[:-1]]):
            doubtful |= np.isin(sums, shared)
        new = ~known & ~doubtful
        numbers[new] = self.append(list(compress(keys, new.tolist())), sums[new])
        for place in np.flatnonzero(doubtful).tolist():
            numbers[place] = self.add(keys[place])
        return numbers

    def append(self, keys: list[bytes], sums: Array) -> Array:
        """The numbers of keys that are known to be new, and of different positions."""
        first, last, start = self.count, self.count + len(keys), self._start_of[self.count]
        lengths = np.fromiter(map(len, keys), np.int64, len(keys)) + 1
        self._allow(last, start + int(lengths.sum()))
        self._starts[first + 1 : last + 1] = start + lengths.cumsum()
        self._keys[start : self._start_of[last]] = joined(keys)
        self._sums[first:last], self.count = sums, last
        if 2 * last >= len(self._buckets):
            self._make_buckets(1 << (2 * last).bit_length())
        else:
            self._enter(np.arange(first, last))
        return np.arange(first, last)

    def close(self) -> None:
        """Free the buckets, once no more keys will come."""
        del self._buckets, self._bucket

    def _allow(self, keys: int, size: int) -> None:
        self._keys_allowed, self._bytes_allowed = keys, size
        for pages, length in zip(self._pages, (size, keys + 1, keys), strict=True):
            pages.grow_to(length)

    def _home(self, sums: Array) -> Array:
        return (sums * np.uint32(_SPREAD) >> np.uint32(self._shift)).astype(np.int64)

    def _by_checksum(self, sums: Array) -> Array:
        """The number of the first key that has each checksum, or -1."""
        numbers, places, buckets = np.full(len(sums), -1), np.arange(len(sums)), self._home(sums)
        while len(places):
            held = self._buckets[buckets].astype(np.int64) - 1
            ends = (held < 0) | (self._sums[held.clip(0)] == sums[places])
            numbers[places[ends]] = held[ends]
            places, buckets = places[~ends], (buckets[~ends] + 1) & len(self._buckets) - 1
        return numbers

    def _make_buckets(self, size: int) -> None:
        self._buckets = Pages(size, np.uint32).array
        self._bucket, self._shift = self._buckets.data, 33 - size.bit_length()
        for first in range(0, self.count, _STEP):
            self._enter(np.arange(first, min(first + _STEP, self.count)))

    def _enter(self, numbers: Array) -> None:
        buckets = self._home(self._sums[numbers])
        while len(numbers):
            free = self._buckets[buckets] == 0
            self._buckets[buckets[free]] = numbers[free] + 1
            lost = self._buckets[buckets] != numbers + 1
            numbers, buckets = numbers[lost], (buckets[lost] + 1) & len(self._buckets) - 1
