"""The statistics that take a pass over the positions."""

import threading
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from strongsolve.analysis import listing, plies
from strongsolve.analysis.listing_kernels import FACTS, IMAGES, KEY, MOVES, SECTOR
from strongsolve.analysis.move_graph import MoveGraph
from strongsolve.analysis.plies import Merging
from strongsolve.analysis.record_cache import RecordCache
from strongsolve.analysis.slot_memo import MOST_BYTES_A_SLOT, SlotMemo, is_worth_remembering
from strongsolve.analysis.tallies import Tally, Visits, sums
from strongsolve.db import records, stats
from strongsolve.db.merging import BOARD, COLOURS, colourings_by_sector
from strongsolve.db.stats import MOST_EXAMPLES, VALUES, Stats
from strongsolve.kit.behaviour import canonical_hash
from strongsolve.kit.boards.declared import declared_of
from strongsolve.solver.compiler.machine import Array
from strongsolve.solver.table.pages import GrowingPages, Pages
from strongsolve.solver.workspace import Workspace

_STEP = 1 << 16  # records decoded at a time


class _Lopsided(Exception):
    """The symmetries are not one group for all positions, so the start says nothing of them."""


def reachable_stats(
    space: Workspace, stored: Stats, tallies: list[Tally], graph: MoveGraph | None
) -> tuple[Stats, list[int]]:
    """The statistics of what the start reaches, and the hashes of some of its longest wins."""
    game, start = space.game, space.job.start
    if not space.reader.record(canonical_hash(game, start)):
        raise space.reader.damaged("it lacks its start")
    try:
        is_symmetric = all(tally.is_symmetric for tally in tallies)
        order = _order_at_the_start(space) if is_symmetric else 0
        census = _take(space, stored, order, tallies, graph)
    except _Lopsided:
        census = _take(space, stored, 0, tallies, graph)
    orbits = census.visits if all(census.merging) else _reachable_orbits(space)
    values = stats.value_totals(census.by_tier)
    positions = sum(values.values())
    result = replace(
        stored,
        scope="reachable",
        positions=positions,
        values=values,
        reachable=census.apart,
        merged=orbits,
        primitive=census.branching.primitive,
        moves=census.branching.moves,
        greatest_branching=census.branching.greatest,
        tiers=stats.tier_rows(census.by_tier),
        by_record=stored.by_record._replace(counts=census.by_record),
        by_ply=census.by_ply.array.reshape(-1, len(VALUES))[: census.plies],
    )
    return result, census.longest


def recounted(space: Workspace, stored: Stats) -> Stats:
    """The statistics of all that a file holds, by a pass over it, with its moves counted."""
    branching, _ = _Branching(), space.program  # compiled before the threads want it
    (kind, held, _), images = stored.by_record, _Images(space, stored)
    counts, by_tier = np.zeros_like(held), np.zeros((stored.tier_count, len(VALUES)), np.int64)
    batches = listing.canonical(space, "counting moves")
    for batch, facts in space.pool.map(
        lambda one: (one, listing.described(space, one.hashes)), batches
    ):
        weights = images.counted(facts)
        branching.add(facts, weights)
        np.add.at(counts, held.searchsorted(batch.held), weights)
        np.add.at(by_tier[batch.tier], records.decode_many(kind, batch.held)[0] - 1, weights)
    return replace(
        stored,
        positions=int(counts.sum()),
        values=stats.value_totals(by_tier),
        tiers=stats.tier_rows(by_tier),
        by_record=stored.by_record._replace(counts=counts),
        primitive=branching.primitive,
        moves=branching.moves,
        greatest_branching=branching.greatest,
    )


def bytes_of_sums(distinct_records: int, depth: int) -> int:
    return 25 * distinct_records + 8 * len(VALUES) * depth


def _order_at_the_start(space: Workspace) -> int:
    """How many symmetries there are, if the start is its own image in all; and else 0.

    All images of a position are then as far from it. An exchange of colours changes the side to
    move, so where a `Setup` tells that from the board's symmetries, it is left out.
    """
    game, start = space.game, space.job.start
    images = [start, *(game.symmetries(start) if game.symmetries else ())]
    if declared := declared_of(game):
        del images[len(declared.index.group) :]
    return len(images) if len({game.hash(image) for image in images}) == 1 else 0


def _reachable_orbits(space: Workspace) -> int:
    def attempt() -> int:
        counts: list[int] = []
        plies.walk(space, Merging(True, True), lambda hashes, _: counts.append(len(hashes)))
        return sum(counts)

    if space.job.every_legal_slot:
        return space.pool.restarting(attempt)
    return space.reader.header.unique_positions


def _take(
    space: Workspace, stored: Stats, order: int, tallies: list[Tally], graph: MoveGraph | None
) -> "_Census":
    def attempt() -> _Census:
        census = _Census(space, stored, order, tallies, graph.bytes if graph else 0)
        walked = graph if all(census.merging) else None  # a graph has no images
        if declared_of(space.game) and not census.merging.board:
            space.work = space.reader.header.positions
        for tally in tallies:
            tally.begin(space, walked or census.cache, census.remembers)
        if walked:
            walked.walk(census.add)
        else:
            plies.walk(space, census.merging, census.add)
        census.cache.clear()
        return census

    return space.pool.restarting(attempt)


class _Images:
    """Splits the images of positions into the board's and the colours'."""

    def __init__(self, space: Workspace, stored: Stats) -> None:
        declared, unique, up_to = declared_of(space.game), stored.unique, stored.up_to
        self.asked = Merging(unique or up_to == BOARD, unique or up_to == COLOURS)
        self.has_twins = bool(declared and declared.sectors.twins)
        self._colourings = colourings_by_sector(declared) if declared else np.ones(0, np.int64)

    def of_colours(self, facts: Array) -> Array | int:
        return self._colourings[facts[SECTOR]] if self.has_twins else 1

    def of_board(self, facts: Array) -> Array:
        return np.asarray(facts[IMAGES] // self.of_colours(facts))

    def counted(self, facts: Array) -> Array:
        """Of all the images, those that were asked to be counted apart."""
        turned = np.ones_like(facts[IMAGES]) if self.asked.board else self.of_board(facts)
        return turned if self.asked.colours else turned * self.of_colours(facts)


class _Branching:
    primitive = moves = greatest = 0

    def add(self, facts: Array, weights: Array) -> None:
        self.primitive += int(weights @ (facts[MOVES] == 0))
        self.moves += int(weights @ facts[MOVES])
        self.greatest = int(facts[MOVES].max(initial=self.greatest))


class _Census:
    """The sums over a walk's visits. `order` is the number of symmetries, if the start has all."""

    def __init__(
        self, space: Workspace, stored: Stats, order: int, tallies: list[Tally], taken: int
    ) -> None:
        self._tallies = tallies
        self._order, self._images = order, (images := _Images(space, stored))
        board = bool(order) or images.asked.board
        self.merging = Merging(board, images.asked.colours if images.has_twins else board)
        self._weighed = board and not images.asked.board
        walking = plies.bytes_to_walk(space, self.merging)
        self._described: Callable[[Array], Array] = partial(listing.described, space)
        self.remembers = not board and is_worth_remembering(space)
        if self.remembers:
            self._described = SlotMemo(space, FACTS, self._described)
            walking += MOST_BYTES_A_SLOT * space.reader.header.slots
        room = max(space.budget.room - taken - walking, space.budget.room // 8)
        self._space, self.cache = space, RecordCache(space.reader, lambda: space.hashes, room)
        self._bounds = np.array(space.tiers.bounds)
        self._kind, self._held, _ = stored.by_record
        self._lock = threading.Lock()
        # Few and small records are looked up, which is quicker than searching for them.
        small = np.arange(self._held[-1] + 1 if self._held[-1] < _STEP else 0)
        self._places = self._held.searchsorted(small)
        self._columns = np.concatenate(
            [
                records.decode_many(self._kind, self._held[first : first + _STEP])[0] - 1
                for first in range(0, len(self._held), _STEP)
            ]
        )
        most_plies = min(space.reader.header.positions, max(space.budget.room, 0) // 32 + 1)
        self.by_ply = GrowingPages(most_plies * len(VALUES), np.int64, huge=False)
        self.by_record = Pages(len(self._held), np.int64, huge=False).array
        self.by_tier = np.zeros((len(space.tiers.tiers), len(VALUES)), np.int64)
        self.branching = _Branching()
        self.plies = self.visits = self._turned = 0
        self._longest_record = 0
        self._longest: dict[int, int] = {}  # a hash for each canonical one

    @property
    def apart(self) -> int | None:
        """How many positions play reaches, if this walk shows that."""
        if self._images.has_twins and self.merging.colours:
            return None
        return self._turned if self._order else None if self.merging.board else self.visits

    @property
    def longest(self) -> list[int]:
        return list(self._longest.values())

    def add(self, hashes: Array, depths: Array) -> None:
        facts = self._described(hashes)
        held, first, last = self.cache.records(facts[KEY]), int(depths[0]), int(depths[-1]) + 1
        if not held.all():
            raise self._space.reader.damaged("it lacks a position that play reaches")
        turned = self._images.of_board(facts)
        if self._order and (self._order % np.flatnonzero(np.bincount(turned))).any():
            raise _Lopsided
        self._space.budget.require(bytes_of_sums(len(self._held), last), f"counting {last:,} plies")
        places = self._places[held] if len(self._places) else self._held.searchsorted(held)
        columns = self._columns[places]
        weights = turned if self._weighed else np.ones(len(held), np.int64)
        for tally in self._tallies:
            tally.add(Visits(hashes, held, weights, depths))
        by_ply = sums(depths - first, columns, weights)
        tiers = self._space.tiers.holding(facts[KEY])
        if len(tiers) > 1:
            by_tier = sums(
                self._bounds[tiers].searchsorted(facts[KEY], "right") - 1, columns, weights
            )
        else:
            by_tier = by_ply.sum(axis=0)[None]
        longest = int((held * (columns == 0)).max())
        with self._lock:
            np.add.at(self.by_record, places, weights)
            self.by_ply.grow_to(last * len(VALUES))
            self.by_ply.array[first * len(VALUES) : last * len(VALUES)] += by_ply.ravel()
            self.by_tier[tiers] += by_tier
            self.branching.add(facts, weights)
            self.plies, self.visits = max(self.plies, last), self.visits + len(held)
            self._turned += int(turned.sum())
            if longest and longest >= self._longest_record:
                self._keep_examples(longest, facts[KEY][held == longest], hashes[held == longest])

    def _keep_examples(self, record: int, keys: Array, hashes: Array) -> None:
        """Keep the least, so that the threads' timing makes no difference."""
        kept = self._longest if record == self._longest_record else {}
        order = np.lexsort((hashes, keys))
        firsts = order[np.flatnonzero(np.diff(keys[order], prepend=-1))[:MOST_EXAMPLES]]
        for key, number in zip(keys[firsts].tolist(), hashes[firsts].tolist(), strict=True):
            kept[key] = min(number, kept.get(key, number))
        self._longest_record, self._longest = record, dict(sorted(kept.items())[:MOST_EXAMPLES])
