"""The forward pass of a dense game: finds each tier's members, and saves them as a piece."""

from bisect import bisect_right
from collections.abc import Callable

import numpy as np

from strongsolve.solver.kernels import forward
from strongsolve.solver.kernels.machine import Array
from strongsolve.solver.pages import Bitmap
from strongsolve.solver.session import Session
from strongsolve.solver.store import Store
from strongsolve.solver.workdir import Piece

_STATE = "survey"
_FOLLOWED = 1 << 17  # children that one thread follows, in a round that has little else to do


def survey(session: Session, store: Store, report: Callable[[float], None]) -> None:
    """Run or resume the pass. `report` is told the share of it that is done."""
    _Survey(session, store, report).run()


def load_members(session: Session, store: Store, tier: int) -> None:
    """Put a surveyed tier's members into the store."""
    with session.work.open(f"members-{tier}") as piece:
        _merge(piece, "members", store.members.words(*store.tiers.span(tier)))


class _Survey:
    def __init__(self, session: Session, store: Store, report: Callable[[float], None]) -> None:
        self._session, self._store, self._report = session, store, report
        self._tiers = store.tiers
        self._order = store.tiers.order[::-1]
        self._reached, self._visited = Bitmap(store.tiers.slots), Bitmap(store.tiers.slots)
        self._finished = 0  # how many tiers of the order
        self._marked: set[int] = set()  # tiers to come that may have marks

    def run(self) -> None:
        job, work, tiers = self._session.job, self._session.work, self._tiers
        if not self._resume():
            start = int(job.game.hash(job.start))
            self._reached.insert(start)
            self._marked = {bisect_right(tiers.bounds, start) - 1}
        done = tiers.size(self._order[: self._finished])
        for tier in self._order[self._finished :]:
            if tier in self._marked:
                self._marked.update(tiers.children(tier))
                with self._session.checkpointing(self._save):
                    self._visit(tier, done)
            first, last = tiers.span(tier)
            work.save(f"members-{tier}", {}, [("members", self._store.members.words(first, last))])
            for bitmap in (self._reached, self._visited, self._store.members):
                bitmap.release(first, last)
            self._marked.discard(tier)
            self._finished, done = self._finished + 1, done + last - first
        work.save(_STATE, {"finished": self._finished, "marked": []}, [])

    def _visit(self, tier: int, done: int) -> None:
        pool, kernel = self._session.pool, self._session.program(forward.survey)
        self._store.focus(tier)
        table, bitmaps = self._store.table, (self._reached.array, self._visited.array)
        size, looping = table.last - table.first, self._tiers.has_inner_moves(tier)
        blocks = pool.blocks(table.first, table.last)
        followed, total = 0, 0

        def visit(block: tuple[int, int]) -> int:
            return pool.call(kernel, table, *bitmaps, np.empty(followed + 1, np.int64), *block)

        while True:
            visited = 0
            for block, count in zip(blocks, pool.map(visit, blocks), strict=True):
                visited += count
                share = min(total + visited, size) if looping else block[1] - table.first
                self._report((done + share) / self._tiers.slots)
            if not visited or not looping:
                return
            total += visited
            # Following is quick along a thin line of play, but jumps about in memory.
            followed = _FOLLOWED if visited < max(size >> 12, 2 * _FOLLOWED) else 0

    def _arrays(self, marked: list[int]) -> dict[str, Array]:
        """In this order, a slot that is copied as visited has its effects copied too."""
        span = self._tiers.span(self._order[self._finished])
        return {
            "visited": self._visited.words(*span),
            "members": self._store.members.words(*span),
            **{f"reached-{tier}": self._reached.words(*self._tiers.span(tier)) for tier in marked},
        }

    def _save(self) -> None:
        marked = sorted(self._marked)
        notes = {"finished": self._finished, "marked": marked}
        self._session.work.save(_STATE, notes, self._arrays(marked).items(), durable=True)

    def _resume(self) -> bool:
        work = self._session.work
        notes = work.notes(_STATE)
        if notes is None:
            return False
        if any(work.notes(f"members-{tier}") is None for tier in self._order[: notes["finished"]]):
            return False
        self._finished, self._marked = notes["finished"], set(notes["marked"])
        if self._finished < len(self._order):
            with work.open(_STATE) as piece:
                for name, words in self._arrays(notes["marked"]).items():
                    _merge(piece, name, words)
        return True


def _merge(piece: Piece, name: str, words: Array) -> None:
    """Read a bitmap in, keeping the bits of the neighbours that share its end words."""
    ends = words[[0, -1]]
    piece.array(name, words)
    words[[0, -1]] |= ends
