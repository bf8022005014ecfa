"""A finished database in the solver's table, for the passes that examine it."""

from dataclasses import dataclass
from itertools import pairwise

from strongsolve.db.reader import Reader
from strongsolve.games import LoadedGame
from strongsolve.kit.text import parse_position
from strongsolve.solver.compiler.program import Program
from strongsolve.solver.kernels.machine import Array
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

    @classmethod
    def of(
        cls, reader: Reader, job: Job, program: Program, pool: Pool, budget: Budget
    ) -> "LoadedDatabase":
        """With a table that is still empty."""
        hashes = _checked_hashes(reader, budget) if job.discovered else None
        tiers = Tiers.of(job.game, reader.header.slots if job.discovered else None)
        return cls(
            reader, job, program, pool, Store(job.game, tiers, program, pool, budget, hashes)
        )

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


def _checked_hashes(reader: Reader, budget: Budget) -> Array:
    slots = reader.header.slots
    budget.require(9 * slots, f"holding {slots:,} positions")
    hashes, starts = reader.hashes(), range(0, slots, 1 << 20)
    for part in (hashes[first : last + 1] for first, last in pairwise([*starts, slots])):
        if part[0] < 0 or (part[1:] <= part[:-1]).any():
            raise reader.damaged("its hashes are out of order")
    return hashes
