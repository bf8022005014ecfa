"""Values a game's positions by splitting them into parts, and valuing each part once."""

import gc
import operator
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import Any, NoReturn

import numpy as np

from strongsolve.kit.errors import GameError
from strongsolve.kit.game import Game, Position, Value, example_position
from strongsolve.kit.text import position_text
from strongsolve.solver.compiler.machine import from_row
from strongsolve.solver.compiler.program import Program
from strongsolve.theory import part_kernels as kernels
from strongsolve.theory.canonical import canonical
from strongsolve.theory.compiling import UNCOMPILED_SHARE, NotCompiled, run_compiled
from strongsolve.theory.eligibility import odd_ending, refusal, sideless_if_impartial
from strongsolve.theory.forms import ZERO, Form, nimber
from strongsolve.theory.limits import MOST_POSITIONS, allowed, past_limit
from strongsolve.theory.sums import add, negative

PLAIN_NODES = 12_000  # these take as long as loading a compiled kernel, or far less than compiling
_BATCH = 50_000  # nodes between chances for Ctrl-C
_SAMPLES = 50

DISAGREEMENT = "compiled and plain Python give different results at {!r}: set STRONGSOLVE_COMPILE=0"


class Explorer:
    """Everything that some positions lead to."""

    def __init__(self, name: str, game: Game, positions: Sequence[Position]) -> None:
        self._name, self._game = name, sideless_if_impartial(game)
        self._plain, self._sides = Program(self._game, compiled=False), 1 if game.impartial else 2
        self._shape = example_position(game)
        self._most = MOST_POSITIONS
        self._positions = positions
        status = self._begin(PLAIN_NODES) or self._expand_plain(PLAIN_NODES)
        if status == kernels.FULL:
            room = min(allowed(MOST_POSITIONS), 1 << 30)
            status = self._begin(room) or self._expand_compiled(room)
        if status != kernels.DONE:
            self._refuse(status)

    def forms(self) -> list[Form]:
        """The value of each position that was given."""
        values = self._values()
        found = [values[root] for root in self._roots]
        return list(map(nimber, found)) if self._sides == 1 else found

    def grundy_values(self) -> list[tuple[Position, int]]:
        """Each part of an impartial game, in order, with its Grundy value."""
        values = self._values()
        nodes = np.flatnonzero(self._graph.kinds[: len(values)] == kernels.PART).tolist()
        return sorted((self._position(node), values[node]) for node in nodes)

    def _position(self, node: int) -> Position:
        return from_row(self._shape, self._graph.rows, node)

    def _begin(self, room: int) -> int:
        """Start a graph of up to `room` nodes. Pages that are never written cost no memory."""
        self._graph = kernels.SumGraph(
            rows=np.zeros((room + 1, np.size(self._shape)), np.int64),
            kinds=np.zeros(room + 1, np.int64),
            buckets=np.zeros(1 << (room * 3 // 2).bit_length(), np.int32),
            starts=np.zeros(room + 2, np.int64),
            middles=np.zeros(room + 1, np.int64),
            links=np.zeros(room * kernels.LINKS_PER_NODE, np.int32),
            counts=np.array([1, 0, 1]),
        )
        enter = self._plain(kernels.enter_position)
        self._roots = [enter(self._graph, position, room) for position in self._positions]
        return kernels.FULL if min(self._roots) < 0 else kernels.DONE

    def _expand_plain(self, room: int) -> int:
        return self._plain(kernels.expand)(self._graph, room, room, self._sides)

    def _expand_compiled(self, room: int) -> int:
        graph, program = self._graph, Program(self._game)
        try:
            while graph.counts[2] < graph.counts[0]:
                last = int(graph.counts[2]) + _BATCH
                if status := run_compiled(program, kernels.expand, graph, last, room, self._sides):
                    return status
        except NotCompiled:
            self._most //= UNCOMPILED_SHARE
            return self._expand_plain(room // UNCOMPILED_SHARE)
        self._compare_with_plain(room)
        return kernels.DONE

    def _compare_with_plain(self, room: int) -> None:
        graph, expand = self._graph, self._plain(kernels.expand)
        counts, total = graph.counts.copy(), int(graph.counts[0])

        def links(node: int) -> list[int]:
            listed = graph.links[graph.starts[node] : graph.starts[node + 1]]
            return [graph.middles[node], *listed.tolist()]

        parts = np.flatnonzero(graph.kinds[:total] == kernels.PART)
        for node in parts[:: -(-len(parts) // _SAMPLES)].tolist():
            before, graph.counts[2] = links(node), node
            if expand(graph, node + 1, room, self._sides) or links(node) != before:
                shown = position_text(self._game, self._position(node))
                raise GameError(f"{self._name}: {DISAGREEMENT.format(shown)}")
        graph.counts[:] = counts

    def _refuse(self, status: int) -> NoReturn:
        if status == kernels.FULL:
            raise past_limit(f"{self._name} has", self._most, "positions, or 16 moves for each")
        game, position = self._game, self._position(int(self._graph.counts[2]))
        shown = position_text(game, position)
        if status == kernels.SAME_SIDE:
            raise refusal(self._name, f"a move or `pass_turn` keeps the turn at {shown!r}")
        for turn in [position, *([game.pass_turn(position)] if game.pass_turn else [])]:
            if game.primitive(turn) not in (None, Value.UNDECIDED, Value.LOSE):
                raise odd_ending(self._name, game, turn)
        raise GameError(f"{self._name}: a side has no move at {shown!r}, but it is not primitive")

    def _values(self) -> list[Any]:
        """The value of every node that the roots need: a Grundy value, or a form."""
        graph, impartial = self._graph, self._sides == 1
        total = int(graph.counts[0])
        starts, middles = graph.starts[: total + 1].tolist(), graph.middles[:total].tolist()
        links = graph.links.data
        plus: Callable[[Any, Any], Any] = operator.xor if impartial else add
        values: list[Any] = [0 if impartial else ZERO] + [None] * (total - 1)
        value_of, opened = values.__getitem__, bytearray(total)
        stack = list(self._roots)
        with _collector_paused():
            while stack:
                node = stack[-1]
                if values[node] is not None:
                    stack.pop()
                    continue
                start, middle = starts[node], middles[node]
                children = links[start : starts[node + 1]]
                found = list(map(value_of, children))
                if None in found:
                    if opened[node]:
                        self._refuse_loop(reversed(stack), opened, values)
                    opened[node] = True
                    stack += [child for child in children if values[child] is None]
                elif middle == kernels.SUM:
                    values[node] = plus(found[0], found[1]) if len(found) == 2 else found[0]
                elif middle == kernels.NEGATIVE:
                    values[node] = negative(found[0])
                elif impartial:
                    reached = set(found)
                    values[node] = next(value for value in count() if value not in reached)
                else:
                    left, right = found[: middle - start], found[middle - start :]
                    values[node] = canonical(set(left), set(right))
        return values

    def _refuse_loop(self, stack: Iterator[int], opened: bytearray, values: list[Any]) -> NoReturn:
        on_loop = (node for node in stack if opened[node] and values[node] is None)
        part = next(node for node in on_loop if self._graph.kinds[node] == kernels.PART)
        shown = position_text(self._game, self._position(part))
        raise refusal(self._name, f"it is not finite, for play can loop back to {shown!r}")


@contextmanager
def _collector_paused() -> Iterator[None]:
    # Forms are kept for good, so looking through them for garbage only takes time.
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()
