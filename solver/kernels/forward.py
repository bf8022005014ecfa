"""The passes that find which positions can be reached from the start."""

from strongsolve.db.records import ABSENT
from strongsolve.solver.kernels import rules
from strongsolve.solver.kernels.bitmaps import add, has, next_in_only
from strongsolve.solver.kernels.machine import Array, as_int, claim, prefetch
from strongsolve.solver.kernels.positions import (
    CHILDREN,
    least_hash,
    list_child_keys,
    visit_hash,
)
from strongsolve.solver.kernels.signals import Fault
from strongsolve.solver.kernels.table import Table, bucket_of, inside

EXPANDED, QUEUED = 0, 1  # the places in a cursor


def survey(
    table: Table,
    scratch: Array,
    reached: Array,
    visited: Array,
    stack: Array,
    first: int,
    last: int,
) -> int:
    """Visit the reached slots of a block: mark their children, and make them members.

    Up to `len(stack) - 1` children in the same tier are followed at once, so that a long, thin
    game does not take a scan for each ply. Returns how many slots were visited.
    """
    count, room, depth = 0, len(stack) - 1, 0
    while True:
        if depth:
            depth -= 1
            slot = as_int(stack[depth])
        else:
            slot = first = next_in_only(reached, visited, first, last)
            if slot >= last:
                return count
            first += 1
        position = visit_hash(table, scratch, slot)
        least = least_hash(table, position, slot)
        if not inside(table, least):
            raise Fault
        # If the canonical image is reached too, it is left to whoever visits that.
        if (least == slot or not has(reached, least)) and not has(table.members, least):
            if as_int(rules.primitive(position)) == ABSENT:
                children = list_child_keys(table, scratch, position)
                for n in range(children):
                    prefetch(reached, as_int(scratch[CHILDREN, n]) >> 5)
                for n in range(children):
                    child = as_int(scratch[CHILDREN, n])
                    if add(reached, child) and room and inside(table, child):
                        stack[depth] = child
                        depth, room = depth + 1, room - 1
            # Marks come before membership, so a checkpoint may copy the bitmaps at any moment.
            add(table.members, least)
        # A race may lose this bit, which only costs a second look.
        visited[slot >> 5] = as_int(visited[slot >> 5]) | 1 << (slot & 31)
        count += 1


def discover(table: Table, scratch: Array, seen: Array, queue: Array, cursor: Array) -> None:
    """Expand the hashes in `queue`, adding those not yet `seen` to it, until it is done or full."""
    while cursor[EXPANDED] < cursor[QUEUED]:
        position = visit_hash(table, scratch, as_int(queue[cursor[EXPANDED]]))
        if as_int(rules.primitive(position)) == ABSENT:
            count = list_child_keys(table, scratch, position)
            if cursor[QUEUED] + count > len(queue):
                return
            for n in range(count):
                prefetch(seen, bucket_of(as_int(scratch[CHILDREN, n]), len(seen)))
            for n in range(count):
                if _insert(seen, as_int(scratch[CHILDREN, n])):
                    queue[cursor[QUEUED]] = scratch[CHILDREN, n]
                    cursor[QUEUED] += 1
        cursor[EXPANDED] += 1


def remember(seen: Array, hashes: Array) -> None:
    """Add hashes to the set `seen`."""
    for n in range(len(hashes)):
        prefetch(seen, bucket_of(as_int(hashes[min(n + 16, len(hashes) - 1)]), len(seen)))
        _insert(seen, as_int(hashes[n]))


def index_slots(index: Array, hashes: Array, first: int, last: int) -> None:
    """Enter slots in the hash table that `find_slot` reads."""
    for slot in range(first, last):
        prefetch(index, bucket_of(as_int(hashes[min(slot + 16, last - 1)]), len(index)))
        bucket = bucket_of(as_int(hashes[slot]), len(index))
        while claim(index, bucket, slot + 1):
            bucket = bucket + 1 & len(index) - 1


def _insert(seen: Array, number: int) -> bool:
    """Say whether a hash was new. Its complement is stored, as 0 marks an empty bucket."""
    bucket = bucket_of(number, len(seen))
    while True:
        held = as_int(seen[bucket]) or claim(seen, bucket, ~number)
        if held == 0 or held == ~number:
            return held == 0
        bucket = bucket + 1 & len(seen) - 1
