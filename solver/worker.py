"""What a Dask worker runs. A task may be run twice, even at once: it only ever adds a true piece.

A worker keeps its table between the tasks of a job, and runs one task at a time on all its threads.
"""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

from distributed import get_worker

from strongsolve import system
from strongsolve.db.reader import Reader
from strongsolve.kit.errors import StrongsolveError
from strongsolve.kit.game import Position
from strongsolve.kit.version import VERSION
from strongsolve.solver.checks import faults
from strongsolve.solver.checks.audit import audit
from strongsolve.solver.compiler.program import Program
from strongsolve.solver.executor import Executor
from strongsolve.solver.passes import backward
from strongsolve.solver.passes.join import Cost, join
from strongsolve.solver.passes.reach import Reach
from strongsolve.solver.plan import require_fit
from strongsolve.solver.run import pieces
from strongsolve.solver.run.job import Job
from strongsolve.solver.run.members import Members
from strongsolve.solver.run.parcel import Parcel
from strongsolve.solver.run.pool import Pool
from strongsolve.solver.run.session import Session, no_progress
from strongsolve.solver.run.workdir import WorkDir
from strongsolve.solver.table.budget import Budget
from strongsolve.solver.table.choice import Tables
from strongsolve.solver.table.store import Store
from strongsolve.solver.table.tiers import Part, Tiers
from strongsolve.solver.verify import Verdict, verify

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
    by_graph: bool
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
        job = job if brief.by_graph else job.for_kernels() or job
        budget = _budget(brief.memory, job.game.size)
        program = Program(job.game, job.discovered, brief.compiled)
        self.session = Session(
            job, program, Pool(budget.threads), budget, no_progress, brief.work, brief.checkpoint
        )
        self.tiers = Tiers.of(job.game)
        self.reach: Reach | None = None  # it keeps a tier's marks for the next part

    @cached_property
    def tables(self) -> Tables:
        session, finished = self.session, partial(pieces.read_records, self.brief.work)
        return Tables(session.job.game, session.program, session.pool, session.budget, finished)

    def parts(self, tier: int) -> list[Part]:
        return parts_of(self.tiers, tier, self.brief.most_parts)


_turn = threading.Lock()
_bench: _Bench | None = None


def parts_of(tiers: Tiers, tier: int, most: int) -> list[Part]:
    return tiers.cut(tiers.whole(tier), -(-tiers.size([tier]) // most))


def check_fit(brief: Brief) -> None:
    """Build the game, and refuse a job that this worker cannot hold."""
    with _at_work(brief) as bench:
        require_fit(bench.session.job, bench.session.budget, brief.work.folder, brief.work.size())


def reach_part(brief: Brief, part: Part, *_after: None) -> None:
    with _at_work(brief) as bench:
        above = (tier for tier in bench.tiers.order if part.tier in bench.tiers.children(tier))
        bench.reach = bench.reach or Reach(bench.session, Members(bench.session), _ignore)
        bench.reach.run_part(part, [parent for tier in above for parent in bench.parts(tier)])


def solve_part(brief: Brief, part: Part, *_after: None) -> None:
    with _at_work(brief) as bench:
        session, bench.reach = bench.session, None
        members = Members(session).source(bench.parts(part.tier)) if session.job.marked else None

        def solve(store: Store) -> None:
            store.keep_only([part.tier, *bench.tiers.children(part.tier)])
            for smaller in store.parts(part):
                backward.solve_part(session, store, smaller, members, audit, _ignore)
            store.wait_for_saves()

        bench.tables.use(solve)


def join_pieces(brief: Brief, cost: Cost) -> Path:
    with _at_work(brief) as bench:
        return join(bench.session, bench.tiers, None, cost)


def solve_whole(brief: Brief) -> Path:
    """For a game whose hashes are discovered, and so are all one tier, or for a listed graph."""
    with _at_work(brief) as bench:
        return (Executor().draft_by_graph if brief.by_graph else Executor().draft)(bench.session)


def verify_file(parcel: Parcel, path: Path, memory: str | int | None) -> Verdict:
    with _turn:
        _drop_bench()
        budget = _budget(memory, None)
        with closing(Reader(path)) as reader:
            return verify(reader, parcel.open(), None, budget.threads, budget.limit, None)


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
    default = int(limit * _SHARE_OF_LIMIT) if limit else system.default_memory()
    return Budget.of(worker.state.nthreads, memory or default, slots)


def _ignore(share: float) -> None:
    """The client measures progress by the tasks that end."""
