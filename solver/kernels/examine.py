"""Kernels that examine a game rather than solve it."""

from strongsolve.db.records import ABSENT
from strongsolve.kit.game import Position
from strongsolve.solver.kernels import rules
from strongsolve.solver.kernels.bitmaps import has, slots_in
from strongsolve.solver.kernels.judge import primitive_record
from strongsolve.solver.kernels.machine import LOW_63, Array, as_int
from strongsolve.solver.kernels.positions import (
    CHILDREN,
    GAINS,
    PARENTS,
    hash_of,
    keeps_turn,
    least_hash,
    list_child_keys,
    list_parents,
    slot_of,
    visit,
    visit_hash,
)
from strongsolve.solver.kernels.signals import Fault
from strongsolve.solver.kernels.table import Table, bucket_of, inside

_MIX = 1 << 35


def summarise(table: Table, scratch: Array, hashes: Array, summaries: Array) -> None:
    """Fold all that a game says of each position into a number, to compare compiled with plain."""
    for n in range(len(hashes)):
        position = visit_hash(table, scratch, as_int(hashes[n]))
        record = primitive_record(position)
        total = _fold(
            _fold(record, as_int(rules.hash(position))), 1 if rules.legal(position) else 0
        )
        for child in range(0 if record else list_child_keys(table, scratch, position)):
            total = _fold(total, _step(scratch, child, as_int(scratch[CHILDREN, child])))
        for image in rules.symmetries(position):
            total = _fold(total, as_int(rules.hash(image)))
        for parent in rules.parents(position):
            total = _fold(total, as_int(rules.hash(parent)) if rules.legal(parent) else 0)
        summaries[n] = total


def audit(table: Table, scratch: Array, first: int, last: int) -> None:
    """Raise `Fault` at a member whose hash, children's hashes, images or parents are wrong."""
    for slot in slots_in(table.members, first, last):
        position = visit(table, scratch, slot)
        if slot_of(table, position) != slot:
            raise Fault
        if rules.SYMMETRIC:
            manner = _manner(table, scratch, position)
            least = hash_of(table, position)
            for image in rules.symmetries(position):
                number = hash_of(table, image)
                if (
                    _manner(table, scratch, image) != manner
                    or least_hash(table, image, number) != least
                ):
                    raise Fault
        if primitive_record(position) == ABSENT:
            for move in rules.moves(position):
                _audit_child(table, scratch, rules.do_move(position, move), slot)
        if rules.HAS_PARENTS:
            _audit_parents(table, scratch, position, slot)


def trace(
    table: Table, scratch: Array, start: int, goal: int, queue: Array, origins: Array, seen: Array
) -> int:
    """Search by plies for a canonical hash. Returns its place in `queue`, or -1 if that fills.

    `origins` gets the place of each entry's parent. `seen` is a hash table of places, plus one.
    """
    queue[0], origins[0], length = start, -1, 1
    for place in range(len(queue)):
        if place == length or queue[place] == goal:
            return place if place < length else -1
        position = visit_hash(table, scratch, as_int(queue[place]))
        if as_int(rules.primitive(position)) != ABSENT:
            continue
        for move in rules.moves(position):
            child = rules.do_move(position, move)
            number = least_hash(table, child, hash_of(table, child))
            bucket = bucket_of(number, len(seen))
            while seen[bucket] and queue[seen[bucket] - 1] != number:
                bucket = bucket + 1 & len(seen) - 1
            if not seen[bucket] and length < len(queue):
                queue[length], origins[length], seen[bucket] = number, place, length + 1
                if number == goal:
                    return length
                length += 1
    return -1


def _fold(total: int, number: int) -> int:
    return bucket_of((total * 1_000_003 ^ number) & LOW_63, _MIX)


def _step(scratch: Array, n: int, key: int) -> int:
    gain = as_int(scratch[GAINS, n]) if rules.SCORING else 0
    return _fold(_fold(1 if keeps_turn(scratch, n) else 2, key), gain)


def _manner(table: Table, scratch: Array, position: Position) -> int:
    """A number that is equal for positions that play alike, up to symmetry."""
    record = primitive_record(position)
    if record:
        return -record
    total = 0
    for n in range(list_child_keys(table, scratch, position)):
        key = as_int(scratch[CHILDREN, n])
        if rules.SYMMETRIC and not rules.DISCOVERED:
            key = least_hash(table, rules.unhash(key), key)
        scratch[CHILDREN, n] = _step(scratch, n, key)
        earlier = 0
        while scratch[CHILDREN, earlier] != scratch[CHILDREN, n]:
            earlier += 1
        total += as_int(scratch[CHILDREN, n]) if earlier == n else 0
    return total


def _audit_child(table: Table, scratch: Array, child: Position, parent: int) -> None:
    twin = rules.unhash(hash_of(table, child))
    if twin != child and _manner(table, scratch, twin) != _manner(table, scratch, child):
        raise Fault
    if not rules.legal(child):
        raise Fault
    if rules.HAS_PARENTS and inside(table, slot_of(table, child)):
        for n in range(list_parents(table, scratch, twin)):
            if _canonical(table, as_int(scratch[PARENTS, n])) == parent:
                return
        raise Fault


def _audit_parents(table: Table, scratch: Array, position: Position, slot: int) -> None:
    for n in range(list_parents(table, scratch, position)):
        parent = _canonical(table, as_int(scratch[PARENTS, n]))
        before = rules.unhash(as_int(table.hashes[parent]) if rules.DISCOVERED else parent)
        if inside(table, parent) and has(table.members, parent) and not primitive_record(before):
            leads_here = False
            for move in rules.moves(before):
                child = slot_of(table, rules.do_move(before, move))
                leads_here = leads_here or (child >= 0 and _canonical(table, child) == slot)
            if not leads_here:
                raise Fault


def _canonical(table: Table, slot: int) -> int:
    if rules.SYMMETRIC and not rules.DISCOVERED:
        return least_hash(table, rules.unhash(slot), slot)
    return slot
