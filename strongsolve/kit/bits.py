"""Bit tricks on non-negative integers. The first four compile to one instruction each."""

from collections.abc import Callable, Sequence

import numpy as np


def popcount(bits: int) -> int:
    """How many bits are set."""
    return int(bits).bit_count()


def lowest_bit(bits: int) -> int:
    """The index of the lowest set bit, or -1 if none is set."""
    return int(bits & -bits).bit_length() - 1


def pext(bits: int, mask: int) -> int:
    """The bits under `mask`, packed together at the low end."""
    packed, place = 0, 1
    while mask:
        if bits & mask & -mask:
            packed |= place
        mask &= mask - 1
        place <<= 1
    return packed


def pdep(bits: int, mask: int) -> int:
    """The low bits of `bits`, spread out to the places under `mask`: the inverse of `pext`."""
    spread = 0
    while mask:
        if bits & 1:
            spread |= mask & -mask
        mask &= mask - 1
        bits >>= 1
    return spread


def bit_permutations(permutations: Sequence[Sequence[int]]) -> Callable[[int, int], int]:
    """A function `permute(bits, n)` that moves each bit `i` to `permutations[n][i]`."""
    count, cells = len(permutations), len(permutations[0])
    chunks = -(-cells // 10)
    step = -(-cells // chunks)
    low = (1 << step) - 1
    targets = np.zeros((chunks * step, count), np.int64)
    targets[:cells] = 1 << np.array(permutations, np.int64).T
    chunk_bits = np.arange(low + 1)[:, None] >> np.arange(step) & 1
    table = chunk_bits @ targets.reshape(chunks, step, count)

    def permute(bits: int, n: int) -> int:
        moved = 0
        for chunk in range(chunks):
            moved |= int(table[chunk, bits >> chunk * step & low, n])
        return moved

    return permute
