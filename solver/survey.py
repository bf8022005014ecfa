"""The forward pass of a dense game: finds each tier's members, and saves them as pieces."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future

import numpy as np

from strongsolve.solver.kernels import forward
from strongsolve.solver.kernels.machine import Array
from strongsolve.solver.pages import Bitmap
from strongsolve.solver.plan import Part
from strongsolve.solver.session import Session
from strongsolve.solver.store import Store

_STATE = "survey"
_QUICKEST = 1  # the level of compression for bitmaps, which never reach the file
_FOLLOWED = 1 << 17  # children that one thread follows, in a round that has little else to do


def load_members(session: Session, store: Store, part: Part, surveyed: Iterable[Part]) -> None:
    """Put a part's members into the store, given the parts in which its tier was surveyed."""
    for source in surveyed:
        _merge(session, store, _members_name(source), "members", store.members, part)


class Survey:
    """`report` is told the share of the pass that is done."""

    def __init__(self, session: Session, store: Store, report: Callable[[float], None]) -> None:
        self._session, self._store, self._report = session, store, report
        self._tiers, self._work = store.tiers, session.work
        self._order = store.tiers.order[::-1]
        self._reached, self._visited = Bitmap(store.tiers.slots), Bitmap(store.tiers.slots)
        self._start = int(session.job.game.hash(session.job.start))
        self._finished = 0  # how many tiers of the order
        self._marked: set[int] = set()  # tiers to come that may have marks
        self._saving: list[Future[None]] = []
        self._loaded: int | None = None  # the tier whose marks `run_part` has read

    def run(self) -> None:
        """Run or resume the whole pass."""
        for part in self.parts():
            self._wait_for_members()
            self._saving.append(self._session.pool.background(self._save_members, part))
        self._wait_for_members()
        self._work.save(_STATE, {"finished": self._finished, "marked": []}, [])

    def parts(self) -> Iterator[Part]:
        """Each tier that is still to do, parents first, once its members are in the store."""
        tiers = self._tiers
        if not self._resume():
            self._reached.insert(self._start)
            self._marked = {bisect_right(tiers.bounds, self._start) - 1}
        done = tiers.size(self._order[: self._finished])
        for tier in self._order[self._finished :]:
            part = tiers.whole(tier)
            if tier in self._marked:
                self._marked.update(tiers.children(tier))
                with self._session.checkpointing(self._save):
                    self._visit(part, done)
                self._reached.release(part.first, part.last)
            yield part
            self._marked.discard(tier)
            self._finished, done = self._finished + 1, done + part.last - part.first

    def run_part(self, part: Part, parents: Iterable[Part]) -> None:
        """Survey one part, taking its marks from the pieces of the parts that lead to it."""
        if None not in map(self._work.notes, (_marks_name(part), _members_name(part))):
            return
        if part.tier != self._loaded:
            self._load_marks(part.tier, parents)
        self._visit(part, 0)
        children = self._tiers.children(part.tier)
        self._work.save(_marks_name(part), {}, self._marks(children).items(), level=_QUICKEST)
        self._save_members(part)
        for child in children:
            self._reached.release(*self._tiers.span(child))

    def drop_marks(self) -> None:
        """Free what `run_part` keeps for the next part of its tier."""
        if self._loaded is not None:
            self._reached.release(*self._tiers.span(self._loaded))
        self._loaded = None

    def _load_marks(self, tier: int, parents: Iterable[Part]) -> None:
        """Those of the whole tier, so that a part can leave to another what both have reached."""
        self.drop_marks()
        self._reached.insert(self._start)
        whole = self._tiers.whole(tier)
        for parent in parents:
            _merge(self._session, self._store, _marks_name(parent), str(tier), self._reached, whole)
        self._loaded = tier

    def _visit(self, part: Part, done: int) -> None:
        self._store.focus(part.tier)
        self._session.pool.restarting(lambda: self._visit_in_rounds(part, done))
        self._visited.release(*self._tiers.span(part.tier))

    def _visit_in_rounds(self, part: Part, done: int) -> None:
        pool, kernel = self._session.pool, self._session.program(forward.survey)
        table, bitmaps = self._store.table, (self._reached.array, self._visited.array)
        size, looping = part.last - part.first, self._tiers.has_inner_moves(part.tier)
        blocks = pool.blocks(part.first, part.last)
        followed, total = 0, 0

        def visit(block: tuple[int, int]) -> int:
            return pool.call(kernel, table, *bitmaps, np.empty(followed + 1, np.int64), *block)

        while True:
            visited = 0
            for block, count in zip(blocks, pool.map(visit, blocks), strict=True):
                visited += count
                share = min(total + visited, size) if looping else block[1] - part.first
                self._report((done + share) / self._tiers.slots)
            if not visited or not looping:
                break
            total += visited
            # Following is quick along a thin line of play, but jumps about in memory.
            followed = _FOLLOWED if visited < max(size >> 12, 2 * _FOLLOWED) else 0

    def _save_members(self, part: Part) -> None:
        # A part's positions may have their canonical slots anywhere in the tier.
        members, span = self._store.members, self._tiers.span(part.tier)
        self._work.save(
            _members_name(part), {}, [("members", members.words(*span))], level=_QUICKEST
        )
        members.release(*span)

    def _wait_for_members(self) -> None:
        while self._saving:
            self._saving.pop().result()

    def _marks(self, tiers: Iterable[int]) -> dict[str, Array]:
        return {str(tier): self._reached.words(*self._tiers.span(tier)) for tier in tiers}

    def _state(self) -> dict[str, Array]:
        """In this order, a slot that is copied as visited has its effects copied too."""
        span = self._tiers.span(self._order[self._finished])
        visited, members = self._visited.words(*span), self._store.members.words(*span)
        return {"visited": visited, "members": members, **self._marks(self._marked)}

    def _save(self) -> None:
        self._wait_for_members()
        notes = {"finished": self._finished, "marked": sorted(self._marked)}
        self._work.save(_STATE, notes, self._state().items(), durable=True)

    def _resume(self) -> bool:
        notes = self._work.notes(_STATE)
        if notes is None:
            return False
        finished = map(self._tiers.whole, self._order[: notes["finished"]])
        if any(self._work.notes(_members_name(part)) is None for part in finished):
            return False
        self._finished, self._marked = notes["finished"], set(notes["marked"])
        if self._finished < len(self._order):
            with self._work.open(_STATE) as piece:
                for name, words in self._state().items():
                    piece.merge(name, words)
        return True


def _members_name(part: Part) -> str:
    return f"members-{part.first}-{part.last}"


def _marks_name(part: Part) -> str:
    return f"marks-{part.first}-{part.last}"


def _merge(
    session: Session, store: Store, name: str, array: str, bitmap: Bitmap, part: Part
) -> None:
    """Add what a piece's bitmap of a tier says of a part."""
    first, last = store.tiers.span(part.tier)
    words = (part.first >> 5) - (first >> 5), (part.last >> 5) + 1 - (first >> 5)
    with session.work.open(name) as piece:
        piece.merge(array, bitmap.words(first, last), *words)
