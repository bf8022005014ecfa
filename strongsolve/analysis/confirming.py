"""Checks many positions against their own moves at once, so that a long list stays quick.

They and their children make a small discovered table, on which the solver's proof runs.
"""

import numpy as np

from strongsolve.analysis.record_cache import RecordCache
from strongsolve.kit.game import Game
from strongsolve.solver.compiler.machine import Array
from strongsolve.solver.compiler.program import Program, general
from strongsolve.solver.passes import prove_kernels, walk_kernels
from strongsolve.solver.passes.walk_kernels import HASH, QUEUE_ROWS, Marks
from strongsolve.solver.run.pool import Pool
from strongsolve.solver.table.bare import bare_table, index_buckets
from strongsolve.solver.table.budget import Budget
from strongsolve.solver.table.choice import Tables

_MOST_HASHES = 1 << 20  # in hand at once


def confirmed(game: Game, keys: Array, program: Program, cache: RecordCache, pool: Pool) -> Array:
    """Whether each canonical hash is shown to have the record that its moves call for."""
    program = program.having(discovered=True)
    (unique, places) = np.unique(keys, return_inverse=True)
    sure, done = np.zeros(len(unique), np.bool_), 0

    def with_children() -> tuple[Array, int]:
        """The next hashes, then the children of so many of them."""
        some = unique[done:][: _MOST_HASHES // 8]
        queue = np.zeros((QUEUE_ROWS, _MOST_HASHES), np.int64)
        queue[HASH, : len(some)], reached = some, np.zeros(index_buckets(_MOST_HASHES), np.int64)
        general(4 * len(some))(walk_kernels.remember)(reached, some)
        arguments = bare_table(game, pool), Marks(reached), queue, 0, len(some), 1
        count, end = pool.call(program(walk_kernels.walk), *arguments)
        return queue[HASH, :end], count

    def follow(hashes: Array, count: int) -> Array:
        held, due = cache.records(hashes, pool), np.empty(count, np.int64)
        budget = Budget.of(pool.threads, None, len(hashes))
        store = Tables(
            game, program, pool, budget, lambda one: held[one.first : one.last], hashes
        ).store
        store.open(store.tiers.whole(0))
        store.load(store.finished)
        pool.compute(program(prove_kernels.list_due_records), store.table, due)
        return np.asarray(due == held[:count])

    while done < len(unique) and (found := pool.restarting(with_children))[1]:
        sure[done : done + found[1]] = follow(*found)
        done += found[1]
    return sure[places]
