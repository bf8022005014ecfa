"""What this process may use of the machine: cores and memory, a container's limits included."""

import math
import os
import platform
import resource
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

_SHARE_OF_FREE = 0.85
_CGROUPS = Path("/sys/fs/cgroup")
_MEMBERSHIP = Path("/proc/self/cgroup")


def default_threads() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    for folder in _control_groups("cpu"):
        with suppress(OSError, ValueError):
            quota, period = map(int, (folder / "cpu.max").read_text().split())
            cores = min(cores, math.ceil(quota / period))
    return cores


def default_memory() -> int:
    """Most of what is free, and what the process already has."""
    free = psutil.virtual_memory().available
    for folder in _control_groups("memory"):
        for limit, usage in (("max", "current"), ("limit_in_bytes", "usage_in_bytes")):
            with suppress(OSError, ValueError):
                used = int((folder / f"memory.{usage}").read_text()) - _reclaimable(folder)
                free = min(free, int((folder / f"memory.{limit}").read_text()) - used)
    return int(free * _SHARE_OF_FREE) + resident()


def resident() -> int:
    return int(psutil.Process().memory_info().rss)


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
    memory = psutil.virtual_memory().total / (1 << 30)
    return f"{processor}, {os.cpu_count()} cores, {memory:.0f} GB, {platform.system()}"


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
