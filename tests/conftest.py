import hashlib
import json
import os
import time
from pathlib import Path
from typing import NamedTuple

import pytest
from filelock import FileLock
from hypothesis import HealthCheck, settings

import strongsolve
from strongsolve.scripts import cli

os.environ.setdefault("STRONGSOLVE_CACHE", str(Path(__file__).parents[1] / ".pytest_cache/kernels"))
# Small as the tests' games are, they go through the kernels unless a test asks for `as_usual`.
os.environ["STRONGSOLVE_COMPILE"] = "1"
pytest.register_assert_rewrite("naive")

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


class SteadyClock:
    """The time, with no step of over 10 ms between two readings."""

    def __init__(self):
        self._shown = self._read = time.monotonic()

    def monotonic(self):
        before, self._read = self._read, time.monotonic()
        self._shown += min(self._read - before, 0.01)
        return self._shown


@pytest.fixture(autouse=True)
def steady_checks(monkeypatch):
    """Checks sample for a time, and one pause of a busy machine must not use that up."""
    for module in ("checker", "hints"):
        monkeypatch.setattr(f"strongsolve.solver.checks.{module}.time", SteadyClock())


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Run a command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*words):
        capsys.readouterr()
        status = cli.main([str(word) for word in words])
        return Run(status, *capsys.readouterr())

    return run


@pytest.fixture
def plain(monkeypatch):
    """Games run uncompiled, through the same kernels. Compiling a game takes some seconds."""
    monkeypatch.setenv("STRONGSOLVE_COMPILE", "interpret")


@pytest.fixture
def as_usual(monkeypatch):
    """The policy decides what is compiled, as it does for a user with nothing cached."""
    monkeypatch.delenv("STRONGSOLVE_COMPILE")
    monkeypatch.setattr("strongsolve.solver.compiler.policy.was_compiled", lambda game: False)


@pytest.fixture(scope="session")
def solved(tmp_path_factory):
    """The path of a spec's database, solved once for all tests. Do not change the file."""
    folder = tmp_path_factory.getbasetemp()
    folder = (folder.parent if "PYTEST_XDIST_WORKER" in os.environ else folder) / "solved"
    folder.mkdir(exist_ok=True)

    def solved(spec, compiled=True):
        path = folder / f"{hashlib.sha256(f'{spec} {compiled}'.encode()).hexdigest()[:16]}.h5"
        with FileLock(path.with_suffix(".lock")), pytest.MonkeyPatch.context() as patch:
            patch.setenv("STRONGSOLVE_COMPILE", "1" if compiled else "interpret")
            strongsolve.solve(spec, path).close()
        return path

    return solved
