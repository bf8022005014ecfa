"""Between the table and the file, which holds plain records for the canonical positions alone."""

from collections.abc import Iterator

from strongsolve.kit.bits import lowest_bit
from strongsolve.solver.kernels import rules
from strongsolve.solver.kernels.bitmaps import add, slots_in
from strongsolve.solver.kernels.machine import Array, as_int, equal_bytes, load_wide, store_wide
from strongsolve.solver.kernels.orbits import list_orbit
from strongsolve.solver.kernels.positions import hash_of, visit, write
from strongsolve.solver.kernels.table import Table, encode, read, store


def pack(table: Table, first: int, last: int, packed: Array, width: int) -> None:
    """Copy the members' records into zeroed bytes, `width` for each slot."""
    for slot in slots_in(table.members, first, last):
        store_wide(packed, slot - first, width, read(table, slot))


def items_not_zero(data: Array, width: int) -> Iterator[int]:
    """Their places, in bytes that hold integers of `width` bytes."""
    shift, item = lowest_bit(width), (1 << width) - 1
    for first in range(0, len(data), 32):
        if first + 32 <= len(data):
            bits = equal_bytes(data, first, 0) ^ 0xFFFFFFFF
        else:
            bits = 0
            for n in range(len(data) - first):
                bits |= (1 if data[first + n] else 0) << n
        while bits:
            place = lowest_bit(bits) >> shift
            bits &= ~(item << (place << shift))
            yield (first >> shift) + place


def unpack(
    table: Table, scratch: Array, packed: Array, width: int, first: int, members: bool
) -> None:
    """The inverse of `pack`. With `members`, it fills that bitmap too."""
    for n in items_not_zero(packed, width):
        record = load_wide(packed, n, width) if width > 1 else as_int(packed[n])
        if rules.SYMMETRIC and not rules.DISCOVERED:
            write(table, first + n, visit(table, scratch, first + n), record)
        else:
            store(table, first + n, encode(table, record))
        if members:
            add(table.members, first + n)


def tally(data: Array, width: int, counts: Array) -> None:
    """Count the items of each value but 0 in bytes that hold integers of 1 or 2 bytes."""
    for first in range(0, len(data), 32):
        last = min(first + 32, len(data))
        if last - first == 32 and equal_bytes(data, first, 0) == 0xFFFFFFFF:
            continue
        # Each place has its own row of counts, or a run of equal items would queue up on one.
        if width == 1:
            for n in range(first, last):
                counts[n & 3, data[n]] += 1
        else:
            for n in range(first >> 1, last >> 1):
                counts[n & 3, load_wide(data, n, 2)] += 1


def weigh(table: Table, scratch: Array, first: int, weights: Array) -> None:
    """How many different positions each of a run of canonical slots stands for."""
    for n in range(len(weights)):
        position = visit(table, scratch, first + n)
        weights[n] = list_orbit(table, scratch, position, hash_of(table, position))
