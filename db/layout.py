"""How slots are cut into segments, and a segment's array into the gzip chunks of the file."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from zlib_ng import zlib_ng

SEGMENT_SLOTS = 1 << 22
CHUNK_BYTES = 1 << 14
GZIP_LEVEL = 2
COUNT_COLUMNS = ("tier", "record", "positions", "unique")


class Segment(NamedTuple):
    """The slots `first` to `last - 1`, all in one tier. It is one dataset in the file."""

    tier: int
    first: int
    last: int


def segments_of(bounds: Sequence[int], tier: int) -> list[Segment]:
    """The segments of a tier, given where each tier starts and where the last ends."""
    first, last = int(bounds[tier]), int(bounds[tier + 1])
    starts = range(first, last, SEGMENT_SLOTS)
    return [Segment(tier, start, min(start + SEGMENT_SLOTS, last)) for start in starts]


def segment_at(bounds: Sequence[int], slot: int) -> Segment:
    """The segment that holds a slot."""
    tier = bisect_right(bounds, slot) - 1
    first = slot - (slot - bounds[tier]) % SEGMENT_SLOTS
    return Segment(tier, first, min(first + SEGMENT_SLOTS, bounds[tier + 1]))


def chunk_length(length: int, item_bytes: int) -> int:
    """Items in a chunk of an array. A short array is one chunk."""
    return min(length, CHUNK_BYTES // item_bytes)


def compress(array: NDArray[Any], level: int = GZIP_LEVEL) -> Iterator[tuple[int, bytes]]:
    """The number and the bytes of each chunk that is not all 0, as HDF5's filters make them."""
    step = chunk_length(len(array), array.itemsize)
    whole = len(array) // step * step
    in_use = [*array[:whole].reshape(-1, step).view(np.uint8).max(axis=1), array[whole:].any()]
    for number in np.flatnonzero(in_use).tolist():
        chunk = array[number * step : (number + 1) * step]
        chunk = np.pad(chunk, (0, step - len(chunk))) if len(chunk) < step else chunk
        shuffled = chunk.view(np.uint8).reshape(step, -1).T.tobytes()
        yield number, zlib_ng.compress(shuffled, level)


def decompress_chunk(data: bytes, length: int, dtype: Any) -> NDArray[Any]:
    """One chunk's items. Raises ValueError if its checksum or its size is wrong."""
    size = length * np.dtype(dtype).itemsize
    stream = zlib_ng.decompressobj()
    try:
        shuffled = stream.decompress(data, size + 1)
    except zlib_ng.error as error:
        raise ValueError(f"a chunk fails its checksum ({error})") from None
    if len(shuffled) != size or not stream.eof:
        raise ValueError("a chunk has the wrong size")
    planes = np.frombuffer(shuffled, np.uint8).reshape(-1, length)
    return np.frombuffer(planes.T.tobytes(), dtype)


def decompress(chunks: Iterable[tuple[int, bytes]], into: NDArray[Any]) -> NDArray[Any]:
    """The inverse of `compress`, into an array of zeros."""
    step = chunk_length(len(into), into.itemsize)
    for number, data in chunks:
        part = into[number * step : (number + 1) * step]
        part[:] = decompress_chunk(data, step, into.dtype)[: len(part)]
    return into
