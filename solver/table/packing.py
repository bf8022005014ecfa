"""Between the table and the file, which holds plain records for the canonical positions alone."""

from collections.abc import Iterator

from strongsolve.kit.bits import lowest_bit
from strongsolve.solver.compiler import rules
from strongsolve.solver.compiler.machine import Array, equal_bytes, load_wide, store_wide
from strongsolve.solver.table.access import Table, encode, read, store
from strongsolve.solver.table.bitmaps import add, slots_in
from strongsolve.solver.table.positions import count_orbit, hash_in, is_canonical, visit, write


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
        record = load_wide(packed, n, width)
        if rules.IMAGES:
            write(table, first + n, visit(table, scratch, first + n), record)
        else:
            store(table, first + n, encode(table, record))
        if members:
            add(table.members, first + n)


def sample(table: Table, first: int, stride: int, records: Array) -> None:
    """Read evenly spaced slots."""
    for n in range(len(records)):
        records[n] = read(table, first + n * stride)


def find_legal(table: Table, scratch: Array, first: int, last: int, words: Array) -> None:
    """Add the legal, canonical slots to a bitmap that starts with the word of `first`."""
    for slot in range(first, last):
        position = visit(table, scratch, slot)
        if rules.legal(position) and is_canonical(table, position, slot):
            words[(slot >> 5) - (first >> 5)] |= 1 << (slot & 31)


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


def weigh(
    table: Table, scratch: Array, first: int, packed: Array, width: int, held: Array, weights: Array
) -> None:
    """List some packed records in `held`, with how many different positions each stands for."""
    for row, n in enumerate(items_not_zero(packed, width)):
        position = visit(table, scratch, first + n)
        weights[row] = count_orbit(table, scratch, position, hash_in(table, first + n))
        store_wide(held, row, width, load_wide(packed, n, width))
