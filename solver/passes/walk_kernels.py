"""The one walk of a game's graph, breadth first. Its callers differ in what they do with the queue.

Positions are marked as reached in a bitmap of hashes, or for a discovered game in a hash set.
"""

from typing import NamedTuple

import numpy as np

from strongsolve.db.records import ABSENT
from strongsolve.kit.bits import lowest_bit
from strongsolve.kit.game import Position
from strongsolve.solver.compiler import rules
from strongsolve.solver.compiler.machine import Array, as_int, claim, prefetch
from strongsolve.solver.compiler.stops import Broken, ScratchFull
from strongsolve.solver.table.access import Table, bucket_of, inside
from strongsolve.solver.table.bitmaps import add, has, within
from strongsolve.solver.table.positions import (
    CHILDREN,
    ORBIT,
    hash_of,
    key_of,
    visit_hash,
)

# The rows of a queue. ORIGIN is the column of the position's parent.
HASH, PLIES, ORIGIN, QUEUE_ROWS = range(4)
TAKEN = -1  # in place of a hash, if an image of the position was visited instead
ENDLESS = 1 << 62

NO_BITMAP = np.zeros(0, np.uint32)


class Marks(NamedTuple):
    """A discovered game uses only the first. Marks are for any image, but members are canonical."""

    reached: Array  # where children are marked
    due: Array = NO_BITMAP  # slots that have been or will be queued
    visited: Array = NO_BITMAP  # if it is empty, this is not noted
    members: Array = NO_BITMAP
    expands: bool = True  # else members are found, but no child is marked


def walk(
    table: Table, scratch: Array, marks: Marks, queue: Array, row: int, end: int, horizon: int
) -> tuple[int, int]:
    """Visit the queue from column `row` up to the ply `horizon`. Returns the new `row` and `end`.

    Each visited hash becomes canonical, or `TAKEN`. New children in the tier join the queue. If it
    is full, a discovered game stops there; a bitmap has them, so any other ends its ply.
    """
    while row < end and queue[PLIES, row] < horizon:
        number, plies = as_int(queue[HASH, row]), as_int(queue[PLIES, row]) + 1
        position = visit_hash(table, scratch, number)
        least, images, count = number, 0, 0
        if not rules.DISCOVERED:
            least, images = _member_for(table, scratch, marks, position, number)
        if least != TAKEN and marks.expands and as_int(rules.primitive(position)) == ABSENT:
            count = _list_children(table, scratch, marks.reached, position)
        if rules.DISCOVERED and end + count > queue.shape[1]:
            break
        for n in range(count):
            child = as_int(scratch[CHILDREN, n])
            is_new = (
                _insert(marks.reached, child) if rules.DISCOVERED else add(marks.reached, child)
            )
            if is_new and (rules.DISCOVERED or (plies < horizon and inside(table, child))):
                if end == queue.shape[1]:
                    horizon = plies
                else:
                    queue[HASH, end], queue[PLIES, end], queue[ORIGIN, end] = child, plies, row
                    end += 1
        if not rules.DISCOVERED:
            # Marks come before membership, so a checkpoint may copy the bitmaps at any moment.
            queue[HASH, row] = least if least != TAKEN and add(marks.members, least) else TAKEN
            if len(marks.visited):
                add(marks.visited, number)
                for n in range(0 if least == TAKEN else images):
                    add(marks.visited, as_int(scratch[ORBIT, n]))
        row += 1
    return row, end


def list_due(due: Array, visited: Array, first: int, last: int, hashes: Array) -> tuple[int, int]:
    """List the slots in one bitmap but not the other. Returns how many, and where to go on."""
    count = 0
    for word in range(first >> 5, (last + 31) >> 5):
        if due[word]:
            bits = within(as_int(due[word]) & ~as_int(visited[word]), word, first, last)
            while bits:
                if count == len(hashes):
                    return count, 32 * word + lowest_bit(bits)
                hashes[count] = 32 * word + lowest_bit(bits)
                count, bits = count + 1, bits & bits - 1
    return count, last


def remember(reached: Array, hashes: Array) -> None:
    """Add hashes to a hash set."""
    for n in range(len(hashes)):
        prefetch(reached, bucket_of(as_int(hashes[min(n + 16, len(hashes) - 1)]), len(reached)))
        _insert(reached, as_int(hashes[n]))


def _list_children(table: Table, scratch: Array, reached: Array, position: Position) -> int:
    """Fill CHILDREN with keys, and start fetching each one's mark. Returns how many."""
    count = 0
    for move in rules.moves(position):
        if count == scratch.shape[1]:
            raise ScratchFull
        child = key_of(table, rules.do_move(position, move))
        prefetch(reached, bucket_of(child, len(reached)) if rules.DISCOVERED else child >> 5)
        scratch[CHILDREN, count] = child
        count += 1
    if count == 0 and not rules.PUZZLE:
        raise Broken
    return count


def _member_for(
    table: Table, scratch: Array, marks: Marks, position: Position, number: int
) -> tuple[int, int]:
    """The canonical hash, unless that is a member already or will have a visit of its own.

    And how many images are listed in ORBIT, to be spared a visit.
    """
    least, images = number, 0
    if rules.SYMMETRIC and not rules.FOLDED:
        for image in rules.symmetries(position):
            other = hash_of(table, image)
            least = min(least, other)
            if len(marks.visited) and images < scratch.shape[1] and inside(table, other):
                prefetch(marks.visited, other >> 5)
                scratch[ORBIT, images] = other
                images += 1
    if not inside(table, least):
        raise Broken
    is_taken = (least != number and has(marks.due, least)) or has(marks.members, least)
    return TAKEN if is_taken else least, images


def _insert(reached: Array, number: int) -> bool:
    """Say whether a hash was new. Its complement is stored, as 0 marks an empty bucket."""
    bucket = bucket_of(number, len(reached))
    while True:
        held = as_int(reached[bucket]) or claim(reached, bucket, ~number)
        if held == 0 or held == ~number:
            return held == 0
        bucket = bucket + 1 & len(reached) - 1
