"""The forward pass over a finished database: each reachable position once, with its fewest plies.

Tiers are taken parents first, so a tier's marks from outside are final before it is walked. A wide
ply is found by a scan, on all threads. Where plies are many and thin, one thread follows a queue.
"""

import tempfile
from bisect import bisect_right
from collections.abc import Callable
from contextlib import ExitStack
from io import BufferedRandom
from typing import NamedTuple, Protocol, TypeVar

import numpy as np

from strongsolve.db.layout import Segment
from strongsolve.kit.game import Game, Position
from strongsolve.solver.analysis import walk_kernels
from strongsolve.solver.analysis.walk_kernels import (
    FIELDS,
    HORIZON,
    IMAGES,
    LISTED,
    NEVER,
    PLACES,
    PLY,
    SLOT,
    Walk,
)
from strongsolve.solver.analysis.workspace import Workspace
from strongsolve.solver.kernels.machine import Array
from strongsolve.solver.pages import Bitmap, Pages

STEP = 1 << 16  # nodes scanned or visited at a time
LEAST_QUEUE, MOST_QUEUE = 1 << 13, 1 << 19
THIN_SCANS = 4  # so many scans in a row that find little, and the queue takes over


class Tally(Protocol):
    @property
    def bytes(self) -> int:
        """The memory that it takes."""

    def add(self, tier: int, visits: Array, held: Array) -> None:
        """Take some columns of visits, and the record of each. Any thread may call this."""


Kept = TypeVar("Kept", bound=Tally)


class Plan(NamedTuple):
    merged: bool  # whether one visit stands for a whole orbit
    order: int  # the number of symmetries, if each image is as far from the start; else 0
    ways: int = 1
    width: int = 1


class _Lopsided(Exception):
    """The symmetries are not one group for all positions, so the start says nothing of them."""


def walk(space: Workspace, unique: bool, most_record: int, start: Callable[[Plan], Kept]) -> Kept:
    """Walk into a tally that `start` makes. If the plan proves too small, it starts again."""
    game, position = space.game, space.job.start
    order = 1 + len(list(game.symmetries(position))) if game.symmetries else 1
    fixed = len(_orbit(game, position)) == 1
    apart = Plan(False, 0, order if space.job.discovered else 1)
    plan = Plan(True, order if fixed else 0) if fixed or unique else apart
    ways_needed = np.zeros(1, np.int64)

    def attempt() -> Kept:
        tally, ways_needed[0] = start(plan), 0
        with ExitStack() as files:
            _Walker(space, plan, tally, most_record, ways_needed, files).run()
        return tally

    def widen() -> None:
        nonlocal plan
        ways = int(ways_needed[0])
        plan = plan._replace(ways=ways) if ways else plan._replace(width=2 * plan.width)

    while True:
        try:
            return space.pool.restarting(attempt, widen)
        except _Lopsided:
            plan = plan._replace(order=0) if unique else apart


def _orbit(game: Game, position: Position) -> list[int]:
    images = game.symmetries(position) if game.symmetries else ()
    return sorted({int(game.hash(image)) for image in (position, *images)})


class _Walker:
    def __init__(
        self,
        space: Workspace,
        plan: Plan,
        tally: Tally,
        most_record: int,
        ways_needed: Array,
        files: ExitStack,
    ) -> None:
        self._space, self._plan, self._tally, self._files = space, plan, tally, files
        self._record_type = np.min_scalar_type(most_record)
        nodes = space.tiers.slots * plan.ways
        self._pages = Pages(nodes, f"u{plan.width}")
        self._marks, self._done, self._met = self._pages.array, Bitmap(nodes), Bitmap(nodes)
        self._walk = Walk(
            self._marks.view(np.uint8),
            plan.width,
            self._done.array,
            self._met.array,
            plan.merged,
            plan.ways,
            ways_needed,
        )
        self._kernel = space.program(walk_kernels.expand)
        self._waiting: dict[int, tuple[int, int]] = {}  # bounds on the marks of each tier to come
        self._on_disk: dict[int, BufferedRandom] = {}
        self._tier, self._held, self._visited = 0, np.zeros(0, np.uint8), 0

    def run(self) -> None:
        space = self._space
        tier, node = self._start()
        self._marks[node], self._waiting[tier] = 1, (1, 1)
        for tier in reversed(space.tiers.order):
            if tier in self._waiting:
                self._open(tier)
                self._walk_tier()
                self._pages.release(*self._nodes(tier))
                self._done.release(*self._nodes(tier))
                self._met.release(*space.tiers.span(tier))
                self._held = np.zeros(0, np.uint8)
                del self._waiting[tier]

    def _start(self) -> tuple[int, int]:
        """The start's tier and node."""
        space, number = self._space, int(self._space.game.hash(self._space.job.start))
        orbit = _orbit(space.game, space.job.start)
        if not space.reader.record(orbit[0]):
            raise space.reader.damaged("it lacks its start")
        if space.hashes is None:
            return bisect_right(space.tiers.bounds, number) - 1, number
        rank = 0 if self._plan.merged else orbit.index(number)
        return 0, int(space.hashes.searchsorted(orbit[0])) * self._plan.ways + rank

    def _nodes(self, tier: int) -> tuple[int, int]:
        first, last = self._space.tiers.span(tier)
        return first * self._plan.ways, last * self._plan.ways

    def _open(self, tier: int) -> None:
        """Bring in a tier's records, its marks and its children's. Other marks may go to disk."""
        space, tiers, plan = self._space, self._space.tiers, self._plan
        needed, size = {tier, *tiers.children(tier)}, tiers.size([tier])
        fixed = space.index_bytes + self._tally.bytes + size * self._record_type.itemsize
        fixed += size * plan.ways // 4
        each = plan.ways * plan.width
        space.budget.require(fixed + tiers.size(needed) * each, f"walking tier {tier}")
        others = [other for other in self._waiting.keys() - needed if other not in self._on_disk]
        excess = fixed + tiers.size([*needed, *others]) * each - space.budget.room
        while excess > 0:
            other = others.pop()
            self._on_disk[other] = file = self._files.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
            file.write(self._marks[slice(*self._nodes(other))].data)
            self._pages.release(*self._nodes(other))
            excess -= tiers.size([other]) * each
        for other in needed & self._on_disk.keys():
            with self._on_disk.pop(other) as file:
                file.seek(0)
                file.readinto(self._marks[slice(*self._nodes(other))].data)

        def read(segment: Segment) -> None:
            start = segment.first - tiers.bounds[tier]
            self._held[start : start + segment.last - segment.first] = space.reader.records(segment)

        space.store.focus(tier)
        self._tier, self._held = tier, Pages(size, self._record_type).array
        space.pool.run(read, tiers.segments(tier))

    def _walk_tier(self) -> None:
        first, last = self._nodes(self._tier)
        room = min(max(1 << ((last - first) >> 7).bit_length(), LEAST_QUEUE), MOST_QUEUE)
        level, thin = self._waiting[self._tier][0], 0
        while level <= self._waiting[self._tier][1]:
            if thin == THIN_SCANS:
                level, thin = self._follow(level, room), 0
            else:
                before = self._visited
                self._scan(level)
                level, thin = level + 1, thin + 1 if 8 * (self._visited - before) <= room else 0

    def _scan(self, level: int) -> None:
        """Visit the nodes with one mark."""

        def scan(block: tuple[int, int]) -> int:
            visited = 0
            for first in range(*block, STEP):
                seeds = np.flatnonzero(self._marks[first : min(first + STEP, block[1])] == level)
                if len(seeds):
                    cursor = _cursor(level + 1)
                    visited += self._expand(seeds + first, seeds[:0], cursor, len(seeds)).shape[1]
            return visited

        pool = self._space.pool
        for visited in pool.map(scan, pool.blocks(*self._nodes(self._tier))):
            self._note(visited, level, level)

    def _follow(self, level: int, room: int) -> int:
        """Visit nodes from a mark on while a queue holds them. Returns the first mark left."""
        seeds, horizon = self._soonest(level, room)
        queue, cursor, pool = np.empty(room, np.int64), _cursor(horizon), self._space.pool
        while True:
            [visits] = pool.run(lambda most: self._expand(seeds, queue, cursor, most), [STEP])
            if not visits.size:
                return int(cursor[HORIZON])
            self._note(visits.shape[1], int(visits[PLY, 0]) + 1, int(visits[PLY, -1]) + 1)

    def _soonest(self, level: int, room: int) -> tuple[Array, int]:
        """In order, all nodes with marks from `level` up to a horizon that keeps them few."""
        nodes, horizon = np.zeros(0, np.int64), NEVER
        first, last = self._nodes(self._tier)
        for start in range(first, last, 4 * STEP):
            marks = self._marks[start : min(start + 4 * STEP, last)]
            if len(found := np.flatnonzero((marks >= level) & (marks < horizon))):
                nodes = np.concatenate([nodes, start + found])
            if len(nodes) > room:
                horizon = int(np.partition(self._marks[nodes], room)[room])
                nodes = nodes[self._marks[nodes] < horizon]
        return nodes[self._marks[nodes].argsort(kind="stable")], horizon

    def _expand(self, seeds: Array, queue: Array, cursor: Array, most: int) -> Array:
        space, table = self._space, self._space.store.table
        visits, cursor[LISTED] = np.empty((FIELDS, most), np.int64), 0
        space.pool.call(self._kernel, table, self._walk, seeds, queue, cursor, visits)
        visits = visits[:, : cursor[LISTED]]
        if visits.size:
            held = self._held[visits[SLOT] - table.first]
            if not held.all():
                raise space.reader.damaged("it lacks a position that play reaches")
            order = self._plan.order
            if order and (order % np.flatnonzero(np.bincount(visits[IMAGES]))).any():
                raise _Lopsided
            self._tally.add(self._tier, visits, held)
        return visits

    def _note(self, visited: int, least: int, most: int) -> None:
        """Some nodes with marks from `least` to `most` were visited."""
        if not visited:
            return
        for tier in self._space.tiers.tiers[self._tier].leads_to:
            low, high = self._waiting.get(tier, (NEVER, 0))
            self._waiting[tier] = min(low, least + 1), max(high, most + 1)
        header = self._space.reader.header
        self._visited += visited
        total = header.unique_positions if self._plan.merged else header.positions
        self._space.progress("walking from the start", self._visited / total)


def _cursor(horizon: int) -> Array:
    cursor = np.zeros(PLACES, np.int64)
    cursor[HORIZON] = horizon
    return cursor
