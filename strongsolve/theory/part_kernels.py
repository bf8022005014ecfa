"""Kernels that explore a game: its independent parts, each once, and the moves between them."""

from typing import NamedTuple

from strongsolve.kit.game import Position, Value
from strongsolve.solver.compiler import rules
from strongsolve.solver.compiler.machine import Array, as_int, from_row, low_product

DONE, FULL, ODD_ENDING, STUCK, SAME_SIDE, NO_HEAP = range(6)
PART = -1
# A node's `middle`, if it is not where Right's options start among its links.
SUM, NEGATIVE = -1, -2
LINKS_PER_NODE = 16


class SumGraph(NamedTuple):
    """Nodes, numbered as they are met. Node 0 is the zero game.

    A node is a part with Left to move, or the sum of two nodes. A part links to its options, or
    to a symmetric image that stands for it.
    """

    rows: Array  # a part's position
    kinds: Array  # PART, or the two nodes of a sum in 31 bits each
    buckets: Array  # a hash table of nodes
    starts: Array  # where each node's links start
    middles: Array
    links: Array
    counts: Array  # nodes, links, nodes expanded


def _enter(graph: SumGraph, kind: int) -> int:
    """The node for the first free row, which becomes a new node unless it is known."""
    rows, new, last = graph.rows, as_int(graph.counts[0]), len(graph.buckets) - 1
    mixed = kind
    for column in range(rows.shape[1]):
        mixed = low_product(mixed ^ mixed >> 29 ^ as_int(rows[new, column]), 0x1E3779B97F4A7C15)
    at = mixed >> 32 & last
    while graph.buckets[at]:
        node = as_int(graph.buckets[at])
        same = graph.kinds[node] == kind
        for column in range(rows.shape[1]):
            same = same and rows[node, column] == rows[new, column]
        if same:
            return node
        at = at + 1 & last
    graph.buckets[at], graph.kinds[new], graph.counts[0] = new, kind, new + 1
    return new


def enter_position(graph: SumGraph, position: Position, room: int) -> int:
    """The node for the sum of a position's parts, or -1 if that needs more than `room` nodes."""
    whole = 0
    for part in rules.split(position):
        if graph.counts[0] + 2 > room:
            return -1
        graph.rows[graph.counts[0]] = part if rules.left_to_move(part) else rules.pass_turn(part)
        node = _enter(graph, PART)
        if whole:
            graph.rows[graph.counts[0]] = rules.SHAPE
            node = _enter(graph, min(whole, node) << 31 | max(whole, node))
        whole = node
    return whole


def expand(graph: SumGraph, last: int, room: int, sides: int) -> int:
    """Link the nodes below `last`. Anything but DONE is about the first node left unexpanded."""
    counts, links = graph.counts, graph.links
    while counts[2] < last and counts[2] < counts[0]:
        node = as_int(counts[2])
        kind, end = as_int(graph.kinds[node]), as_int(graph.starts[node])
        if end + 2 > room * LINKS_PER_NODE or counts[0] + 2 > room:
            return FULL
        middle = SUM
        if kind != PART:
            links[end], links[end + 1] = kind >> 31, kind & (1 << 31) - 1
            end += 2
        else:
            position = from_row(rules.SHAPE, graph.rows, node)
            least, swapped = _least_image(position)
            if least != position:
                graph.rows[counts[0]] = least
                links[end], middle = _enter(graph, PART), NEGATIVE if swapped else SUM
                end += 1
            for side in range(sides if least == position else 0):
                middle = first = end
                turn = rules.pass_turn(position) if side else position
                value = rules.primitive(turn)
                if value == Value.LOSE:
                    continue
                if value != Value.UNDECIDED:
                    return ODD_ENDING
                for move in rules.moves(turn):
                    child = rules.do_move(turn, move)
                    if sides == 2 and rules.left_to_move(child) == (side == 0):
                        return SAME_SIDE
                    option = enter_position(graph, child, room)
                    if option < 0 or end >= room * LINKS_PER_NODE:
                        return FULL
                    links[end] = option
                    end += 1
                if end == first:
                    return STUCK
        graph.middles[node], graph.starts[node + 1] = middle, end
        counts[1], counts[2] = end, node + 1
    return DONE


def _least_image(position: Position) -> tuple[Position, bool]:
    """The least symmetric image of a part, and whether it has the sides swapped."""
    least, swapped = position, False
    for image in rules.symmetries(position):
        # `split` may also move a part to a standard place, where images can be told alike.
        count, moved = 0, image
        for part in rules.split(image):
            count, moved = count + 1, part
        turned = not rules.left_to_move(moved)
        if turned:
            moved = rules.pass_turn(moved)
        if count == 1 and moved < least:
            least, swapped = moved, turned
    return least, swapped


def sweep(values: Array, seen: Array, counts: Array, last: int, steps: int) -> int:
    """Grundy values of the heaps from `counts[0]` to below `last`, counting moves in `counts[1]`.

    `seen[value] > heap` marks the values that a heap's moves reach.
    """
    for heap in range(as_int(counts[0]), last):
        if not rules.legal(heap):
            return NO_HEAP
        ending, value, moves = rules.primitive(heap), 0, 0
        if ending == Value.UNDECIDED:
            for move in rules.moves(heap):
                child = rules.do_move(heap, move)
                moves += 1
                if child < 0 or child >= heap:
                    return NO_HEAP
                if counts[1] + moves > steps:
                    return FULL
                seen[values[child]] = heap + 1
            while seen[value] > heap:
                value += 1
        if moves == 0 and ending != Value.LOSE:
            return NO_HEAP
        values[heap] = value
        counts[0], counts[1] = heap + 1, counts[1] + moves
    return DONE
