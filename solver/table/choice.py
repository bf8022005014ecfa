"""Chooses a table by the budget: dense if that fits, and else compact."""

from collections.abc import Callable
from typing import TypeVar

from strongsolve.kit.game import Game
from strongsolve.solver.compiler.machine import Array
from strongsolve.solver.compiler.program import Program
from strongsolve.solver.table.bare import Threads
from strongsolve.solver.table.budget import Budget, NoRoom
from strongsolve.solver.table.compact import CompactStore
from strongsolve.solver.table.pages import Source
from strongsolve.solver.table.store import Store
from strongsolve.solver.table.tiers import Tiers

Result = TypeVar("Result")


class Tables:
    """`finished` is where the records of solved tiers are."""

    def __init__(
        self,
        game: Game,
        program: Program,
        pool: Threads,
        budget: Budget,
        finished: Source,
        hashes: Array | None = None,
    ) -> None:
        tiers = Tiers.of(game, None if hashes is None else len(hashes))
        self._given = game, tiers, program, pool, budget, finished
        is_dense = hashes is not None or tiers.dense_bytes() <= budget.room
        self.store = Store(*self._given, hashes) if is_dense else CompactStore(*self._given)

    def use(self, work: Callable[[Store], Result]) -> Result:
        """If a dense table widens past the budget, `work` starts again on a compact one."""
        try:
            return work(self.store)
        except NoRoom:
            if self.store.compact or len(self.store.table.hashes):
                raise
        self.store.keep_only([])
        self.store = CompactStore(*self._given)
        return work(self.store)
