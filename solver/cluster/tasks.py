"""What a worker runs. Each task may be run twice, even at once: it only ever adds a true piece.

A worker keeps its table between the tasks of a job, and runs one task at a time on all its threads.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from distributed import get_worker

from strongsolve.db.reader import Reader
from strongsolve.kit.errors import StrongsolveError
from strongsolve.kit.game import Position
from strongsolve.kit.version import VERSION
from strongsolve.solver import backward, faults, machine_limits
from strongsolve.solver.cluster.parcel import Parcel
from strongsolve.solver.compiler.program import Program
from strongsolve.solver.joining import Cost, join
from strongsolve.solver.plan import Budget, Job, Part, Tiers, require_fit
from strongsolve.solver.pool import Pool
from strongsolve.solver.session import Session
from strongsolve.solver.solve import solve_here
from strongsolve.solver.store import Store
from strongsolve.solver.survey import Survey
from strongsolve.solver.verify import Verdict, verify
from strongsolve.solver.workdir import WorkDir

# Dask pauses a worker at 80% of its limit.
_SHARE_OF_LIMIT = 0.75


@dataclass(frozen=True)
class Brief:
    """All that a worker needs to know of a job."""

    run: str  # differs for each run of a client
    version: str
    parcel: Parcel
    custom_start: Position | None
    compiled: bool
    work: WorkDir
    memory: str | int | None
    checkpoint: float
    most_parts: int


class _Bench:
    def __init__(self, brief: Brief) -> None:
        # The client has checked the workers that were there at the start, but more may join.
        if brief.version != VERSION or not brief.work.folder.is_dir():
            raise StrongsolveError(
                f"the worker {get_worker().address} needs strongsolve {brief.version}, and to see "
                f"{brief.work.folder}"
            )
        self.brief = brief
        job = Job(brief.parcel.open(), brief.custom_start)
        budget = _budget(brief.memory, job.game.size)
        program = Program(job.game, job.discovered, brief.compiled)
        self.session = Session(
            job, program, Pool(budget.threads), budget, brief.work, brief.checkpoint
        )
        self.tiers = Tiers.of(job.game)

    @cached_property
    def store(self) -> Store:
        session = self.session
        return Store(session.job.game, self.tiers, session.program, session.pool, session.budget)

    @cached_property
    def survey(self) -> Survey:
        return Survey(self.session, self.store, _ignore)

    def parts(self, tier: int) -> list[Part]:
        return self.tiers.parts(tier, self.brief.most_parts)


_turn = threading.Lock()
_bench: _Bench | None = None


def check_fit(brief: Brief) -> None:
    """Build the game, and refuse a job that this worker cannot hold."""
    with _at_work(brief) as bench:
        require_fit(bench.session.job, bench.session.budget, brief.work.folder, brief.work.size())


def survey_part(brief: Brief, part: Part, *_after: None) -> None:
    with _at_work(brief) as bench:
        above = (tier for tier in bench.tiers.order if part.tier in bench.tiers.children(tier))
        bench.survey.run_part(part, [parent for tier in above for parent in bench.parts(tier)])


def solve_part(brief: Brief, part: Part, *_after: None) -> None:
    with _at_work(brief) as bench:
        bench.survey.drop_marks()
        bench.store.release_all_but([part.tier, *bench.tiers.children(part.tier)])
        backward.solve_part(bench.session, bench.store, part, bench.parts(part.tier), _ignore)
        bench.store.wait_for_readers()


def count_tier(brief: Brief, tier: int, *_after: None) -> None:
    with _at_work(brief) as bench:
        backward.count_tier(bench.session, bench.store, tier)


def join_pieces(brief: Brief, cost: Cost) -> Path:
    with _at_work(brief) as bench:
        return join(bench.session, bench.tiers, None, cost)


def solve_whole(brief: Brief) -> Path:
    """For a game whose hashes are discovered, and so are all one tier."""
    with _at_work(brief) as bench:
        return solve_here(bench.session)


def verify_file(parcel: Parcel, path: Path, memory: str | int | None) -> Verdict:
    with _turn:
        _drop_bench()
        reader, budget = Reader(path), _budget(memory, None)
        try:
            return verify(reader, parcel.open(), None, budget.threads, budget.limit, None)
        finally:
            reader.close()


def forget(run: str) -> None:
    """Free a job's memory, and stop its task if one is running."""
    if (bench := _bench) and bench.brief.run == run:
        bench.session.pool.stop[0] = 1
        if _turn.acquire(blocking=False):
            _drop_bench()
            _turn.release()


def passed(*_after: None) -> None:
    """Stands for many tasks, so that each that follows need not name them all."""


@contextmanager
def _at_work(brief: Brief) -> Iterator[_Bench]:
    global _bench
    with _turn:
        if _bench is None or _bench.brief.run != brief.run:
            _drop_bench()
            _bench = _Bench(brief)
        try:
            with faults.explained(_bench.session):
                yield _bench
        except BaseException:
            _drop_bench()
            raise


def _drop_bench() -> None:
    global _bench
    if _bench:
        _bench.session.pool.close()
    _bench = None


def _budget(memory: str | int | None, slots: int | None) -> Budget:
    worker = get_worker()
    limit = worker.memory_manager.memory_limit
    default = int(limit * _SHARE_OF_LIMIT) if limit else machine_limits.default_memory()
    return Budget.of(worker.state.nthreads, memory or default, slots)


def _ignore(share: float) -> None:
    """The client measures progress by the tasks that end."""
