"""The pass that gives each position of a tier its first record, and often its last."""

from strongsolve.db.records import ABSENT, DRAW
from strongsolve.kit.bits import lowest_bit
from strongsolve.kit.game import Position
from strongsolve.solver.compiler import rules
from strongsolve.solver.compiler.machine import Array, as_int, atomic_or
from strongsolve.solver.compiler.stops import Broken, Cycle, TooDeep
from strongsolve.solver.passes.judge import (
    ALL_FINAL,
    NONE_INSIDE,
    NOTHING_FINAL,
    best_record,
    primitive_record,
)
from strongsolve.solver.passes.step_kernels import list_leaving_children
from strongsolve.solver.table.access import Table, expect, holding, inside, read
from strongsolve.solver.table.bitmaps import add, within
from strongsolve.solver.table.counts import Usual
from strongsolve.solver.table.positions import (
    CHILDREN,
    is_canonical,
    list_children,
    list_orbit,
    visit,
    write,
)

# What to do about a child in the same tier.
FLAT = 0  # there is none
DESCEND = 1  # settle it first, which solves a tier that has no cycle
SEED = 2  # leave it to the retrograde passes, and record what the other children offer
SEED_ENDS = 3  # the same, where there is no other tier for a move to lead to


def settle(
    table: Table,
    scratch: Array,
    path: Array,
    steps: Array,
    usual: Usual,
    first: int,
    last: int,
    mode: int,
    every_slot: bool,
) -> None:
    """Settle the members in a block that have no record; or, with `every_slot`, the legal slots.

    Seeding notes the `steps` that it meets, if the game has any. A flat tier notes in `usual` the
    members that have the usual number of images.
    """
    for word in range(first >> 5, (last + 31) >> 5):
        bits = within(-1 if every_slot else as_int(table.members[word]), word, first, last)
        if bits:
            bits = holding(table, word, bits, ABSENT, ABSENT)
        noted = 0
        while bits:
            slot = 32 * word + lowest_bit(bits)
            bits &= bits - 1
            if read(table, slot) == ABSENT:
                weight = _settle_from(table, scratch, path, steps, slot, mode, every_slot)
                noted |= as_int(weight == usual.weight) << (slot & 31)
        if rules.WEIGHS and noted and usual.weight:
            atomic_or(usual.members, word - usual.first_word, noted)


def _settle_from(
    table: Table, scratch: Array, path: Array, steps: Array, slot: int, mode: int, every_slot: bool
) -> int:
    """Returns how many positions the slot stands for, or 0 if they were not counted."""
    path[0], depth, weight = slot, 1, 0
    while depth:
        slot = as_int(path[depth - 1])
        position = visit(table, scratch, slot)
        if every_slot and not rules.legal(position):
            if depth > 1:
                raise Broken
            return 0
        # The block that has the canonical slot will do it, perhaps in another process.
        if (
            every_slot
            and (rules.FOLDED or mode == FLAT)
            and not is_canonical(table, position, slot)
        ):
            return 0
        record = primitive_record(position)
        if record == ABSENT and mode == SEED_ENDS:
            record = _undecided(position)
        elif record == ABSENT:
            if rules.HAS_STEPS and mode == SEED:
                count = list_leaving_children(table, scratch, steps, position, slot)
            else:
                count = list_children(table, scratch, position)
            child = _unsettled_child(table, scratch, count) if mode == DESCEND else -1
            if child >= 0:
                depth = descend(path, depth, child)
                continue
            horizon = NONE_INSIDE if mode == FLAT else NOTHING_FINAL if mode == SEED else ALL_FINAL
            record = best_record(table, scratch, count, horizon)
        if rules.WEIGHS and mode == FLAT:
            weight = list_orbit(table, scratch, position, slot)
        least = write(table, slot, position, record)
        if every_slot:
            add(table.members, least)
        depth -= 1
    return weight


def _undecided(position: Position) -> int:
    """A draw is what remains undecided, so the two share a record."""
    for _ in rules.moves(position):
        return DRAW
    if not rules.PUZZLE:
        raise Broken
    return DRAW


def _unsettled_child(table: Table, scratch: Array, count: int) -> int:
    """A listed child to settle first, or -1."""
    for n in range(count):
        expect(table, as_int(scratch[CHILDREN, n]))
    for n in range(count):
        child = as_int(scratch[CHILDREN, n])
        if inside(table, child) and read(table, child) == ABSENT:
            return child
    return -1


def descend(path: Array, depth: int, child: int) -> int:
    """Add a child to a path of `depth` slots, which a search depth first is waiting on."""
    # A path that never ends must come to repeat itself, and so to meet the entry at its last
    # power of two (Brent's method).
    landmark = depth
    while landmark & landmark - 1:
        landmark &= landmark - 1
    if path[landmark - 1] == child:
        raise Cycle
    if depth == len(path):
        raise TooDeep
    path[depth] = child
    return depth + 1
