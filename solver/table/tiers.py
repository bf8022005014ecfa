"""How a game's slots are cut into tiers, and a tier into parts."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from strongsolve.db import layout
from strongsolve.db.layout import Segment, segments_of
from strongsolve.kit.game import Game, Tier, tier_order


class Part(NamedTuple):
    """Whole segments of a tier that are worked on together."""

    tier: int
    first: int
    last: int

    @property
    def size(self) -> int:
        return self.last - self.first

    def segments(self) -> list[Segment]:
        return [part._replace(tier=self.tier) for part in segments_of([self.first, self.last], 0)]


@dataclass(frozen=True)
class Tiers:
    """A game's slots as tiers. A game that has none is one tier with moves inside it."""

    tiers: tuple[Tier, ...]

    @classmethod
    def of(cls, game: Game, discovered_slots: int | None = None) -> "Tiers":
        if game.tiers and discovered_slots is None:
            return cls(tuple(game.tiers))
        return cls((Tier(discovered_slots or game.size or 1, [0]),))

    @cached_property
    def bounds(self) -> list[int]:
        """Where each tier starts, and where the last ends."""
        return [0, *accumulate(int(tier.size) for tier in self.tiers)]

    @cached_property
    def order(self) -> list[int]:
        """The tiers' numbers, children first."""
        return tier_order(self.tiers)

    @property
    def slots(self) -> int:
        return self.bounds[-1]

    def span(self, tier: int) -> tuple[int, int]:
        return self.bounds[tier], self.bounds[tier + 1]

    def tier_of(self, slot: int) -> int:
        """A discovered game's hash, which may be past all slots, gets its one tier too."""
        return min(bisect_right(self.bounds, slot), len(self.tiers)) - 1

    def holding(self, slots: NDArray[np.int64]) -> list[int]:
        """The tiers of some slots, in order."""
        if (least := self.tier_of(int(slots.min()))) == self.tier_of(int(slots.max())):
            return [least]
        return list((np.unique(np.searchsorted(self.bounds, slots, "right")) - 1).tolist())

    def size(self, tiers: Iterable[int]) -> int:
        return sum(int(self.tiers[tier].size) for tier in tiers)

    def children(self, tier: int) -> list[int]:
        """The other tiers that a tier leads to."""
        return sorted(set(self.tiers[tier].leads_to) - {tier})

    def has_inner_moves(self, tier: int) -> bool:
        return tier in self.tiers[tier].leads_to

    def segments(self, tier: int) -> list[Segment]:
        return segments_of(self.bounds, tier)

    def whole(self, tier: int) -> Part:
        return Part(tier, *self.span(tier))

    def cut(self, part: Part, slots: int) -> list[Part]:
        """Into parts of about so many slots. A tier with moves inside it cannot be cut."""
        tier, first, last = part
        if self.has_inner_moves(tier):
            return [part]
        step = -(-max(slots, 1) // layout.SEGMENT_SLOTS) * layout.SEGMENT_SLOTS
        return [Part(tier, start, min(start + step, last)) for start in range(first, last, step)]

    def longest_chain(self) -> int:
        """How many tiers must be solved one after another."""
        depths: dict[int, int] = {}
        for tier in self.order:
            depths[tier] = 1 + max((depths[child] for child in self.children(tier)), default=0)
        return max(depths.values())

    def dense_bytes(self) -> int:
        """The most that a tier's records, its children's and its bitmap of members take."""
        return max(self.size([n, *self.children(n)]) + self.size([n]) // 8 for n in self.order)
