"""All of a database's moves, held in arrays."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from strongsolve.analysis import listing
from strongsolve.analysis.choices import MOVES_AT_ONCE, Choices, Source, rules_in
from strongsolve.analysis.game_count import LOOPS, MOST_BITS
from strongsolve.analysis.plies import Visitor
from strongsolve.db.stats import Stats
from strongsolve.kit.behaviour import canonical_hash
from strongsolve.kit.errors import ResourceError
from strongsolve.solver.compiler.machine import Array
from strongsolve.solver.workspace import Workspace

SMALL = 100_000  # positions: such a game's moves are listed even to sample them
MOST_PLIES = 20_000  # of a game whose order is worked out, since each costs a round of NumPy's

_TOO_LONG = "a game can last too long to follow them all"


def bytes_of_graph(positions: int, moves: int) -> int:
    """With what it takes to order them, and to play through them."""
    return 80 * positions + 30 * moves


def is_small(space: Workspace) -> bool:
    return space.reader.header.unique_positions <= SMALL


def graph_of(space: Workspace, reachable: Stats) -> "MoveGraph | None":
    """None if the moves do not fit the memory budget."""
    count, room = space.reader.header.unique_positions, space.budget.room
    size = bytes_of_graph(count, int(count * (reachable.moves or 0) / reachable.positions))
    if size >= room:
        return None
    try:
        return MoveGraph(space, rules_in(space, min(room - size, room // 4)))
    except ResourceError:
        return None


def graph_in_half(space: Workspace) -> "MoveGraph | None":
    """For moves that have not been counted. None if they need over half of the memory budget."""
    half = space.budget.room // 2
    try:
        return MoveGraph(space, rules_in(space, half // 2), spare=half)
    except ResourceError:
        return None


class MoveGraph:
    """A `Source` that numbers the positions from 0. It leaves `spare` bytes of the budget."""

    def __init__(self, space: Workspace, rules: Source, spare: int = 0) -> None:
        self._kind, stage = space.reader.header.kind, "listing the moves"
        batches = [(batch.hashes, batch.held) for batch in listing.canonical(space, stage)]
        self._hashes, self._held = map(np.concatenate, zip(*batches, strict=True))
        index = np.min_scalar_type(-len(self._hashes))

        def packed(moves: Choices) -> tuple[Array, ...]:
            children = self.places(moves.children).astype(index)
            gains = moves.gains.astype(np.int64 if self._kind == "scoring" else np.int8)
            return moves.counts, children, moves.again, gains

        def listed(first: int) -> list[tuple[Array, ...]]:
            some = self._hashes[first : first + listing.STEP]
            return [packed(moves) for _, moves in rules.choices(some)]

        parts, self.moves = list[tuple[Array, ...]](), 0
        firsts = range(0, len(self._hashes), listing.STEP)
        for first, some in zip(firsts, space.pool.map(listed, firsts), strict=True):
            parts += some
            self.moves += sum(len(part[1]) for part in some)
            space.budget.require(spare + bytes_of_graph(len(self._hashes), self.moves), stage)
            space.progress(stage, first / len(self._hashes))
        counts, self._children, self._again, self._gains = map(
            np.concatenate, zip(*parts, strict=True)
        )
        self._starts = np.append(0, counts.cumsum())
        self.start = int(self.places(canonical_hash(space.game, space.job.start)))
        self.bytes = bytes_of_graph(len(self._hashes), self.moves)

    def places(self, keys: Array | int) -> Array:
        """The numbers of some canonical hashes."""
        return np.asarray(self._hashes.searchsorted(keys))

    def records(self, positions: Array) -> Array:
        return np.asarray(self._held[positions])

    def choices(self, positions: Array) -> Iterator[tuple[slice, Choices]]:
        for rows, counts, moves in self._moves(positions):
            children, gains = (one[moves].astype(np.int64) for one in (self._children, self._gains))
            held = self._held[children]
            yield rows, Choices(self._kind, counts, children, self._again[moves], gains, held)

    def walk(self, visitor: Visitor) -> None:
        """As `plies.walk` with all images merged. A small game may be deep, so this is no NumPy."""
        queue, plies, starts = [self.start], {self.start: 0}, self._starts.tolist()
        for at in queue:
            for child in self._children[starts[at] : starts[at + 1]].tolist():
                if child not in plies:
                    plies[child] = plies[at] + 1
                    queue.append(child)
        visitor(self._hashes[queue], np.array([*plies.values()]))

    @cached_property
    def layers(self) -> Array | str:
        """For each position that play reaches, the most plies to it; or why that is not known."""
        start = self.start
        parents, front = np.zeros(len(self._hashes), np.int32), np.array([start])
        parents[start] = 1  # so that a move back to it is not taken for its first
        for _ in range(MOST_PLIES):
            if not len(front := self._following(front, parents, 1)):
                break
        else:
            return _TOO_LONG
        if parents[start] > 1:
            return LOOPS
        layers, front, parents[start] = np.zeros_like(parents), np.array([start]), 0
        for layer in range(1, MOST_PLIES):
            if not len(front := self._following(front, parents, -1)):
                return LOOPS if parents.any() else layers
            layers[front] = layer
        return _TOO_LONG

    @property
    def can_loop(self) -> bool:
        return isinstance(self.layers, str) and self.layers == LOOPS

    def widths(self, layers: Array) -> Array:
        """The most moves that a position of each layer has, or 1."""
        counts, widths = np.diff(self._starts), np.ones(layers.max() + 1, np.int64)
        np.maximum.at(widths, layers, counts)
        widths[0] = max(counts[self.start], 1)  # what play never reaches is in this layer too
        return widths

    def count_games(self, room: int) -> int | None:
        """The ways to play from the start to the end, unless the numbers may grow too large."""
        if isinstance(layers := self.layers, str):
            return None
        bits = int(np.log2(self.widths(layers)).sum()) + 1
        if bits >= MOST_BITS or self.bytes + len(layers) * (64 + bits // 7) > room:
            return None
        games, order = np.ones(len(layers), object), layers.argsort()
        by_layer = np.split(order, np.bincount(layers).cumsum()[:-1])
        for positions in reversed([np.array([self.start]), *by_layer[1:]]):
            inner = positions[self._starts[positions + 1] > self._starts[positions]]
            for rows, counts, moves in self._moves(inner):
                firsts = counts.cumsum() - counts
                games[inner[rows]] = np.add.reduceat(games[self._children[moves]], firsts)
        return int(games[self.start])

    def _following(self, front: Array, parents: Array, step: int) -> Array:
        """Count the moves into each child up or down. Gives those whose count leaves or meets 0."""
        found = []
        for _, _, moves in self._moves(front):
            children, counts = np.unique(self._children[moves], return_counts=True)
            before = parents[children]
            parents[children] = after = before + step * counts
            found.append(children[(before == 0) | (after == 0)])
        return np.concatenate(found).astype(np.int64)

    def _moves(self, positions: Array) -> Iterator[tuple[slice, Array, Array]]:
        """Some of the positions, how many moves each has, and those moves' places."""
        starts = self._starts[positions]
        counts = self._starts[positions + 1] - starts
        ends, first = counts.cumsum(), 0
        while first < len(positions):
            done = ends[first] - counts[first]
            rows = slice(first, max(int(ends.searchsorted(done + MOVES_AT_ONCE)), first + 1))
            shifts = np.repeat(starts[rows] - (ends[rows] - counts[rows] - done), counts[rows])
            yield rows, counts[rows], shifts + np.arange(len(shifts))
            first = rows.stop
