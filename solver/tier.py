"""Solves one tier whose children are in memory, choosing the passes that suit it."""

from collections.abc import Callable
from typing import Any

import numpy as np

from strongsolve.db.records import DRAW, LOSE, PLY, TIE, WIN
from strongsolve.kit.errors import ResourceError
from strongsolve.solver import pieces
from strongsolve.solver.compiler.program import general
from strongsolve.solver.kernels import retrograde, rules, settle, signals
from strongsolve.solver.kernels.judge import TIES
from strongsolve.solver.kernels.retrograde import NEVER, Graph
from strongsolve.solver.pages import Pages
from strongsolve.solver.pieces import Cursor, Stage
from strongsolve.solver.plan import Part
from strongsolve.solver.pool import GameFailure
from strongsolve.solver.session import Session
from strongsolve.solver.store import Store

# A level's passes. It takes the first, the middle two, or the last.
STEP_BACK, STEP_FROM_LOSSES, FIND_LOSSES, SWEEP = range(4)

# Stepping back from a win costs about this many looks forward from an undecided position.
WIN_COST = 6
# A level is thin if it has fewer members than this, plus one for each so many slots.
THIN_MEMBERS, THIN_SLOTS = 1000, 4000

_SAMPLE = 1021
_FOLLOW_QUOTA = 1 << 19
_SETTLE_SHARE = 0.3  # of a looping tier's work, for the progress bar
_NO_GRAPH = Graph(np.zeros(0, np.int64), np.zeros(0, np.uint32))


class TierSolver:
    """Solves a tier, or a part of one with no move inside it. `report` is told the share done."""

    def __init__(
        self,
        session: Session,
        store: Store,
        part: Part,
        cursor: Cursor,
        report: Callable[[float], None],
    ) -> None:
        self._session, self._store, self._part, self._report = session, store, part, report
        self._game, self._pool, self._program = session.job.game, session.pool, session.program
        self._first, self._last = part.first, part.last
        self._thin = THIN_MEMBERS + (self._last - self._first) // THIN_SLOTS
        self._looping = store.tiers.has_inner_moves(part.tier)
        self._has_parents = rules.has_parents(self._game, session.job.discovered)
        self._graph: Graph | None = _NO_GRAPH
        self._cursor = cursor

    def solve(self) -> None:
        """Go on from the cursor until every record is final."""
        if self._cursor.stage == Stage.SETTLE and self._settle_outright():
            return
        if self._cursor.stage <= Stage.SEED:
            self._cursor = max(self._cursor, Cursor(Stage.SEED))
            self._settle(settle.SEED if len(self._store.tiers.tiers) > 1 else settle.SEED_ENDS)
        if not self._has_parents:
            self._graph = self._store.restarting(self._link)
        for stage in (Stage.WINS, Stage.TIES):
            if self._cursor.stage <= stage:
                self._cursor = max(self._cursor, Cursor(stage))
                self._levels()

    def save(self) -> None:
        """Save a checkpoint."""
        for segment in self._part.segments():
            pieces.save_checkpoint(self._session.work, self._store, segment, self._cursor)

    def _settle_outright(self) -> bool:
        """Solve the tier in one pass, if it has no cycle."""
        if not self._looping:
            self._settle(settle.FLAT)
            return True
        if self._has_parents and not self._game.scoring:
            return False
        try:
            self._settle(settle.DESCEND)
        except signals.TooDeep:
            if self._game.scoring:
                raise ResourceError("play is too long to follow within --memory") from None
            return False
        except GameFailure as failure:
            if self._game.scoring or not isinstance(failure.__cause__, signals.Cycle):
                raise
            return False
        return True

    def _settle(self, mode: int) -> None:
        kernel, every_slot = self._program(settle.settle), self._session.job.every_legal_slot
        size = self._last - self._first
        share = _SETTLE_SHARE if mode in (settle.SEED, settle.SEED_ENDS) else 1

        def attempt() -> None:
            depth = 1
            if mode == settle.DESCEND:
                # Brent's method may go round a cycle three times before it notices.
                spare = self._store.make_room(0) // (8 * self._pool.threads)
                depth = max(1, min(3 * size + 2, spare))

            def run(block: tuple[int, int]) -> None:
                if every_slot or self._store.members.words(*block).any():
                    path = Pages(depth, np.int64, huge=False).array
                    self._pool.call(kernel, self._store.table, path, *block, mode, every_slot)

            blocks = self._pool.blocks(self._first, self._last)
            for block, _ in zip(blocks, self._pool.map(run, blocks), strict=True):
                self._report(share * (block[1] - self._first) / size)

        self._store.restarting(attempt)

    def _link(self) -> Graph | None:
        """The reverse graph, if it fits."""
        size, kernel = self._last - self._first, self._program(retrograde.link)
        if size >> 32 or self._store.make_room(8 * size) < 8 * size:
            return None
        graph = Graph(Pages(size + 2, np.int64).array, _NO_GRAPH.edges)

        def run() -> None:
            table, blocks = self._store.table, self._pool.blocks(self._first, self._last)
            self._pool.run(lambda block: self._pool.call(kernel, table, graph, *block), blocks)

        run()
        edges = int(np.cumsum(graph.starts, out=graph.starts)[-1])
        # Leave room for the records to widen.
        needed = 8 * size + 4 * edges + 3 * size
        if self._store.make_room(needed) < needed:
            return None
        if edges:
            graph = graph._replace(edges=Pages(edges, np.uint32).array)
            run()
        return graph

    def _levels(self) -> None:
        """Pass on the wins and losses, or the ties, in order of remoteness."""
        was_thin = self._last - self._first < 8 * self._thin
        while self._cursor.level < NEVER:
            thin = self._scan_level() <= self._thin
            self._cursor = Cursor(self._cursor.stage, self._cursor.level + 1)
            if (thin and was_thin) or self._graph is None:
                level = self._store.restarting(self._skip_ahead)
                self._cursor = self._cursor._replace(level=level)
            was_thin = thin

    def _scan_level(self) -> int:
        """Do one level on all threads. Returns how many members were stepped back from."""
        stage, level, step, slot = self._cursor
        base, ties = level * PLY, stage == Stage.TIES
        step_back = self._program(retrograde.step_back)
        if self._graph is None:
            horizon = base + TIE + (TIES if ties else 0)
            self._pass(SWEEP, self._program(retrograde.sweep), (), (horizon,))
            return 0
        graph = (self._graph,)
        if ties:
            return self._pass(STEP_BACK, step_back, graph, (base + TIE, base + TIE))
        good, bad = (WIN, LOSE) if self._game.players == 1 else (LOSE, WIN)
        forward = self._looking_forward_is_cheaper(base + bad)
        if not (step in (STEP_FROM_LOSSES, FIND_LOSSES) if slot else forward):
            return self._pass(STEP_BACK, step_back, graph, (base + WIN, base + LOSE))
        if step != FIND_LOSSES:
            self._pass(STEP_FROM_LOSSES, step_back, graph, (base + good, base + good))
        self._pass(FIND_LOSSES, self._program(retrograde.find_losses), (), (base + TIE,))
        return self._thin + 1

    def _looking_forward_is_cheaper(self, record: int) -> bool:
        stride = (self._last - self._first) // _SAMPLE | 1
        sample = self._store.decoded(self._store.raw(self._first, self._last)[::stride])
        undecided = int(np.count_nonzero(sample == DRAW))
        decided = np.count_nonzero((sample != 0) & (sample != DRAW) & (sample < record))
        share = int(decided) / max(int(np.count_nonzero(sample)), 1)
        self._report(_SETTLE_SHARE + (1 - _SETTLE_SHARE) * share)
        due = int(np.count_nonzero(sample == record))
        return not self._game.moves_again and due * WIN_COST > undecided

    def _pass(
        self, step: int, kernel: Callable[..., Any], before: tuple[Any, ...], after: tuple[Any, ...]
    ) -> int:
        """Run a kernel over the blocks that the cursor has not passed, and add up its results."""
        if self._cursor.step != step:
            self._cursor = self._cursor._replace(step=step, slot=0)

        def run(block: tuple[int, int]) -> Any:
            return self._pool.call(kernel, self._store.table, *before, *block, *after)

        def attempt() -> int:
            total, blocks = 0, self._pool.blocks(max(self._first, self._cursor.slot), self._last)
            for block, count in zip(blocks, self._pool.map(run, blocks), strict=True):
                self._cursor = self._cursor._replace(slot=block[1])
                total += count or 0
            return total

        return self._store.restarting(attempt)

    def _skip_ahead(self) -> int:
        """Do the thin levels that come next on one thread. Returns the first level left."""
        table, level, ties = self._store.table, self._cursor.level, self._cursor.stage == Stage.TIES
        list_due = general()(retrograde.list_due)

        def collect(block: tuple[int, int]) -> tuple[Any, int]:
            room = 0 if self._graph is None else THIN_MEMBERS + (block[1] - block[0]) // 1000
            due = np.empty(room, np.int64)
            count, until = list_due(table, *block, level, ties, due)
            return due[:count], until

        lists, untils = zip(
            *self._pool.run(collect, self._pool.blocks(self._first, self._last)), strict=True
        )
        due, until = np.concatenate(lists), min(untils)
        if not len(due):
            return int(until)
        follow, quota = self._program(retrograde.follow), max(_FOLLOW_QUOTA, 40 * self._thin)
        arguments = table, self._graph, due, until, 2 * self._thin, quota
        return self._pool.run(lambda _: self._pool.call(follow, *arguments), [None])[0]


def resume_point(cursors: list[Cursor | None]) -> Cursor:
    """Where to go on from, given how far each segment's piece had come."""
    known = [cursor or Cursor() for cursor in cursors]
    oldest = min(known)
    if oldest.stage == Stage.SETTLE and any(Stage.SEED <= c.stage < Stage.FINISHED for c in known):
        return Cursor(Stage.SEED)
    same_level = [cursor for cursor in known if cursor[:2] == oldest[:2]]
    mixed = any(cursor.step != oldest.step for cursor in same_level)
    return Cursor(*oldest[:2]) if mixed else oldest
