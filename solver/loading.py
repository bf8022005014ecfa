"""A finished database in the solver's table, for the passes that examine it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise

from strongsolve.db.reader import Reader
from strongsolve.games import LoadedGame
from strongsolve.kit.text import parse_position
from strongsolve.solver import preflight
from strongsolve.solver.compiler.program import Program
from strongsolve.solver.plan import Budget, Job, Tiers
from strongsolve.solver.pool import Pool
from strongsolve.solver.store import Store


@dataclass(frozen=True)
class LoadedDatabase:
    """Kernels run as `pool.call(program(kernel), store.table, ...)`, on the pool's threads."""

    reader: Reader
    job: Job
    program: Program
    pool: Pool
    store: Store

    def open_tier(self, tier: int) -> None:
        """Bring a tier's members and records into the table, and its children's records."""
        store, table = self.store, self.store.table
        if len(store.tiers.tiers) > 1:
            store.members.release(table.first, table.last)
        store.focus(tier)
        missing = store.hold([tier, *store.tiers.children(tier)], f"reading tier {tier}")
        for number in {tier, *missing}:
            store.fill(number, self.reader.records, members=number == tier)


def job_of(reader: Reader, loaded: LoadedGame) -> Job:
    """The job that a database is the result of."""
    header = reader.header
    job = Job(loaded, parse_position(loaded.game, header.start) if header.custom_start else None)
    if (job.discovered, job.every_legal_slot) != (header.discovered, header.every_legal_slot):
        raise reader.damaged("its header does not match its game")
    if not job.discovered and Tiers.of(job.game).bounds != reader.bounds:
        raise reader.damaged("its tiers are not its game's")
    return job


@contextmanager
def loading(
    reader: Reader, loaded: LoadedGame, threads: int | None, memory: str | int | None
) -> Iterator[LoadedDatabase]:
    """Threads, compiled kernels and an empty table for a database, within a memory budget."""
    job, slots = job_of(reader, loaded), reader.header.slots
    budget, hashes = Budget.of(threads, memory, slots), None
    if job.discovered:
        budget.require(9 * slots, f"holding {slots:,} positions")
        hashes = reader.hashes()
        starts = range(0, slots, 1 << 20)
        for part in (hashes[first : last + 1] for first, last in pairwise([*starts, slots])):
            if part[0] < 0 or (part[1:] <= part[:-1]).any():
                raise reader.damaged("its hashes are out of order")
    with Pool(budget.threads) as pool:
        program = preflight.prepare(job, pool)
        tiers = Tiers.of(job.game, slots if job.discovered else None)
        store = Store(job.game, tiers, program, pool, budget, hashes)
        yield LoadedDatabase(reader, job, program, pool, store)
