"""The client's account of a forward pass on a cluster: the parts walked, and their marks."""

from collections.abc import Callable
from typing import Any, TypeAlias

from strongsolve.solver.run import passed_marks
from strongsolve.solver.run.members import Members
from strongsolve.solver.run.session import Session
from strongsolve.solver.run.stages import Stages
from strongsolve.solver.table.tiers import Part, Tiers

Walked: TypeAlias = dict[int, list[Part]]


class SharedWalk:
    """Pieces are named by their parts, so a resumed pass must be told what those were."""

    def __init__(self, session: Session) -> None:
        self._work, self._members = session.work, Members(session)
        self._tiers = tiers = Tiers.of(session.job.game)
        self._parents: dict[int, list[int]] = {tier: [] for tier in tiers.order}
        self.parts: Walked = {}
        self._left: set[int] = set()
        for tier in tiers.order:
            noted = self._work.notes(_name(tier)) or {"parts": []}
            self.parts[tier] = [Part(*part) for part in noted["parts"]]
            for child in tiers.children(tier):
                self._parents[child].append(tier)
            if not self._is_walked(tier):
                self._left.add(tier)

    def stages(self, walk_part: Callable[..., Any]) -> Stages:
        order = [tier for tier in reversed(self._tiers.order) if tier in self._left]
        return Stages(
            *(self._tiers, order, lambda tier: self._left.intersection(self._parents[tier])),
            walk_part,
            given=lambda part: ([one for n in self._parents[part.tier] for one in self.parts[n]],),
            finished=self._note,
            after=self._drop_spent_marks,
            begun=[part for tier in order for part in self.parts[tier]],
        )

    def _is_walked(self, tier: int) -> bool:
        """Its marks are needed only while a tier that it leads to is left."""
        parts, is_wanted = self.parts[tier], self._left.intersection(self._tiers.children(tier))
        return (
            sum(part.size for part in parts) == self._tiers.size([tier])
            and all(map(self._members.has, parts))
            and (not is_wanted or all(passed_marks.are_saved(self._work, part) for part in parts))
        )

    def _note(self, part: Part, _: None) -> None:
        if part not in (parts := self.parts[part.tier]):
            parts.append(part)
            self._work.save(_name(part.tier), {"parts": parts}, [])

    def _drop_spent_marks(self, tier: int) -> None:
        self._left.remove(tier)
        for earlier in (tier, *self._parents[tier]):
            if self._left.isdisjoint(self._tiers.children(earlier)):
                for part in self.parts[earlier]:
                    passed_marks.remove(self._work, part)


def _name(tier: int) -> str:
    return f"walked-{tier}"
