"""The forward pass of a game with no `size`: finds the reachable hashes, and sorts them."""

from collections import deque
from functools import partial
from itertools import islice

import numpy as np

from strongsolve.games._behaviour import canonical_hash
from strongsolve.kit.errors import ResourceError
from strongsolve.kit.sizes import size_text
from strongsolve.solver.compiler.program import general
from strongsolve.solver.kernels import forward
from strongsolve.solver.kernels.forward import EXPANDED, QUEUED
from strongsolve.solver.kernels.machine import Array
from strongsolve.solver.pages import Pages
from strongsolve.solver.session import Session
from strongsolve.solver.store import bare_table, index_buckets

MOST_POSITIONS = (1 << 32) - 2  # the index holds slots as 32-bit numbers
_FINISHED, _CHECKPOINT = "hashes", "discovery"
_QUEUE = 1 << 17
_TASKS_PER_THREAD = 4


def discover(session: Session) -> Array:
    """Run or resume the pass. Returns the canonical hashes, ascending."""
    if notes := session.work.notes(_FINISHED):
        session.budget.require(8 * notes["count"], f"holding {notes['count']:,} positions")
        with session.work.open(_FINISHED) as piece:
            return piece.array("hashes", Pages(notes["count"], np.int64).array)
    hashes = _Discovery(session, resume=session.work.notes(_CHECKPOINT) is not None).run()
    # Neither a checkpoint nor a stop can take hashes that are half sorted.
    with session.pool.ticking(lambda: None):
        session.pool.run(np.ndarray.sort, [hashes])
    session.work.save(_FINISHED, {"count": len(hashes)}, [("hashes", hashes)], durable=True)
    session.work.remove(_CHECKPOINT)
    return hashes


class _Discovery:
    def __init__(self, session: Session, resume: bool) -> None:
        self._session, self._pool = session, session.pool
        self._table = bare_table(session.job.game, session.pool.stop)
        self._queue_length = _QUEUE
        self._expanded = Pages(
            min(max(session.budget.room // 8, 1), MOST_POSITIONS), np.int64
        ).array
        self._count = 0  # of `_expanded`
        self._seen = np.zeros(0, np.int64)
        self._waiting: deque[Array] = deque()
        self._waiting_count = 0
        if not resume:
            self._wait(np.array([canonical_hash(session.job.game, session.job.start)]))
            return
        with session.work.open(_CHECKPOINT) as piece:
            self._count = piece.notes["count"]
            self._require_room(self._count + piece.notes["waiting"], 0)
            piece.array("expanded", self._expanded[: self._count])
            for name in piece.names("waiting"):
                self._wait(piece.array(name))

    def run(self) -> Array:
        with self._session.checkpointing(self._save):
            while self._waiting:
                self._pool.restarting(self._round)
                self._session.report(f"found {self._count + self._waiting_count:,} positions", None)
        return self._expanded[: self._count]

    def _round(self) -> None:
        """Expand some batches. Until all are done, nothing changes that a checkpoint holds."""
        tasks = min(len(self._waiting), _TASKS_PER_THREAD * self._pool.threads)
        self._grow(self._count + self._waiting_count + tasks * self._queue_length)
        # A round that stops leaves hashes in the set that no batch holds, so the set is dropped.
        seen, self._seen = self._seen, self._seen[:0].copy()
        # Taking the newest first keeps the waiting list short.
        batches = list(islice(reversed(self._waiting), tasks))
        results = self._pool.run(partial(self._expand, seen), batches)
        self._seen = seen
        for _ in batches:
            self._waiting_count -= len(self._waiting.pop())
        for expanded, waiting in results:
            self._expanded[self._count : self._count + len(expanded)] = expanded
            self._count += len(expanded)
            self._wait(waiting)
            if not len(expanded):
                self._queue_length *= 2

    def _expand(self, seen: Array, batch: Array) -> tuple[Array, Array]:
        queue = np.empty(self._queue_length, np.int64)
        queue[: len(batch)] = batch
        cursor = np.array([0, len(batch)])
        kernel = self._session.program(forward.discover)
        self._pool.call(kernel, self._table, seen, queue, cursor)
        return queue[: cursor[EXPANDED]], queue[cursor[EXPANDED] : cursor[QUEUED]]

    def _wait(self, hashes: Array) -> None:
        step = self._queue_length // 8
        self._waiting += (hashes[at : at + step].copy() for at in range(0, len(hashes), step))
        self._waiting_count += len(hashes)

    def _grow(self, positions: int) -> None:
        """Make sure that the set of hashes seen can take so many."""
        buckets = max(index_buckets(positions), len(self._seen))
        self._require_room(positions, buckets)
        if buckets > len(self._seen):
            self._seen = Pages(buckets, np.int64).array
            remember, blocks = general()(forward.remember), self._pool.blocks(0, self._count)
            batches = [*(self._expanded[first:last] for first, last in blocks), *self._waiting]
            self._pool.run(lambda batch: remember(self._seen, batch), batches)

    def _require_room(self, positions: int, buckets: int) -> None:
        budget = self._session.budget
        if (
            8 * (positions + self._waiting_count + buckets) > budget.room
            or positions > MOST_POSITIONS
        ):
            limit = "limit of 2**32" if positions > MOST_POSITIONS else "memory budget"
            raise ResourceError(
                f"stopped at the {limit} ({size_text(budget.limit)}) after finding "
                f"{self._count + self._waiting_count:,} positions, with more still coming. If the "
                "game has an end of positions, raise --memory or give it a dense hash and a `size`"
            )

    def _save(self) -> None:
        notes = {"count": self._count, "waiting": self._waiting_count}
        arrays = {f"waiting-{number}": batch for number, batch in enumerate(self._waiting)}
        arrays["expanded"] = self._expanded[: self._count]
        self._session.work.save(_CHECKPOINT, notes, arrays.items(), durable=True)
