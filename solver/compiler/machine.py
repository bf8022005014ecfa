"""What the kernels need of the processor. `compiler.intrinsics` has the real instructions."""

import threading
from collections.abc import Callable
from typing import Any, SupportsInt, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])

WORD = 32  # bits in a word of a bitmap
LOW_63 = (1 << 63) - 1

_lock = threading.Lock()


def apart(function: Function) -> Function:
    """Marks a large function that several kernels call, so that it is compiled once for all."""
    vars(function)["stands_apart"] = True
    return function


def as_int(value: SupportsInt) -> int:
    """Any integer as an int64, so that narrow and unsigned types go no further."""
    return int(value)


def from_row(shape: Any, rows: Array, n: int) -> Any:
    """Row `n` as an integer, or as a tuple if `shape` is one."""
    return tuple(rows[n].tolist()) if isinstance(shape, tuple) else int(rows[n, 0])


def low_product(a: int, b: int) -> int:
    """The low 63 bits of a product. Numba's own `*` assumes that it does not overflow."""
    return a * b & LOW_63


def load_wide(data: Array, index: int, width: int) -> int:
    """Item `index` of bytes that hold integers of 1, 2, 4 or 8 bytes."""
    return int(data.view(f"u{width}")[index])


def store_wide(data: Array, index: int, width: int, value: int) -> None:
    """The inverse of `load_wide`."""
    data.view(f"u{width}")[index] = value


def equal_bytes(data: Array, first: int, byte: int) -> int:
    """A word whose bit `i` says whether `data[first + i] == byte`."""
    return int.from_bytes(
        np.packbits(data[first : first + WORD] == byte, bitorder="little").data, "little"
    )


def prefetch(data: Array, index: int) -> None:
    """Start fetching an item into the cache. The index need not be valid."""


def atomic_or(data: Array, index: int, bits: int) -> int:
    """Set bits in an item, and return what it held."""
    with _lock:
        old = int(data[index])
        data[index] = old | bits
    return old


def atomic_add(data: Array, index: int, amount: int) -> int:
    """Add to an item, counted through all rows, and return what it held."""
    with _lock:
        old = int(data.flat[index])
        data.flat[index] = old + amount
    return old


def exchange(data: Array, index: int, expected: int, value: int) -> int:
    """Store `value` if the item is `expected`, and return what it held."""
    with _lock:
        old = int(data[index])
        data[index] = value if old == expected else old
    return old


def claim(data: Array, index: int, value: int) -> int:
    """Store `value` if the item is 0, and return what it held."""
    return exchange(data, index, 0, value)
