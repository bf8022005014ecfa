"""The number of distinct games: the ways to play from the start to the end, exactly.

A position's number is the sum of its children's. It is kept in limbs of 62 bits, lowest first,
and the pass starts again with more of them when a sum does not fit.
"""

from collections import Counter
from functools import partial

import numpy as np

from strongsolve.db.layout import Segment
from strongsolve.kit.behaviour import canonical_hash
from strongsolve.kit.errors import ResourceError
from strongsolve.kit.sizes import size_text
from strongsolve.solver.compiler import rules
from strongsolve.solver.compiler.machine import Array, as_int, prefetch
from strongsolve.solver.compiler.stops import Cycle, TooDeep, TooNarrow
from strongsolve.solver.passes.settle_kernels import descend
from strongsolve.solver.run.pool import GameFailure
from strongsolve.solver.table.access import Table
from strongsolve.solver.table.bare import bare_table
from strongsolve.solver.table.pages import Pages
from strongsolve.solver.table.positions import CHILDREN, hash_of, list_children, visit
from strongsolve.solver.workspace import Workspace

LOOPS = "play can loop"

_BITS = 62
_LIMB = (1 << _BITS) - 1
_KNOWN = 1 << _BITS  # a flag in the lowest limb

_MOST_LIMBS = 128  # twice as many would make a number that Python declines to print
MOST_BITS = _BITS * _MOST_LIMBS
_USUAL_POSITIONS, _USUAL_BYTES = 60_000_000, 1 << 29  # past these, only when asked
_STEP = 1 << 18
_FIRST_DEPTH = 1 << 22  # Windows would set aside room for the longest path that is allowed


def count_games(space: Workspace, taken: int, full: bool) -> tuple[int | None, str]:
    """The number, or None and the reason. `taken` bytes of the budget are in use."""
    if not full and space.reader.header.unique_positions > _USUAL_POSITIONS:
        return None, "not counted in so large a game without --full"
    # Legal positions that play never reaches may loop, so such a game is walked from its start.
    by_tier = len(space.tiers.tiers) > 1 and not space.job.every_legal_slot
    slots = _most_slots_at_once(space) if by_tier else space.tiers.slots
    room, limbs, depth = space.budget.room - space.index_bytes - taken, 1, _FIRST_DEPTH
    while limbs <= _MOST_LIMBS:
        size = 8 * slots * limbs
        if size >= room:
            needed = size_text(size + space.budget.limit - room)
            return None, f"not counted: it needs over {needed} of memory"
        if size > _USUAL_BYTES and not full:
            return None, "not counted in so large a game without --full"
        try:
            attempt = partial(_count, space, limbs, by_tier, min(depth, (room - size) // 8))
            return space.pool.restarting(attempt), ""
        except TooNarrow:
            limbs *= 2
        except TooDeep:
            if 8 * depth >= room - size:
                return None, "not counted: play is too long for the memory budget"
            depth *= 16
        except ResourceError as error:
            return None, f"not counted: {error}"
        except GameFailure as failure:
            if isinstance(failure.__cause__, Cycle):
                return None, LOOPS
            raise
    return None, f"not counted: there are over 2^{_BITS * _MOST_LIMBS}"


def _spent_after(space: Workspace) -> dict[int, list[int]]:
    """For each tier, children first: the tiers that no later one leads to."""
    tiers = space.tiers
    parents = Counter(child for tier in tiers.order for child in tiers.children(tier))
    spent = {}
    for tier in tiers.order:
        parents.subtract(tiers.children(tier))
        spent[tier] = [other for other in (tier, *tiers.children(tier)) if not parents[other]]
    return spent


def _most_slots_at_once(space: Workspace) -> int:
    most = live = 0
    for tier, spent in _spent_after(space).items():
        live += space.tiers.size([tier])
        most, live = max(most, live), live - space.tiers.size(spent)
    return most


def _count(space: Workspace, limbs: int, by_tier: bool, most_depth: int) -> int:
    pool, tiers, table = space.pool, space.tiers, bare_table(space.game, space.pool, space.hashes)
    pages = Pages(tiers.slots * limbs, np.int64)
    numbers, kernel = pages.array.reshape(-1, limbs), space.program(_add_up)
    deep = Pages(min(most_depth, 1 << 32) + 1, np.int64, huge=False).array
    start = canonical_hash(space.game, space.job.start)
    start = start if space.hashes is None else int(space.hashes.searchsorted(start))

    def add_up(path: Array, roots: Array) -> None:
        pool.call(kernel, table, numbers, roots, path, np.zeros(limbs, np.int64))

    def add_up_segment(segment: Segment, inner: bool) -> None:
        held = space.reader.records(segment)
        parts = (
            segment.first + first + np.flatnonzero(held[first : first + _STEP])
            for first in range(0, len(held), _STEP)
        )
        if inner:
            for roots in parts:
                pool.run(partial(add_up, deep), [roots])
        else:
            pool.run(lambda roots: add_up(np.zeros(1, np.int64), roots), parts)

    space.progress("counting games", None)
    if not by_tier:
        pool.run(partial(add_up, deep), [np.array([start])])
    for tier, spent in _spent_after(space).items() if by_tier else ():
        for segment in tiers.segments(tier):
            add_up_segment(segment, tiers.has_inner_moves(tier))
        if numbers[start, 0]:
            break
        for first, last in map(tiers.span, spent):
            pages.release(first * limbs, last * limbs)
    return sum((limb & _LIMB) << _BITS * n for n, limb in enumerate(numbers[start].tolist()))


def _add_up(
    table: Table, scratch: Array, numbers: Array, roots: Array, path: Array, total: Array
) -> None:
    """Find the numbers of `roots`, descending first into all that they wait for."""
    for root in range(len(roots)):
        path[0], depth = roots[root], 0 if numbers[roots[root], 0] else 1
        while depth:
            slot = as_int(path[depth - 1])
            position = visit(table, scratch, slot)
            ended = as_int(rules.primitive(position)) != 0
            count = 0 if ended else list_children(table, scratch, position)
            child = _unknown_child(scratch, count, numbers)
            if child >= 0:
                depth = descend(path, depth, child)
                continue
            _sum_children(scratch, count, numbers, total)
            _keep(numbers, slot, total)
            if rules.IMAGES:
                for image in rules.symmetries(position):
                    _keep(numbers, hash_of(table, image), total)
            depth -= 1


def _unknown_child(scratch: Array, count: int, numbers: Array) -> int:
    for n in range(count):
        prefetch(numbers, as_int(scratch[CHILDREN, n]) * numbers.shape[1])
    for n in range(count):
        if not numbers[scratch[CHILDREN, n], 0]:
            return as_int(scratch[CHILDREN, n])
    return -1


def _sum_children(scratch: Array, count: int, numbers: Array, total: Array) -> None:
    carry = 0 if count else 1
    for limb in range(len(total)):
        low, carry = carry, 0
        for n in range(count):
            low += as_int(numbers[scratch[CHILDREN, n], limb]) & _LIMB
            low, carry = low & _LIMB, carry + (low >> _BITS)
        total[limb] = low
    if carry:
        raise TooNarrow


def _keep(numbers: Array, slot: int, total: Array) -> None:
    numbers[slot, 0] = total[0] | _KNOWN
    for limb in range(1, len(total)):
        numbers[slot, limb] = total[limb]
