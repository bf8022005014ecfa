"""The records in memory, and how a kernel reads, writes and finds them.

At one byte a slot, a byte is a code for one of the first 255 records that occur. Past that the
table holds the records themselves, in 2, 4 or 8 bytes.
"""

from collections.abc import Iterator
from typing import NamedTuple

from strongsolve.db.records import ABSENT
from strongsolve.kit.bits import lowest_bit
from strongsolve.solver.kernels.bitmaps import within
from strongsolve.solver.kernels.machine import (
    Array,
    as_int,
    atomic_add,
    claim,
    equal_bytes,
    load_wide,
    low_product,
    store_wide,
)
from strongsolve.solver.kernels.signals import TooNarrow


class Table(NamedTuple):
    records: Array  # bytes, for every slot of the game; only the tiers in use take memory
    width: int
    meaning: Array  # the record for each code, then the last code given out
    codes: Array  # the code for each record, or 0
    members: Array  # a bitmap of this tier's canonical positions
    hashes: Array  # for a discovered game: each slot's hash,
    directory: Array  # and a hash table of slots, plus one
    most_hash: int
    first: int  # the tier being worked on
    last: int
    stop: Array


def inside(table: Table, slot: int) -> bool:
    """Whether a slot is in the tier being worked on."""
    return table.first <= slot < table.last


def read(table: Table, slot: int) -> int:
    if table.width == 1:
        return as_int(table.meaning[as_int(table.records[slot])])
    return load_wide(table.records, slot, table.width)


def encode(table: Table, record: int) -> int:
    """What `store` takes for a record, which is not `ABSENT`."""
    if table.width > 1:
        if table.width < 8 and record >> 8 * table.width:
            raise TooNarrow
        return record
    if record >= len(table.codes):
        raise TooNarrow
    if not table.codes[record]:
        end = len(table.meaning) - 1
        code = atomic_add(table.meaning, end, 1) + 1
        if code >= end:
            raise TooNarrow
        table.meaning[code] = record
        # If another thread got there first, this code is never used.
        claim(table.codes, record, code)
    return as_int(table.codes[record])


def store(table: Table, slot: int, code: int) -> None:
    if table.width == 1:
        table.records[slot] = code
    else:
        store_wide(table.records, slot, table.width, code)


def members_holding(table: Table, first: int, last: int, record: int, other: int) -> Iterator[int]:
    """The members that hold either record, or did a moment ago."""
    code, other_code = _code(table, record), _code(table, other)
    if table.width == 1 and code < 0 and other_code < 0:
        return
    code = code if code >= 0 else other_code
    other_code = other_code if other_code >= 0 else code
    for word in range(first >> 5, (last + 31) >> 5):
        if not table.members[word]:
            continue
        if table.width == 1:
            bits = equal_bytes(table.records, 32 * word, code)
            bits |= equal_bytes(table.records, 32 * word, other_code)
        else:
            bits = 0
            for place in range(32):
                held = load_wide(table.records, 32 * word + place, table.width)
                bits |= ((held == record) | (held == other)) << place
        bits &= within(as_int(table.members[word]), word, first, last)
        while bits:
            yield 32 * word + lowest_bit(bits)
            bits &= bits - 1


def _code(table: Table, record: int) -> int:
    """The code for a record, or -1 if no slot has held it."""
    code = as_int(table.codes[record]) if record < len(table.codes) else 0
    return code if code or record == ABSENT else -1


def bucket_of(number: int, buckets: int) -> int:
    """Where a hash table of `buckets` entries, a power of two, first looks for a hash."""
    number = low_product(number ^ number >> 31, 0x2545F4914F6CDD1D)
    return low_product(number ^ number >> 29, 0x5851F42D4C957F2D) >> 28 & buckets - 1


def find_slot(table: Table, number: int) -> int:
    """The slot of a discovered hash, or -1."""
    bucket = bucket_of(number, len(table.directory))
    while True:
        slot = as_int(table.directory[bucket]) - 1
        if slot < 0 or table.hashes[slot] == number:
            return slot
        bucket = bucket + 1 & len(table.directory) - 1
