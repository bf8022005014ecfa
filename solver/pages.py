"""Arrays that take memory only where they are written, and can give it back.

They let every slot of a game have its own address, whichever tiers are in memory, so a kernel
indexes by hash and never asks which tier a child is in.
"""

import mmap
import sys
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from strongsolve.kit.errors import ResourceError
from strongsolve.kit.sizes import size_text

_NO_RESERVE = getattr(mmap, "MAP_NORESERVE", 0x4000 if sys.platform == "linux" else 0)
_HUGE_PAGE = 2 << 20


class Pages:
    """`array` starts as zeros. Huge pages suit an array that is read all over."""

    def __init__(self, length: int, dtype: Any, huge: bool = True) -> None:
        size = max(length, 1) * np.dtype(dtype).itemsize
        try:
            self._map = mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE | _NO_RESERVE)
        except (OSError, OverflowError):
            raise ResourceError(
                f"the system refused {size_text(size)} of address space; see `ulimit -v`"
            ) from None
        if huge and size >= 4 * _HUGE_PAGE and hasattr(mmap, "MADV_HUGEPAGE"):
            with suppress(OSError):
                self._map.madvise(mmap.MADV_HUGEPAGE)
        self.array: NDArray[Any] = np.frombuffer(self._map, dtype, length)

    def release(self, first: int, last: int) -> None:
        """Give back the whole pages among some items. They may then read as 0, or as before."""
        page, item = mmap.PAGESIZE, self.array.itemsize
        start, end = -(-first * item // page) * page, last * item // page * page
        if start < end:
            self._map.madvise(mmap.MADV_DONTNEED, start, end - start)


class Bitmap(Pages):
    """A set of slots, for `kernels.bitmaps`."""

    def __init__(self, slots: int) -> None:
        super().__init__(slots // 32 + 1, np.uint32)

    def words(self, first: int, last: int) -> NDArray[np.uint32]:
        """The words that hold some slots. Those at the ends may hold their neighbours too."""
        return self.array[first >> 5 : (last + 31) >> 5]

    def release(self, first: int, last: int) -> None:
        super().release((first + 31) >> 5, last >> 5)

    def flags(self, first: int, last: int) -> NDArray[np.bool_]:
        """Whether each slot from `first` to `last - 1` is in the set."""
        bits = np.unpackbits(self.words(first, last).view(np.uint8), bitorder="little")
        return bits[first & 31 :][: last - first].view(np.bool_)

    def slots(self, first: int, last: int) -> NDArray[np.int64]:
        """The slots in the set from `first` to `last - 1`."""
        return first + np.flatnonzero(self.flags(first, last))

    def insert(self, slot: int) -> None:
        self.array[slot >> 5] |= 1 << (slot & 31)
