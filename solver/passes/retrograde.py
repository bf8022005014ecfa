"""The one retrograde solver. It solves the part in hand, by the kernels that suit its tier."""

from collections.abc import Callable
from typing import Any

import numpy as np

from strongsolve.db.records import DRAW, LOSE, PLY, TIE, WIN
from strongsolve.kit.boards.declared import declared_of
from strongsolve.kit.boards.steps import NO_STEP
from strongsolve.kit.errors import ResourceError
from strongsolve.solver.compiler import stops
from strongsolve.solver.compiler.machine import Array
from strongsolve.solver.passes import retrograde_kernels, settle_kernels, step_kernels
from strongsolve.solver.passes.judge import TIES
from strongsolve.solver.passes.retrograde_kernels import NEVER, ReverseGraph
from strongsolve.solver.run.job import Job
from strongsolve.solver.run.pieces import Cursor, Stage
from strongsolve.solver.run.pool import GameFailure, Pool
from strongsolve.solver.table import packing
from strongsolve.solver.table.access import WIDE
from strongsolve.solver.table.counts import usual_for
from strongsolve.solver.table.pages import Pages
from strongsolve.solver.table.store import Store

# A level's passes. It takes the first, the middle two, or the last.
STEP_BACK, STEP_FROM_LOSSES, FIND_LOSSES, SWEEP = range(4)

# Stepping back from a win costs about this many looks forward from an undecided position; or
# about one, if positions watch a child.
WIN_COST = 6
# A level is thin if it has fewer members than this, plus one for each so many slots to scan.
THIN_MEMBERS, THIN_SLOTS = 1000, 4000
# Listing the members that wait takes as long as many scans, so a large tier first makes a few.
_SLOTS_FOR_A_THIN_SCAN, _MOST_THIN_SCANS = 1 << 24, 40
_WORTH_A_SWEEP = 1 << 24  # slots; in a smaller tier it would not repay its compiling

_SAMPLE = 1021
_FOLLOW_QUOTA = 1 << 19
_SETTLE_SHARE = 0.3  # of a looping tier's work, for the progress bar
NO_GRAPH = ReverseGraph(*(np.zeros(0, kind) for kind in (np.int64, np.uint32, np.int64)))


class Retrograde:
    """`cursor` says how far it has come. `report` is told the share done."""

    def __init__(
        self, job: Job, pool: Pool, store: Store, cursor: Cursor, report: Callable[[float], None]
    ) -> None:
        self.cursor, self._store, self._report = cursor, store, report
        self._game, self._pool, self._program = job.game, pool, store.program
        tier, self._first, self._last = store.part
        self._looping = store.tiers.has_inner_moves(tier)
        self._has_parents = self._program.flags["HAS_PARENTS"]
        self._finds_members = job.every_legal_slot and not store.compact
        self._graph: ReverseGraph | None = NO_GRAPH
        declared = declared_of(job.game) if self._program.flags["HAS_STEPS"] else None
        self._steps = declared and declared.steps
        self._noted = self._steps.new_table() if self._steps else NO_GRAPH.steps
        self._blocks = pool.blocks(self._first, self._last)
        self._thin, self.usual = THIN_MEMBERS, usual_for(store)

    def solve(self) -> None:
        """Go on from the cursor until every record is final."""
        if self.cursor.stage == Stage.FINISHED:
            return
        is_resumed = self.cursor.stage > Stage.SETTLE
        if self.cursor.stage == Stage.SETTLE and self._settle_outright():
            return
        if self.cursor.stage <= Stage.SEED:
            self.cursor = max(self.cursor, Cursor(Stage.SEED))
            only_tier = len(self._store.tiers.tiers) == 1 and not self._steps
            self._settle(settle_kernels.SEED_ENDS if only_tier else settle_kernels.SEED)
        self._blocks = [block for block in self._blocks if self._has_members(block)]
        if not self._has_parents:
            self._graph = self._graph_of_steps(is_resumed) or self._pool.restarting(self._link)
        for stage in (Stage.WINS, Stage.TIES):
            if self.cursor.stage <= stage and self._blocks:
                self.cursor = max(self.cursor, Cursor(stage))
                self._levels()

    def _has_members(self, block: tuple[int, int]) -> bool:
        return bool(np.count_nonzero(self._store.members.words(*block)))

    def _settle_outright(self) -> bool:
        """Solve the tier in one pass, if it has no cycle."""
        if not self._looping:
            self._settle(settle_kernels.FLAT)
            return True
        if self._has_parents and not self._game.scoring:
            return False
        try:
            self._settle(settle_kernels.DESCEND)
        except stops.TooDeep:
            if self._game.scoring:
                raise ResourceError("play is too long to follow within --memory") from None
            return False
        except GameFailure as failure:
            if self._game.scoring or not isinstance(failure.__cause__, stops.Cycle):
                raise
            return False
        return True

    def _settle(self, mode: int) -> None:
        kernel, every_slot = self._program(settle_kernels.settle), self._finds_members
        size, store = self._last - self._first, self._store
        share = _SETTLE_SHARE if mode in (settle_kernels.SEED, settle_kernels.SEED_ENDS) else 1

        def longest_path() -> int:
            if mode != settle_kernels.DESCEND:
                return 1
            # Brent's method may go round a cycle three times before it notices.
            spare = store.make_room(store.budget.room // 64) // (8 * self._pool.threads)
            return max(1, min(3 * size + 2, spare))

        supplier, depth, noted = store.supplier(), longest_path(), self._noted.view(np.uint32)

        def supply(short: stops.Short) -> None:
            nonlocal depth
            supplier(short)
            depth = longest_path()

        def run(block: tuple[int, int]) -> None:
            if every_slot or self._has_members(block):
                path = Pages(depth, np.int64, huge=False).array
                self._pool.call(
                    kernel, store.table, path, noted, self.usual, *block, mode, every_slot
                )

        def finished(block: tuple[int, int], _: None) -> None:
            self._report(share * (block[1] - self._first) / size)

        self._pool.sweep(run, self._blocks, finished, supply)

    def _graph_of_steps(self, is_resumed: bool) -> ReverseGraph | None:
        """If every move inside the tier is a step. A checkpoint does not keep them."""
        if not self._steps:
            return None
        if is_resumed:
            kernel, noted = self._program(step_kernels.note_steps), self._noted.view(np.uint32)
            self._pool.sweep(
                lambda block: self._pool.call(kernel, self._store.table, noted, *block),
                self._blocks,
                lambda *_: None,
                self._store.supplier(),
            )
        if self._noted[0] >> NO_STEP & 1:
            return None
        return NO_GRAPH._replace(steps=self._steps.with_images(self._noted))

    def _link(self) -> ReverseGraph | None:
        """The reverse graph, if it fits."""
        size, kernel = self._last - self._first, self._program(retrograde_kernels.link)
        if self._store.compact or size >> 32 or self._store.make_room(8 * size) < 8 * size:
            return None
        graph = NO_GRAPH._replace(starts=Pages(size + 2, np.int64).array)

        def run() -> None:
            table = self._store.table
            self._pool.run(
                lambda block: self._pool.call(kernel, table, graph, *block), self._blocks
            )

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
        scanned = sum(last - first for first, last in self._blocks)
        self._thin = THIN_MEMBERS + scanned // THIN_SLOTS
        patience = min(2 + scanned // _SLOTS_FOR_A_THIN_SCAN, _MOST_THIN_SCANS)
        thin_scans = patience if scanned < 8 * self._thin else 0
        while self.cursor.level < NEVER:
            count = self._scan_level()
            thin_scans = thin_scans + 1 if count <= self._thin else 0
            self.cursor = Cursor(self.cursor.stage, self.cursor.level + 1)
            if thin_scans >= patience or self._graph is None:
                level = self._pool.restarting(self._skip_ahead, self._store.supplier())
                self.cursor = self.cursor._replace(level=level)

    def _scan_level(self) -> int:
        """Do one level on all threads. Returns how many members were stepped back from."""
        stage, level, step, slot = self.cursor
        base, ties = level * PLY, stage == Stage.TIES
        step_back = self._program(retrograde_kernels.step_back)
        if self._graph is None or (ties and (step == SWEEP if slot else self._few_are_open(base))):
            horizon = base + TIE + (TIES if ties else 0)
            self._pass(SWEEP, self._program(retrograde_kernels.sweep), (), (horizon,))
            return 0 if self._graph is None else self._thin + 1
        graph = (self._graph,)
        if ties:
            return self._pass(STEP_BACK, step_back, graph, (base + TIE, base + TIE))
        good, bad = (WIN, LOSE) if self._game.players == 1 else (LOSE, WIN)
        forward = self._looking_forward_is_cheaper(base + bad)
        if not (step in (STEP_FROM_LOSSES, FIND_LOSSES) if slot else forward):
            return self._pass(STEP_BACK, step_back, graph, (base + WIN, base + LOSE))
        if step != FIND_LOSSES:
            self._pass(STEP_FROM_LOSSES, step_back, graph, (base + good, base + good))
        self._pass(FIND_LOSSES, self._program(retrograde_kernels.find_losses), (), (base + TIE,))
        return self._thin + 1

    def _sample(self) -> Array:
        # Of a compact table's slots, only the canonical ones have records.
        stride = (self._last - self._first) // (_SAMPLE * (1 + 7 * self._store.compact)) | 1
        sample = np.empty(len(range(self._first, self._last, stride)), np.int64)
        self._store.general(packing.sample)(self._store.table, self._first, stride, sample)
        return sample

    def _few_are_open(self, base: int) -> bool:
        """Whether a level has more ties than there are members left to pass them on to."""
        if self._last - self._first < _WORTH_A_SWEEP:
            return False
        sample = self._sample()
        is_open = (sample == DRAW) | (sample & 3 == TIE) & (sample > base + TIE + PLY)
        return bool(np.count_nonzero(sample == base + TIE) > np.count_nonzero(is_open))

    def _looking_forward_is_cheaper(self, record: int) -> bool:
        sample = self._sample()
        undecided = int(np.count_nonzero(sample == DRAW))
        decided = np.count_nonzero((sample != 0) & (sample != DRAW) & (sample < record))
        share = int(decided) / max(int(np.count_nonzero(sample)), 1)
        self._report(_SETTLE_SHARE + (1 - _SETTLE_SHARE) * share)
        due = int(np.count_nonzero(sample == record))
        cost = 1 if self._program.flags["FOLDED"] and self._store.table.book != WIDE else WIN_COST
        return not self._game.moves_again and due * cost > undecided

    def _pass(
        self, step: int, kernel: Callable[..., Any], before: tuple[Any, ...], after: tuple[Any, ...]
    ) -> int:
        """Run a kernel over the blocks that the cursor has not passed, and add up its results."""
        if self.cursor.step != step:
            self.cursor = self.cursor._replace(step=step, slot=0)

        def run(block: tuple[int, int]) -> Any:
            return self._pool.call(kernel, self._store.table, *before, *block, *after)

        def finished(block: tuple[int, int], count: int | None) -> None:
            self.cursor = self.cursor._replace(slot=block[1])
            counts.append(count or 0)

        blocks = [block for block in self._blocks if block[1] > self.cursor.slot]
        counts = list[int]()
        self._pool.sweep(run, blocks, finished, self._store.supplier())
        return sum(counts)

    def _skip_ahead(self) -> int:
        """Do the thin levels that come next on one thread. Returns the first level left."""
        table, level, ties = self._store.table, self.cursor.level, self.cursor.stage == Stage.TIES
        list_waiting = self._store.general(retrograde_kernels.list_waiting)

        def collect(block: tuple[int, int]) -> tuple[Any, int]:
            room = 0 if self._graph is None else THIN_MEMBERS + (block[1] - block[0]) // 1000
            due = np.empty(room, np.int64)
            count, until = list_waiting(table, *block, level, ties, due)
            return due[:count], until

        lists, untils = zip(*self._pool.run(collect, self._blocks), strict=True)
        due, until = np.concatenate(lists), min(untils)
        if not len(due):
            return int(until)
        follow = self._program(retrograde_kernels.follow)
        quota = max(_FOLLOW_QUOTA, 40 * self._thin)
        arguments = table, self._graph, due, until, 2 * self._thin, quota
        return self._pool.run(lambda _: self._pool.call(follow, *arguments), [None])[0]
