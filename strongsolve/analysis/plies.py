"""Walks a solved game ply by ply: each reachable position once, at its fewest plies."""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias

from strongsolve.kit.game import Tier, folding_of, hash_limit
from strongsolve.solver.compiler.machine import Array
from strongsolve.solver.passes import reach
from strongsolve.solver.passes.discovery import Discovery
from strongsolve.solver.passes.walk_kernels import HASH, PLIES, TAKEN, Marks
from strongsolve.solver.run.session import Session
from strongsolve.solver.table.pages import Bitmap
from strongsolve.solver.table.tiers import Tiers
from strongsolve.solver.workspace import Workspace

# Takes some hashes, and their plies, which rise. Any thread may call it.
Tally: TypeAlias = Callable[[Array, Array], None]

_STAGE = "walking from the start"


def walk(space: Workspace, merged: bool, tally: Tally) -> None:
    """With `merged`, a canonical hash stands for all its images. This may raise `ScratchFull`."""
    session = space.session(space.program.having(merged=merged), _STAGE)
    if space.job.discovered:
        vars(space).pop("hashes", None)  # to make room for finding them again
        (discovery := Discovery(session)).run()
        space.pool.run(lambda found: tally(*found), discovery.by_plies(reach.SEEDS))
    else:
        _Walker(space, session, tally).run()


def bytes_to_walk(space: Workspace) -> int:
    """The most that a walk holds while it tallies. Empty stretches make it less."""
    header = space.reader.header
    slots = hash_limit(space.game) if folding_of(space.game) else header.slots
    return 8 * (header.slots + header.positions) if header.discovered else 3 * slots // 8


class _Walker:
    """One bitmap has the slots that are due at this ply, and another gets those of the next."""

    def __init__(self, space: Workspace, session: Session, tally: Tally) -> None:
        self._space, self._session, self._tally, self._tiers = space, session, tally, space.tiers
        self._mask = session.program.flags["KEY_MASK"]
        if self._mask != session.program.flags["SLOT_MASK"]:
            self._tiers = Tiers((Tier(hash_limit(space.game), [0]),))  # Images lie in no tier.
        self._is_roomy = bytes_to_walk(space) <= space.budget.room
        bitmaps = (Bitmap(self._tiers.slots, huge=self._is_roomy) for _ in range(3))
        self._due, self._next, self._visited = bitmaps
        self._table = space.bare_table._replace(last=self._tiers.slots)
        self._ply = self._count = 0
        self._met: set[int] = set()  # the tiers of the latest visits

    def run(self) -> None:
        tiers, start = self._tiers, int(self._space.game.hash(self._space.job.start)) & self._mask
        waiting = list(tiers.order)  # those that may still be reached, parents last
        self._next.insert(start)
        live = {tiers.tier_of(start)}
        while live:
            self._due, self._next, self._met = self._next, self._due, set()
            self._visit_ply(sorted(live))
            for tier in live:
                self._due.release(*tiers.span(tier))
            live = {child for tier in self._met for child in tiers.tiers[tier].leads_to}
            while waiting and waiting[-1] not in live:
                self._visited.release(*tiers.span(waiting.pop()))

    def _visit_ply(self, live: list[int]) -> None:
        """On all threads; or, if few are due, on one thread that goes on through many plies."""
        pool = self._space.pool
        span = (self._tiers.bounds[live[0]], self._tiers.bounds[live[-1] + 1])
        visited = self._visited.array
        marks = Marks(self._next.array, self._due.array, visited, visited)
        is_thin, plies = reach.at_most_due(reach.SEEDS // 8, marks, span), 1
        visit = partial(self._visit, marks, reach.FOLLOWED if is_thin else 0)
        wide = (one for tier in live for one in pool.blocks(*self._tiers.span(tier)))
        blocks = [span] if is_thin else list(wide)
        for block, (count, deepest) in zip(blocks, pool.map(visit, blocks), strict=True):
            self._count, plies = self._count + count, max(plies, deepest + 1)
            self._note_progress()
            if not self._is_roomy:
                self._due.release(*block)
                self._space.budget.watch(_STAGE)
        self._ply += plies

    def _visit(self, marks: Marks, followed: int, block: tuple[int, int]) -> tuple[int, int]:
        """Returns how many positions were visited, and how many plies on the last was."""
        count = deepest = 0
        for queue in reach.walk_due(self._session, self._table, marks, followed, block):
            new, deepest = queue[HASH] != TAKEN, int(queue[PLIES, -1])
            if len(hashes := queue[HASH][new]):
                self._tally(hashes, self._ply + queue[PLIES][new])
                self._met.update(self._tiers.holding(hashes))
                count += len(hashes)
        return count, deepest

    def _note_progress(self) -> None:
        header, merged = self._space.reader.header, self._session.program.form.merged
        total = header.unique_positions if merged else header.positions
        self._space.progress(_STAGE, min(self._count / total, 1))
