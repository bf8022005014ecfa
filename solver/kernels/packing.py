"""Between the table and the file, which holds plain records for the canonical positions alone."""

from strongsolve.db.records import ABSENT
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


def unpack(table: Table, scratch: Array, packed: Array, first: int, members: bool) -> None:
    """The inverse of `pack`, from int64 records. With `members`, it fills that bitmap too."""
    for n in range(len(packed)):
        record = as_int(packed[n])
        if record == ABSENT:
            continue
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
