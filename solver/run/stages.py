"""A pass over the tiers, cut into parts as workers ask for them.

A part is a share of the work that is ready, by the workers there are at that moment. So parts
shrink towards the end of a tier, and nobody waits long for the last.
"""

from collections import Counter, deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from strongsolve.db import layout
from strongsolve.solver.run.crew import Task
from strongsolve.solver.table.tiers import Part, Tiers

SHARES_PER_WORKER = 2
MOST_SEGMENTS_PER_THREAD = 32  # in a part, which bounds what a worker that dies takes with it


@dataclass
class _Stage:
    left: deque[Part]
    waits_for: set[int]
    running: int = 0
    followers: list[int] = field(default_factory=list)


class Stages:
    """`call(brief, part, *given(part))` runs on a worker, and `finished(part, result)` here.

    A tier follows the tiers that `waits_for` gives, and `after(tier)` follows its last part. The
    parts in `begun` keep their bounds.
    """

    def __init__(
        self,
        tiers: Tiers,
        order: list[int],
        waits_for: Callable[[int], Iterable[int]],
        call: Callable[..., Any],
        given: Callable[[Part], tuple[Any, ...]] = lambda part: (),
        finished: Callable[[Part, Any], None] = lambda part, result: None,
        after: Callable[[int], None] = lambda tier: None,
        begun: Iterable[Part] = (),
    ) -> None:
        self._tiers, self._call, self._given, self._finished = tiers, call, given, finished
        self._stages = {n: _Stage(deque([tiers.whole(n)]), set(waits_for(n))) for n in order}
        for tier, stage in self._stages.items():
            for earlier in stage.waits_for:
                self._stages[earlier].followers.append(tier)
        self._begun = set(begun)
        for part in sorted(self._begun):
            left = self._stages[part.tier].left
            rest = left.pop()
            around = rest._replace(last=part.first), part, rest._replace(first=part.last)
            left.extend(one for one in around if one.size)
        self._ready = [tier for tier, stage in self._stages.items() if not stage.waits_for]
        self._latest: dict[str, int] = {}  # the tier that each worker holds
        self._after, self._slots_done = after, tiers.slots - tiers.size(order)

    @property
    def is_done(self) -> bool:
        return not self._stages

    @property
    def share_done(self) -> float:
        return self._slots_done / self._tiers.slots

    def take(self, worker: str, threads: int, workers: int) -> Task | None:
        if not self._ready:
            return None
        if (tier := self._latest.get(worker)) not in self._ready:
            crowd = Counter(self._latest.values())
            tier = self._latest[worker] = min(self._ready, key=crowd.__getitem__)
        stage = self._stages[tier]
        part = stage.left[0]
        if part not in self._begun:
            part = self._tiers.cut(part, self._slots_for(threads, workers))[0]
        if (rest := stage.left.popleft()._replace(first=part.last)).size:
            stage.left.appendleft(rest)
        if not stage.left:
            self._ready.remove(tier)
        stage.running += 1
        return Task(self._call, (part, *self._given(part)), partial(self._finish, part))

    def _slots_for(self, threads: int, workers: int) -> int:
        """There is always some left for a worker that is yet to come."""
        ready = sum(part.size for tier in self._ready for part in self._stages[tier].left)
        least = (1 + threads // 2) * layout.SEGMENT_SLOTS  # since a thread saves a whole segment
        most = MOST_SEGMENTS_PER_THREAD * threads * layout.SEGMENT_SLOTS
        return min(max(ready // (SHARES_PER_WORKER * max(workers, 2)), least), most)

    def _finish(self, part: Part, result: Any) -> None:
        self._finished(part, result)
        stage, self._slots_done = self._stages[part.tier], self._slots_done + part.size
        stage.running -= 1
        if not stage.running and not stage.left:
            self._after(part.tier)
            for follower in self._stages.pop(part.tier).followers:
                self._stages[follower].waits_for.remove(part.tier)
                if not self._stages[follower].waits_for:
                    self._ready.append(follower)
