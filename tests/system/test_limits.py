"""A container's limits are the machine's size."""

import os

import pytest

from strongsolve import system
from strongsolve.system import limits

MB = 1 << 20


@pytest.fixture
def container(tmp_path, monkeypatch):
    def make(membership, files):
        for name, text in {"cgroup": membership, **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{text}\n")

    monkeypatch.setattr(limits, "_CGROUPS", tmp_path)
    monkeypatch.setattr(limits, "_MEMBERSHIP", tmp_path / "cgroup")
    monkeypatch.setattr(limits, "resident", lambda: 200 * MB)
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    return make


@pytest.mark.parametrize(
    ("most", "high", "budget"),
    [(300 * MB, "max", 285), ("max", 300 * MB, 285), (400 * MB, 300 * MB, 285), ("max", MB, 200)],
)
def test_memory_is_within_the_least_limit_above_the_process(most, high, budget, container):
    used = {"memory.current": 250 * MB, "memory.stat": f"anon 7\ninactive_file {50 * MB}"}
    outer = used | {"memory.max": most, "memory.high": high}
    inner = used | {"memory.max": "max", "memory.high": "max"}
    files = {f"job/{name}": text for name, text in outer.items()}
    container("0::/job/step", files | {f"job/step/{name}": text for name, text in inner.items()})
    assert system.default_memory() == budget * MB


def test_memory_limit_of_version_1(container):
    limit = {"memory.limit_in_bytes": 300 * MB, "memory.usage_in_bytes": 200 * MB}
    container("4:memory:/docker/id", {f"memory/{name}": text for name, text in limit.items()})
    assert system.default_memory() == 285 * MB


@pytest.mark.parametrize(("quota", "threads"), [("250000 100000", 3), ("max 100000", 64), ("", 64)])
def test_cpu_quota_of_version_2(quota, threads, container):
    container("0::/job", {"job/cpu.max": quota})
    assert system.default_threads() == threads


@pytest.mark.parametrize("mount", ["cpu,cpuacct/job", "cpu/job", "cpu"])
@pytest.mark.parametrize(("quota", "threads"), [(400_000, 4), (20_000, 1), (-1, 64)])
def test_cpu_quota_of_version_1(mount, quota, threads, container):
    files = {f"{mount}/cpu.cfs_quota_us": quota, f"{mount}/cpu.cfs_period_us": 100_000}
    container("5:cpuset:/\n3:cpu,cpuacct:/job", files)
    assert system.default_threads() == threads
