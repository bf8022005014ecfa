"""The cores and the memory that this process may use, in a container too, and what it has used."""

import math
import os
import platform
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

_SHARE_OF_FREE = 0.85
_CGROUPS = Path("/sys/fs/cgroup")
_MEMBERSHIP = Path("/proc/self/cgroup")
# Past `high`, a process is not killed, but slowed until it is of no use.
_MEMORY_LIMITS = (("max", "current"), ("high", "current"), ("limit_in_bytes", "usage_in_bytes"))
_CPU_QUOTAS = (("max",), ("cfs_quota_us", "cfs_period_us"))


def default_threads() -> int:
    cores = os.cpu_count() or 1
    if sys.platform == "linux":
        cores = len(os.sched_getaffinity(0))
    for folder in _control_groups("cpu"):
        for names in _CPU_QUOTAS:
            with suppress(OSError, ValueError):
                quota, period = (
                    int(word) for name in names for word in _words(folder, "cpu", name)
                )
                cores = min(cores, math.ceil(quota / period)) if quota > 0 else cores
    return cores


def default_memory() -> int:
    """Most of what is free, and what the process already has."""
    free = _psutil().virtual_memory().available
    for folder in _control_groups("memory"):
        for names in _MEMORY_LIMITS:
            with suppress(OSError, ValueError):
                limit, used = (int(*_words(folder, "memory", name)) for name in names)
                free = min(free, max(limit - used + _reclaimable(folder), 0))
    return int(free * _SHARE_OF_FREE) + resident()


def resident() -> int:
    return int(_psutil().Process().memory_info().rss)


def peak_resident() -> int:
    if sys.platform == "win32":
        return int(_psutil().Process().memory_info().peak_wset)
    import resource

    with suppress(OSError):
        # Unlike getrusage, this does not count the process that started this one.
        for line in Path("/proc/self/status").read_bytes().splitlines():
            if line.startswith(b"VmHWM:"):
                return int(line.split()[1]) * 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak if sys.platform == "darwin" else peak * 1024


def hardware() -> str:
    memory = _psutil().virtual_memory().total / (1 << 30)
    return f"{_processor()}, {os.cpu_count()} cores, {memory:.0f} GB, {platform.system()}"


def _processor() -> str:
    with suppress(OSError), Path("/proc/cpuinfo").open(encoding="utf-8") as lines:
        for line in lines:
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return platform.processor() or platform.machine()


def _psutil() -> Any:
    import psutil  # here, since a look-up should not wait for it

    return psutil


def _control_groups(controller: str) -> Iterator[Path]:
    """This process's group and those above it, in version 2 and version 1."""
    with suppress(OSError, ValueError):
        for line in _MEMBERSHIP.read_text(encoding="utf-8").splitlines():
            _, controllers, path = line.split(":", 2)
            if not controllers or controller in controllers.split(","):
                group = Path(path.lstrip("/"))
                # Controllers that share a hierarchy may be mounted under one name or under all.
                for mount in {controllers, controllers and controller}:
                    yield from (_CGROUPS / mount / part for part in (group, *group.parents))


def _words(folder: Path, controller: str, name: str) -> list[str]:
    return (folder / f"{controller}.{name}").read_text(encoding="ascii").split() or [""]


def _reclaimable(folder: Path) -> int:
    """Cached files count as used, but give way."""
    with suppress(OSError, ValueError):
        words = _words(folder, "memory", "stat")
        stats = dict(zip(words[::2], words[1::2], strict=True))
        names = ("inactive_file", "active_file")
        return sum(int(stats.get(f"total_{name}", stats.get(name, 0))) for name in names)
    return 0
