"""The kernel that visits positions in the order of their fewest plies from the start.

It works on nodes. In a dense game a node is a hash. A discovered game has slots for canonical
positions alone, so there node `slot * ways + n` is the n-th hash of that slot's orbit. A node's
mark is one more than the fewest plies found for it so far, or 0.
"""

from typing import NamedTuple

from strongsolve.kit.game import Position
from strongsolve.solver.kernels import rules
from strongsolve.solver.kernels.bitmaps import add, has
from strongsolve.solver.kernels.machine import Array, as_int, load_wide, prefetch, store_wide
from strongsolve.solver.kernels.orbits import ORBIT, list_orbit
from strongsolve.solver.kernels.positions import CHILDREN, hash_of, visit, visit_hash
from strongsolve.solver.kernels.signals import Fault, ScratchFull, TooNarrow
from strongsolve.solver.kernels.table import Table, bucket_of, find_slot, inside

NEVER = 1 << 62

# The places in a cursor. No mark from HORIZON on is visited.
SEED, HEAD, TAIL, HORIZON, LISTED, PLACES = range(6)

# The rows of `visits`. IMAGES is the size of the orbit, or 0 if it was met before.
HASH, SLOT, PLY, IMAGES, MOVES, FIELDS = range(6)

_RANKS = CHILDREN + 1  # a row of the scratch that a walk has no other use for


class Walk(NamedTuple):
    marks: Array  # bytes, `width` for each node
    width: int
    done: Array  # a bitmap of nodes
    met: Array  # a bitmap of canonical slots, unless `merged`
    merged: bool  # whether one visit stands for a whole orbit
    ways: int
    ways_needed: Array  # set before TooNarrow is raised, if it is `ways` that is too small


def expand(
    table: Table,
    scratch: Array,
    walk: Walk,
    seeds: Array,
    queue: Array,
    cursor: Array,
    visits: Array,
) -> None:
    """Visit `seeds`, which are in the order of their marks, until `visits` is full.

    Children in the same tier join the ring `queue` and are visited in their turn. One that finds
    it full brings the horizon down to its mark.
    """
    while cursor[LISTED] < visits.shape[1]:
        node, mark, place = 0, NEVER, SEED
        if cursor[SEED] < len(seeds):
            node = as_int(seeds[cursor[SEED]])
            mark = _mark_of(walk, node)
        if cursor[HEAD] < cursor[TAIL]:
            queued = as_int(queue[cursor[HEAD] & len(queue) - 1])
            if _mark_of(walk, queued) < mark:
                node, mark, place = queued, _mark_of(walk, queued), HEAD
        if mark >= cursor[HORIZON]:
            return
        if not has(walk.done, node):
            count = _visit(table, scratch, walk, node, mark, cursor, visits)
            for n in range(count):
                _reach(table, walk, as_int(scratch[CHILDREN, n]), mark + 1, queue, cursor)
        cursor[place] += 1


def _visit(
    table: Table, scratch: Array, walk: Walk, node: int, mark: int, cursor: Array, visits: Array
) -> int:
    """Add a node to `visits`, and list its children. Returns how many it has."""
    slot = node // walk.ways if rules.DISCOVERED else node
    position = visit(table, scratch, slot)
    number = as_int(table.hashes[slot]) if rules.DISCOVERED else slot
    size = list_orbit(table, scratch, position, number)
    if not rules.DISCOVERED:
        slot = as_int(scratch[ORBIT, 0])
        if not (inside(table, slot) and inside(table, as_int(scratch[ORBIT, size - 1]))):
            raise Fault
        number = slot if walk.merged else number
    elif rules.SYMMETRIC and not walk.merged:
        number = as_int(scratch[ORBIT, node % walk.ways])
        position = visit_hash(table, scratch, number)
    count = _list_children(table, scratch, walk, position)
    # Two threads may hold images of one position. Only one of them sets its canonical bit.
    if not add(walk.done, slot if walk.merged else node):
        return 0
    if walk.merged and not rules.DISCOVERED:
        for n in range(1, size):
            add(walk.done, as_int(scratch[ORBIT, n]))
    row = as_int(cursor[LISTED])
    visits[HASH, row], visits[SLOT, row], visits[PLY, row] = number, slot, mark - 1
    visits[IMAGES, row] = size if walk.merged or add(walk.met, slot) else 0
    visits[MOVES, row] = count
    cursor[LISTED] += 1
    return count


def _list_children(table: Table, scratch: Array, walk: Walk, position: Position) -> int:
    """Fill CHILDREN with nodes."""
    if as_int(rules.primitive(position)):
        return 0
    count = 0
    for move in rules.moves(position):
        if count == scratch.shape[1]:
            raise ScratchFull
        child = rules.do_move(position, move)
        number = hash_of(table, child)
        if rules.DISCOVERED:
            list_orbit(table, scratch, child, number)
            rank = 0
            while not walk.merged and scratch[ORBIT, rank] != number:
                rank += 1
            scratch[_RANKS, count], number = rank, as_int(scratch[ORBIT, 0])
            prefetch(table.directory, bucket_of(number, len(table.directory)))
        else:
            prefetch(walk.marks, number * walk.width)
        scratch[CHILDREN, count] = number
        count += 1
    for n in range(count if rules.DISCOVERED else 0):
        slot, rank = find_slot(table, as_int(scratch[CHILDREN, n])), as_int(scratch[_RANKS, n])
        if slot < 0:
            raise Fault
        if rank >= walk.ways:
            walk.ways_needed[0] = rank + 1
            raise TooNarrow
        scratch[CHILDREN, n] = slot * walk.ways + rank
        prefetch(walk.marks, slot * walk.ways * walk.width)
    return count


def _reach(table: Table, walk: Walk, node: int, mark: int, queue: Array, cursor: Array) -> None:
    """Threads may race to mark a node, but they work on one ply, and so write the same mark."""
    if 0 < _mark_of(walk, node) <= mark:
        return
    if walk.width < 8 and mark >> 8 * walk.width:
        raise TooNarrow
    if walk.width == 1:
        walk.marks[node] = mark
    else:
        store_wide(walk.marks, node, walk.width, mark)
    if rules.DISCOVERED or inside(table, node):
        if cursor[TAIL] - cursor[HEAD] < len(queue):
            queue[cursor[TAIL] & len(queue) - 1] = node
            cursor[TAIL] += 1
        else:
            cursor[HORIZON] = min(as_int(cursor[HORIZON]), mark)


def _mark_of(walk: Walk, node: int) -> int:
    if walk.width == 1:
        return as_int(walk.marks[node])
    return load_wide(walk.marks, node, walk.width)


def count_moves(table: Table, scratch: Array, visits: Array) -> None:
    """Fill in IMAGES and MOVES for each HASH, with no walk."""
    for row in range(visits.shape[1]):
        number, count = as_int(visits[HASH, row]), 0
        position = visit_hash(table, scratch, number)
        if not as_int(rules.primitive(position)):
            for _ in rules.moves(position):
                count += 1
        visits[IMAGES, row] = list_orbit(table, scratch, position, number)
        visits[MOVES, row] = count
