"""The statistics that take a pass over the positions."""

import threading
from dataclasses import replace

import numpy as np

from strongsolve.db import records, stats
from strongsolve.db.layout import Segment
from strongsolve.db.stats import MOST_EXAMPLES, VALUES, Stats
from strongsolve.solver.analysis import game_count, walk_kernels
from strongsolve.solver.analysis.walk import STEP, Plan, walk
from strongsolve.solver.analysis.walk_kernels import FIELDS, HASH, IMAGES, MOVES, PLY, SLOT
from strongsolve.solver.analysis.workspace import Workspace
from strongsolve.solver.kernels.machine import Array
from strongsolve.solver.pages import Pages
from strongsolve.solver.store import bare_table


def reachable_stats(space: Workspace, stored: Stats, full: bool) -> tuple[Stats, list[int]]:
    """The statistics of what the start reaches, and the hashes of some of its longest wins."""
    held = stored.by_record.held
    census = walk(space, stored.unique, int(held[-1]), lambda plan: _Census(space, stored, plan))
    values = stats.value_totals(census.by_tier)
    games, note = (
        (None, game_count.LOOPS)
        if values["draw"]
        else game_count.count_games(space, census.bytes, full)
    )
    positions, plan = sum(values.values()), census.plan
    result = replace(
        stored,
        scope="reachable",
        positions=positions,
        values=values,
        reachable=census.images if plan.order else None if plan.merged else positions,
        merged=census.orbits,
        primitive=census.branching.primitive,
        moves=census.branching.moves,
        greatest_branching=census.branching.greatest,
        tiers=stats.tier_rows(census.by_tier),
        by_record=stored.by_record._replace(counts=census.by_record),
        by_ply=census.by_ply.reshape(-1, len(VALUES))[: census.plies],
        games=games,
        games_note=note,
    )
    return result, census.longest


def with_branching(space: Workspace, stored: Stats) -> Stats:
    """The statistics of all that a file holds, with its moves counted."""
    kernel, table = space.program(walk_kernels.count_moves), bare_table(space.game, space.pool.stop)
    branching, lock, hashes = _Branching(), threading.Lock(), space.hashes

    def count(segment: Segment) -> int:
        held = space.reader.records(segment)
        for first in range(0, len(held), STEP):
            slots = segment.first + first + np.flatnonzero(held[first : first + STEP])
            visits = np.zeros((FIELDS, len(slots)), np.int64)
            visits[HASH] = slots if hashes is None else hashes[slots]
            space.pool.compute(kernel, table, visits)
            with lock:
                branching.add(visits, np.ones_like(slots) if stored.unique else visits[IMAGES])
        return segment.last

    for last in space.pool.map(count, space.reader.segments()):
        space.progress("counting moves", last / stored.slots)
    return replace(
        stored,
        primitive=branching.primitive,
        moves=branching.moves,
        greatest_branching=branching.greatest,
    )


class _Branching:
    primitive = moves = greatest = 0

    def add(self, visits: Array, weights: Array) -> None:
        self.primitive += int(weights @ (visits[MOVES] == 0))
        self.moves += int(weights @ visits[MOVES])
        self.greatest = int(visits[MOVES].max(initial=self.greatest))


class _Census:
    """The sums over a walk's visits."""

    def __init__(self, space: Workspace, stored: Stats, plan: Plan) -> None:
        self.plan, self._weighed = plan, plan.merged and not stored.unique
        self._kind, self._held, _ = stored.by_record
        self._lock = threading.Lock()
        # Few and small records are looked up, which is quicker than searching for them.
        small = np.arange(self._held[-1] + 1 if self._held[-1] < STEP else 0)
        self._places = self._held.searchsorted(small)
        self._columns = np.concatenate(
            [
                records.decode_many(self._kind, self._held[first : first + STEP])[0] - 1
                for first in range(0, len(self._held), STEP)
            ]
        )
        most_plies = min(space.reader.header.positions, 256**plan.width)
        self.by_ply = Pages(most_plies * len(VALUES), np.int64, huge=False).array
        self.by_record = Pages(len(self._held), np.int64, huge=False).array
        self.by_tier = np.zeros((len(space.tiers.tiers), len(VALUES)), np.int64)
        self.branching = _Branching()
        self.plies = self.orbits = self.images = 0
        self._longest_record = 0
        self._longest: dict[int, int] = {}  # a hash for each canonical slot
        self._budget, self._index_bytes = space.budget, space.index_bytes

    @property
    def bytes(self) -> int:
        return 25 * len(self._held) + 8 * len(VALUES) * self.plies

    @property
    def longest(self) -> list[int]:
        return list(self._longest.values())

    def add(self, tier: int, visits: Array, held: Array) -> None:
        places = self._places[held] if len(self._places) else self._held.searchsorted(held)
        columns = self._columns[places]
        weights = visits[IMAGES] if self._weighed else np.ones(len(held), np.int64)
        # Visits come in the order of their plies.
        first, last = int(visits[PLY, 0]), int(visits[PLY, -1]) + 1
        cells = (visits[PLY] - first) * len(VALUES) + columns
        by_ply = np.bincount(cells, weights, (last - first) * len(VALUES)).astype(np.int64)
        longest = int((held * (columns == 0)).max())
        with self._lock:
            np.add.at(self.by_record, places, weights)
            self.by_ply[first * len(VALUES) : last * len(VALUES)] += by_ply
            self.by_tier[tier] += by_ply.reshape(-1, len(VALUES)).sum(axis=0)
            self.branching.add(visits, weights)
            self.plies = max(self.plies, last)
            self.orbits += int(np.count_nonzero(visits[IMAGES]))
            self.images += int(visits[IMAGES].sum())
            if longest and longest >= self._longest_record:
                self._keep_examples(longest, visits[:, held == longest])
        self._budget.require(self._index_bytes + self.bytes, f"counting {self.plies:,} plies")

    def _keep_examples(self, record: int, visits: Array) -> None:
        """Keep the least, so that the threads' timing makes no difference."""
        kept = self._longest if record == self._longest_record else {}
        visits = visits[:, np.lexsort((visits[HASH], visits[SLOT]))]
        firsts = np.flatnonzero(np.diff(visits[SLOT], prepend=-1))[:MOST_EXAMPLES]
        for slot, number in visits[[SLOT, HASH]][:, firsts].T.tolist():
            kept[slot] = min(number, kept.get(slot, number))
        self._longest_record, self._longest = record, dict(sorted(kept.items())[:MOST_EXAMPLES])
