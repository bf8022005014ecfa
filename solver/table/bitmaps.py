"""Sets of slots, one bit each, in 32-bit words."""

from collections.abc import Iterator

from strongsolve.kit.bits import lowest_bit
from strongsolve.solver.compiler.machine import Array, as_int, atomic_or


def has(bitmap: Array, slot: int) -> bool:
    return as_int(bitmap[slot >> 5]) >> (slot & 31) & 1 == 1


def add(bitmap: Array, slot: int) -> bool:
    """Add a slot, and say whether it was new."""
    bit = 1 << (slot & 31)
    return not as_int(bitmap[slot >> 5]) & bit and not atomic_or(bitmap, slot >> 5, bit) & bit


def within(bits: int, word: int, first: int, last: int) -> int:
    """A word's bits, without the slots before `first` or from `last` on."""
    below_last = (1 << min(last - 32 * word, 32)) - 1
    return bits & below_last & -(1 << max(first - 32 * word, 0))


def slots_in(bitmap: Array, first: int, last: int) -> Iterator[int]:
    """The slots in the set from `first` to `last - 1`."""
    for word in range(first >> 5, (last + 31) >> 5):
        bits = within(as_int(bitmap[word]), word, first, last)
        while bits:
            yield 32 * word + lowest_bit(bits)
            bits &= bits - 1
