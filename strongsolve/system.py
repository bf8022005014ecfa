"""All that depends on the operating system: limits, memory maps, locks, files and processes."""

import fcntl
import math
import mmap
import os
import platform
import resource
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

PAGE_BYTES = mmap.PAGESIZE
HANG_UP = signal.SIGHUP  # the terminal was closed

_NO_RESERVE = getattr(mmap, "MAP_NORESERVE", 0x4000 if sys.platform == "linux" else 0)
_SHARE_OF_FREE = 0.85
_CGROUPS = Path("/sys/fs/cgroup")
_MEMBERSHIP = Path("/proc/self/cgroup")


def zero_pages(size: int, huge: bool) -> mmap.mmap:
    """Zeros that take memory only where they are written, a small or a `huge` page at a time."""
    pages = mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE | _NO_RESERVE)
    with suppress(OSError, AttributeError):
        pages.madvise(mmap.MADV_HUGEPAGE if huge else mmap.MADV_NOHUGEPAGE)
    return pages


def give_back(pages: mmap.mmap, start: int, size: int) -> None:
    """Turn whole pages into zeros that take no memory."""
    if sys.platform != "linux":  # Elsewhere they may keep what they held.
        for first in range(start, start + size, PAGE_BYTES):
            if pages[first : first + PAGE_BYTES].strip(b"\0"):
                pages[first : first + PAGE_BYTES] = bytes(PAGE_BYTES)
    pages.madvise(mmap.MADV_DONTNEED, start, size)


def try_lock(descriptor: int) -> bool:
    """Lock a file until it is closed, unless another process has it."""
    with suppress(BlockingIOError):
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        return True
    return False


def read_at(descriptor: int, offset: int, size: int) -> bytes:
    """Threads may do this at once."""
    return os.pread(descriptor, size, offset)


def sync_folder(folder: Path) -> None:
    """Make a rename in it outlast a power cut."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def fork(run: Callable[[], object]) -> int:
    """Call `run` in a copy of this process, which leaves signals to this one and ends with it."""
    parent = os.getpid()
    with warnings.catch_warnings(action="ignore"):  # of other threads, which the copy never needs
        if child := os.fork():
            return child

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.1)
        os._exit(1)

    try:
        for number in (signal.SIGINT, signal.SIGTERM, HANG_UP):
            signal.signal(number, signal.SIG_IGN)
        threading.Thread(target=watch, daemon=True).start()
        run()
    finally:
        os._exit(0)


def end(child: int) -> None:
    with suppress(OSError):
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)


def default_threads() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    for folder in _control_groups("cpu"):
        with suppress(OSError, ValueError):
            quota, period = map(int, (folder / "cpu.max").read_text().split())
            cores = min(cores, math.ceil(quota / period))
    return cores


def default_memory() -> int:
    """Most of what is free, and what the process already has."""
    free = _psutil().virtual_memory().available
    for folder in _control_groups("memory"):
        for limit, usage in (("max", "current"), ("limit_in_bytes", "usage_in_bytes")):
            with suppress(OSError, ValueError):
                used = int((folder / f"memory.{usage}").read_text()) - _reclaimable(folder)
                free = min(free, int((folder / f"memory.{limit}").read_text()) - used)
    return int(free * _SHARE_OF_FREE) + resident()


def resident() -> int:
    return int(_psutil().Process().memory_info().rss)


def peak_resident() -> int:
    with suppress(OSError):
        # Unlike getrusage, this does not count the process that started this one.
        for line in Path("/proc/self/status").read_text().splitlines():
            if line.startswith("VmHWM:"):
                return int(line.split()[1]) * 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak if sys.platform == "darwin" else peak * 1024


def hardware() -> str:
    processor = platform.processor() or platform.machine()
    with suppress(OSError), Path("/proc/cpuinfo").open() as lines:
        names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
        processor = next(names, processor)
    memory = _psutil().virtual_memory().total / (1 << 30)
    return f"{processor}, {os.cpu_count()} cores, {memory:.0f} GB, {platform.system()}"


def _psutil() -> Any:
    import psutil  # here, since a look-up should not wait for it

    return psutil


def _control_groups(controller: str) -> Iterator[Path]:
    """This process's group and those above it, in version 2 and version 1."""
    with suppress(OSError, ValueError):
        for line in _MEMBERSHIP.read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            if not controllers or controller in controllers.split(","):
                group = Path(path.lstrip("/"))
                yield from (_CGROUPS / controllers / part for part in (group, *group.parents))


def _reclaimable(folder: Path) -> int:
    """Cached files count as used, but give way."""
    with suppress(OSError, ValueError):
        stats = dict(line.split() for line in (folder / "memory.stat").read_text().splitlines())
        names = ("inactive_file", "active_file")
        return sum(int(stats.get(f"total_{name}", stats.get(name, 0))) for name in names)
    return 0
