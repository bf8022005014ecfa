"""Kernels that find the Grundy values of heaps from an octal rule.

A rule is rows of (amount, digit), by amount. The digit's bits say what taking that amount may
leave of the heap. `counts` holds the heaps done, the steps taken, and the number of rare heaps.
"""

from strongsolve.kit.bits import lowest_bit, popcount
from strongsolve.solver.compiler.machine import Array, as_int

NOTHING, ONE_HEAP, TWO_HEAPS = 1, 2, 4
MOST_AMOUNTS_IN_A_WORD = 62


def few_moves(rule: Array, values: Array, counts: Array, last: int, steps: int) -> int:
    """For a rule that never splits a heap, and whose values fit the bits of a word."""
    first = as_int(counts[0])
    last = min(last, first + 1 + (steps - as_int(counts[1])) // max(len(rule), 1))
    for heap in range(first, last):
        reached = 0
        for row in range(len(rule)):
            rest = heap - as_int(rule[row, 0])
            if rest >= 0 and rule[row, 1] & (ONE_HEAP if rest else NOTHING):
                reached |= 1 << as_int(values[rest])
        values[heap] = lowest_bit(~reached)
    counts[0], counts[1] = last, counts[1] + (last - first) * len(rule)
    return 0


def any_moves(
    rule: Array,
    values: Array,
    counts: Array,
    last: int,
    steps: int,
    seen: Array,
    rare: Array,
    mask: int,
) -> int:
    """For any rule. It returns 1 if a value is too large to keep.

    A value is *common* if it has an odd number of the bits of `mask`, and else *rare*. Two common
    heaps add up to a rare value, so the splits that leave a rare heap give every common value.
    The other splits are needed only until each rare value below the first missing common one has
    turned up. This is the sparse space method of Winning Ways, and it is right for any mask.
    """
    taken = as_int(counts[1])
    while counts[0] < last and taken <= steps:
        heap = as_int(counts[0])
        for row in range(len(rule)):
            rest, digit = heap - as_int(rule[row, 0]), as_int(rule[row, 1])
            taken += 1
            if rest >= 0 and digit & (ONE_HEAP if rest else NOTHING):
                seen[values[rest]] = heap
            if digit & TWO_HEAPS:
                taken += as_int(counts[2])
                for n in range(as_int(counts[2])):
                    if rare[n] < rest:
                        seen[values[rare[n]] ^ values[rest - rare[n]]] = heap
        bound = missing = 0
        while bound < len(seen) and (seen[bound] == heap or popcount(bound & mask) & 1 == 0):
            if seen[bound] != heap:
                missing += 1
            bound += 1
        for row in range(len(rule)):
            rest, part = heap - as_int(rule[row, 0]), 1
            while rule[row, 1] & TWO_HEAPS and missing and 2 * part <= rest:
                value = as_int(values[part] ^ values[rest - part])
                if seen[value] != heap:
                    seen[value] = heap
                    if value < bound:
                        missing -= 1
                part += 1
            taken += part - 1
        value = 0
        while value < bound and seen[value] == heap:
            value += 1
        if value == len(seen):
            return 1
        values[heap] = value
        if len(rare) and popcount(value & mask) & 1 == 0:
            rare[counts[2]] = heap
            counts[2] += 1
        taken += bound
        counts[0], counts[1] = heap + 1, taken
    return 0
