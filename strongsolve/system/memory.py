"""Stretches of zeros that take memory only where they are used, and can give it back."""

import ctypes
import mmap
import os
import sys
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any

PAGE_BYTES = mmap.PAGESIZE
READING_IS_FREE = sys.platform == "linux"  # elsewhere a page takes memory once it is read

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3  # glibc's names for two settings
_FIRST_THRESHOLD, _LAST_THRESHOLD = 128 << 10, 32 << 20  # between which it would move the second


@contextmanager
def reusing_freed_memory() -> Iterator[None]:
    """Dask has glibc return memory at once, so each chunk that is packed would get new pages."""
    asked = os.environ.get("MALLOC_TRIM_THRESHOLD_", "")
    library = ctypes.CDLL(None) if sys.platform == "linux" and asked.isdecimal() else None
    if not library or not hasattr(library, "malloc_trim"):
        yield
        return
    set_option = library.mallopt
    set_option(_MMAP_THRESHOLD, _LAST_THRESHOLD)
    set_option(_TRIM_THRESHOLD, 2 * _LAST_THRESHOLD)
    try:
        yield
    finally:
        set_option(_MMAP_THRESHOLD, _FIRST_THRESHOLD)
        set_option(_TRIM_THRESHOLD, int(asked))
        library.malloc_trim(0)


if sys.platform == "win32":
    _COMMIT, _RESERVE, _DECOMMIT, _RELEASE, _READ_WRITE = 0x1000, 0x2000, 0x4000, 0x8000, 4

    class Region:
        """Windows sets room aside, in memory or in the paging file, for all that is committed."""

        ADVICE = "make Windows' paging file larger"

        def __init__(self, size: int, huge: bool) -> None:
            if size > sys.maxsize:
                raise OverflowError
            self._address = _allocate(None, size, _RESERVE)
            self.buffer: Any = (ctypes.c_char * size).from_address(self._address)
            # A thread may still be in a kernel when the program ends.
            weakref.finalize(self.buffer, _free, self._address, 0, _RELEASE).atexit = False

        def commit(self, start: int, size: int) -> None:
            _allocate(self._address + start, size, _COMMIT)

        def give_back(self, start: int, size: int, is_being_read: bool) -> None:
            if is_being_read:  # and a thread would crash on pages that are not committed
                ctypes.memset(self._address + start, 0, size)
                _kernel32().VirtualUnlock(self._address + start, size)  # which pages them out
            else:
                _free(self._address + start, size, _DECOMMIT)
                self.commit(start, size)

    def _allocate(address: int | None, size: int, how: int) -> int:
        if not (start := _kernel32().VirtualAlloc(address, size, how, _READ_WRITE)):
            raise ctypes.WinError(ctypes.get_last_error())
        return int(start)

    def _free(address: int, size: int, how: int) -> None:
        if not _kernel32().VirtualFree(address, size, how):
            raise ctypes.WinError(ctypes.get_last_error())

    @cache
    def _kernel32() -> Any:
        library: Any = ctypes.WinDLL("kernel32", use_last_error=True)
        library.VirtualUnlock.argtypes = span = [ctypes.c_void_p, ctypes.c_size_t]
        library.VirtualFree.argtypes = [*span, ctypes.c_ulong]
        library.VirtualAlloc.argtypes = [*span, ctypes.c_ulong, ctypes.c_ulong]
        library.VirtualAlloc.restype = ctypes.c_void_p
        return library

else:
    _NO_RESERVE = getattr(mmap, "MAP_NORESERVE", 0x4000 if sys.platform == "linux" else 0)
    _PRIVATE, _FIXED = mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS | _NO_RESERVE, 0x10
    _ADVICE_FREES = sys.platform == "linux"  # on macOS such pages keep what they held

    class Region:
        """`buffer` is zeros, in small or `huge` pages. A part is used only once it is committed."""

        ADVICE = "see `ulimit -v`"

        def __init__(self, size: int, huge: bool) -> None:
            self.buffer: Any = mmap.mmap(-1, size, flags=_PRIVATE)
            if sys.platform == "linux":
                with suppress(OSError):
                    self.buffer.madvise(mmap.MADV_HUGEPAGE if huge else mmap.MADV_NOHUGEPAGE)

        def commit(self, start: int, size: int) -> None:
            """These systems find memory for a page when it is first used."""

        def give_back(self, start: int, size: int, is_being_read: bool) -> None:
            """Turn whole pages into zeros that take no memory."""
            if _ADVICE_FREES:
                self.buffer.madvise(mmap.MADV_DONTNEED, start, size)
                return
            address = ctypes.addressof(ctypes.c_char.from_buffer(self.buffer, start))
            access = mmap.PROT_READ | mmap.PROT_WRITE
            if _map_call()(address, size, access, _PRIVATE | _FIXED, -1, 0) != address:
                raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))

    @cache
    def _map_call() -> Any:
        """C's `mmap`, since Python's cannot put new pages in the place of old ones."""
        call = ctypes.CDLL(None, use_errno=True).mmap
        call.argtypes = [ctypes.c_void_p, ctypes.c_size_t, *[ctypes.c_int] * 3, ctypes.c_int64]
        call.restype = ctypes.c_void_p
        return call
