"""What the passes over one database share: threads, a budget, and kernels compiled on demand."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from strongsolve.db.reader import Reader
from strongsolve.games import LoadedGame
from strongsolve.games._files import blaming_the_game
from strongsolve.kit.errors import GameError
from strongsolve.kit.game import Game
from strongsolve.solver import preflight
from strongsolve.solver.compiler.program import CompileError, Program
from strongsolve.solver.kernels.machine import Array
from strongsolve.solver.loading import job_of
from strongsolve.solver.plan import Budget, Job, Tiers
from strongsolve.solver.pool import GameFailure, Pool
from strongsolve.solver.session import Progress, no_progress
from strongsolve.solver.store import Store, index_buckets

Result = TypeVar("Result")

# Plain Python gets through this many positions sooner than a kernel is compiled.
WORTH_COMPILING = 3000


@dataclass
class Workspace:
    reader: Reader
    job: Job
    budget: Budget
    pool: Pool
    progress: Progress
    work: int  # about how many positions the kernels will be given

    @property
    def game(self) -> Game:
        return self.job.game

    @cached_property
    def tiers(self) -> Tiers:
        return Tiers.of(self.game, self.reader.header.slots if self.job.discovered else None)

    @cached_property
    def program(self) -> Program:
        if self.work < WORTH_COMPILING:
            return Program(self.game, self.job.discovered, compiled=False)
        self.progress("compiling", None)
        return preflight.prepare(self.job, self.pool)

    def exactly(self, attempt: Callable[[], Result]) -> Result:
        """Do a task, and all of it again in plain Python if compiled code cannot follow that."""
        try:
            return attempt()
        except (GameFailure, CompileError) as failure:
            self.give_up_compiling(failure)
        return attempt()

    def give_up_compiling(self, failure: GameFailure | CompileError) -> None:
        self.program = preflight.instead_of_compiled(self.job, failure)
        vars(self).pop("store", None)

    @cached_property
    def hashes(self) -> Array | None:
        """Each slot's hash, in a discovered database."""
        if not self.job.discovered:
            return None
        slots = self.reader.header.slots
        self.budget.require(9 * slots, f"holding {slots:,} positions")
        return self.reader.hashes()

    @cached_property
    def store(self) -> Store:
        """A table with no records yet, in which kernels can find the slot of a hash."""
        return Store(self.game, self.tiers, self.program, self.pool, self.budget, self.hashes)

    @property
    def index_bytes(self) -> int:
        """What `store` takes before it holds any records."""
        slots = self.reader.header.slots
        return 8 * slots + slots // 8 + 4 * index_buckets(slots) if self.job.discovered else 0


@contextmanager
def working_on(
    reader: Reader,
    loaded: LoadedGame,
    threads: int | None,
    memory: str | int | None,
    progress: Progress | None,
) -> Iterator[Workspace]:
    header, budget = reader.header, Budget.of(threads, memory, reader.header.slots)
    budget.require(0, f"reading {reader.path}")
    with Pool(budget.threads) as pool:
        job = job_of(reader, loaded)
        try:
            yield Workspace(
                reader, job, budget, pool, progress or no_progress, header.unique_positions
            )
        except GameFailure as failure:
            raise GameError(
                f"{loaded.spec} fails on the hash {failure.number}: `strongsolve verify` checks "
                "the file, and `strongsolve check` the game"
            ) from None
        except (OSError, MemoryError):
            raise
        except Exception:
            with blaming_the_game():
                raise
