"""The transposition table: bounds on the scores of positions that have been searched.

An entry holds a whole hash, so it is never taken for another position's. Entries come in pairs:
the first keeps the weightiest position that fell there, and the second the latest.
"""

import numpy as np

from strongsolve.solver.compiler.machine import Array, as_int
from strongsolve.solver.table.access import bucket_of
from strongsolve.solver.table.pages import Pages

# TAG is the hash inverted, so that 0 is an empty entry. NOTE is a weight, then a move's number.
TAG, LOWER, UPPER, NOTE, WORDS = range(5)
MOVE_BITS = 24
ENTRY_BYTES = 8 * WORDS
INFINITY = 1 << 62


def new_table(entries: int) -> Array:
    return Pages(entries * WORDS, np.int64).array.reshape(entries, WORDS)


def enlarged(table: Array, entries: int) -> Array:
    """A longer table with the same contents."""
    larger = new_table(entries)
    for first in range(0, len(table), 1 << 16):
        part = table[first : first + (1 << 16)]
        used = np.flatnonzero(part[:, TAG])
        pairs = bucket_of(~part[used, TAG], entries // 2)
        larger[2 * pairs + used % 2] = part[used]
    return larger


def home(table: Array, key: int) -> int:
    """The first entry of a hash's pair."""
    return 2 * bucket_of(key, len(table) >> 1)


def find(table: Array, key: int) -> int:
    """A hash's entry, or -1."""
    first = home(table, key)
    if table[first, TAG] == ~key:
        return first
    return first + 1 if table[first + 1, TAG] == ~key else -1


def weight_of(table: Array, entry: int) -> int:
    return as_int(table[entry, NOTE]) >> MOVE_BITS


def move_of(table: Array, entry: int) -> int:
    return as_int(table[entry, NOTE]) & (1 << MOVE_BITS) - 1


def make_room(table: Array, key: int, weight: int) -> int:
    """An entry for a hash that has none. Its bounds are yet to be cleared."""
    entry = home(table, key)
    if weight < weight_of(table, entry):
        entry += 1
    else:
        for word in range(WORDS):
            table[entry + 1, word] = table[entry, word]
    table[entry, TAG] = ~key
    table[entry, NOTE] = 0
    return entry
