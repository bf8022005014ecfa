"""Finds the members of each tier of a game whose hashes are its slots, parents first."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

import numpy as np

from strongsolve.kit.game import slot_mask
from strongsolve.solver.compiler.machine import Array
from strongsolve.solver.compiler.program import general
from strongsolve.solver.passes import walk_kernels
from strongsolve.solver.passes.walk_kernels import (
    ENDLESS,
    HASH,
    NO_BITMAP,
    PLIES,
    QUEUE_ROWS,
    Marks,
)
from strongsolve.solver.run import passed_marks
from strongsolve.solver.run.members import Members
from strongsolve.solver.run.session import Session
from strongsolve.solver.table.access import Table
from strongsolve.solver.table.bare import bare_table
from strongsolve.solver.table.compact import part_slots
from strongsolve.solver.table.pages import Bitmap
from strongsolve.solver.table.tiers import Part, Tiers

SEEDS = 1 << 15  # slots taken from a bitmap at a time
FOLLOWED = 1 << 17  # children that one thread follows, where there is little else to do

_STATE = "reach"


def walk_due(
    session: Session, table: Table, marks: Marks, followed: int, block: tuple[int, int]
) -> Iterator[Array]:
    """Visit a block's due slots, and up to `followed` more below each lot. Gives the queues."""
    (first, last), list_due = block, _lister(block)
    queue = np.empty((QUEUE_ROWS, SEEDS + followed), np.int64)
    skipped = marks.visited if len(marks.visited) else marks.members
    while first < last:
        count, first = list_due(marks.due, skipped, first, last, queue[HASH, :SEEDS])
        if count:
            queue[PLIES, :count] = 0
            arguments = marks, queue, 0, count, ENDLESS if followed else 1
            count, _ = session.pool.call(session.program(walk_kernels.walk), table, *arguments)
            yield queue[:, :count]


def at_most_due(most: int, marks: Marks, block: tuple[int, int]) -> bool:
    list_due, room = _lister(block), np.empty(most, np.int64)
    return list_due(marks.due, marks.visited, *block, room)[1] == block[1]


def _lister(block: tuple[int, int]) -> Callable[..., tuple[int, int]]:
    return general((block[1] - block[0]) // 16)(walk_kernels.list_due)


def bytes_to_reach(tiers: Tiers, in_steps: bool) -> int:
    """A bitmap for each tier with marks waiting, and one or two more for the tier in hand.

    `in_steps`, a tier with no move inside it goes to disk before its children are marked.
    """
    most, waiting, slots = 0, set[int](), 0
    for tier in reversed(tiers.order):
        size, new = tiers.size([tier]), {tier, *tiers.children(tier)} - waiting
        before, waiting, slots = slots, waiting | new, slots + tiers.size(new)
        if tiers.has_inner_moves(tier):
            most = max(most, slots + 2 * size)
        else:
            most = max(most, before, size, slots - size) if in_steps else max(most, slots + size)
        slots -= size
    return most // 8


class Reach:
    """Hands each tier's members to `members`. `report` is told the share that is done."""

    def __init__(self, session: Session, members: Members, report: Callable[[float], None]) -> None:
        self._session, self._kept, self._report = session, members, report
        self._tiers = tiers = Tiers.of(session.job.game)
        self._order, self._work = tiers.order[::-1], session.work
        self._all_at_once = bytes_to_reach(tiers, in_steps=False)
        self._is_roomy = self._all_at_once <= session.budget.room
        bitmaps = (Bitmap(tiers.slots, huge=self._is_roomy) for _ in range(3))
        self._reached, self._visited, self._members = bitmaps
        self._table = bare_table(session.job.game, session.pool)
        self._start = int(session.job.game.hash(session.job.start)) & slot_mask(session.job.game)
        self._finished = self._slots_done = 0  # how many tiers of the order, and their slots
        self._marked: set[int] = set()  # tiers to come that may have marks
        self._expanded: int | None = None  # in the second of two steps: the slots before this
        self._loaded: int | None = None  # the tier whose marks `run_part` has read

    def run(self) -> None:
        """Run or resume the whole pass."""
        tiers = self._tiers
        self._session.budget.require(bytes_to_reach(tiers, in_steps=True), "finding the positions")
        if not self._resume():
            self._reached.insert(self._start)
            self._marked = {tiers.tier_of(self._start)}
        self._slots_done = tiers.size(self._order[: self._finished])
        for tier in self._order[self._finished :]:
            whole = tiers.whole(tier)
            with self._session.checkpointing(self._save):
                if tier in self._marked:
                    self._marked.update(tiers.children(tier))
                    self._walk_tier(whole)
                else:
                    self._kept.save(whole, whole, self._members)
            self._release(whole)
            self._marked.discard(tier)
            self._finished, self._slots_done = self._finished + 1, self._slots_done + whole.size
        self._work.save(_STATE, self._notes(), [])

    def run_part(self, part: Part, parents: Iterable[Part]) -> None:
        """Walk one part, taking its marks from the pieces of the parts that lead to it."""
        if passed_marks.are_saved(self._work, part) and self._kept.has(part):
            return
        self._session.budget.require(self._all_at_once, "finding the positions")
        whole, children = self._tiers.whole(part.tier), self._tiers.children(part.tier)
        if part.tier != self._loaded:
            # Those of the whole tier, so that a part can leave to another what both have reached.
            if self._loaded is not None:
                self._release(self._tiers.whole(self._loaded))
            self._reached.insert(self._start)
            for parent in parents:
                passed_marks.merge(self._work, parent, part.tier, self._reached.words(*whole[1:]))
            self._loaded = part.tier
        self._visit(part)
        passed_marks.save(self._work, part, self._marks(children))
        self._kept.save(part, whole, self._members)
        for bitmap in (self._visited, self._members):
            bitmap.release(whole.first, whole.last)
        for child in children:
            self._reached.release(*self._tiers.span(child))

    def _walk_tier(self, whole: Part) -> None:
        at_once = self._is_roomy or self._tiers.has_inner_moves(whole.tier)
        if self._expanded is None:
            self._visit(whole, expands=at_once)
            self._kept.save(whole, whole, self._members)
            if at_once:
                return
            self._release(whole)
            self._expanded = whole.first
        words_of = self._kept.source([whole])
        for part in self._tiers.cut(whole, part_slots(self._session.budget)):
            if part.last > self._expanded:
                self._reached.merge(part.segments(), words_of, self._session.pool.run)
                self._visit(part)
                self._release(part)
                self._expanded = part.last
        self._expanded = None

    def _visit(self, part: Part, expands: bool = True) -> None:
        """In rounds, for a looping tier, until no slot is due."""
        pool, looping = self._session.pool, self._tiers.has_inner_moves(part.tier)
        first, last = self._tiers.span(part.tier)
        table, reached = self._table._replace(first=first, last=last), self._reached.array
        visited = self._visited.array if looping else NO_BITMAP
        marks = Marks(reached, reached, visited, self._members.array, expands)
        followed, total = 0, 0

        def visit(followed: int, block: tuple[int, int]) -> int:
            return sum(q.shape[1] for q in walk_due(self._session, table, marks, followed, block))

        def finished(block: tuple[int, int], count: int) -> None:
            nonlocal total
            total += count
            if expands:
                share = min(total, part.size) if looping else block[1] - first
                self._report((self._slots_done + share) / self._tiers.slots)
            else:
                behind = max(first, 2 * block[0] - block[1])
                self._reached.release(behind, block[1], is_being_read=True)

        while True:
            before = total
            pool.sweep(partial(visit, followed), pool.blocks(part.first, part.last), finished)
            if not looping or at_most_due(0, marks, (first, last)):
                return
            # Following is quick along a thin line of play, but jumps about in memory.
            followed = FOLLOWED if total - before < max(part.size >> 12, 2 * FOLLOWED) else 0

    def _release(self, part: Part) -> None:
        for bitmap in (self._reached, self._visited, self._members):
            bitmap.release(part.first, part.last)

    def _marks(self, tiers: Iterable[int]) -> dict[str, Array]:
        return {str(tier): self._reached.words(*self._tiers.span(tier)) for tier in tiers}

    def _state(self) -> dict[str, Array]:
        """In this order, a slot that is copied as visited has its effects copied too."""
        span = self._tiers.span(self._order[self._finished])
        visited, members = self._visited.words(*span), self._members.words(*span)
        return {"visited": visited, "members": members, **self._marks(self._marked)}

    def _notes(self) -> dict[str, object]:
        marked, is_roomy = sorted(self._marked), self._is_roomy
        return {
            "finished": self._finished,
            "marked": marked,
            "expanded": self._expanded,
            "roomy": is_roomy,
        }

    def _save(self) -> None:
        self._work.save(_STATE, self._notes(), self._state().items(), durable=True)

    def _resume(self) -> bool:
        if (notes := self._work.notes(_STATE)) is None:
            return False
        kept = self._order[: notes["finished"] + (notes["expanded"] is not None)]
        if not all(self._kept.has(self._tiers.whole(tier)) for tier in kept):
            return False
        self._finished, self._marked = notes["finished"], set(notes["marked"])
        # Members found in a first step have not been expanded, so such a pass goes on in steps.
        self._expanded, self._is_roomy = notes["expanded"], self._is_roomy and notes["roomy"]
        if self._finished < len(self._order):
            with self._work.open(_STATE) as piece:
                for name, words in self._state().items():
                    piece.merge(name, words)
        return True
