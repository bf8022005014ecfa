"""What a solve will do and need, worked out before anything is compiled or allocated."""

import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from strongsolve.db.layout import SEGMENT_SLOTS, Segment, segments_of
from strongsolve.games import LoadedGame
from strongsolve.kit.errors import ResourceError, StrongsolveError
from strongsolve.kit.game import Game, Position, Tier, example_position, tier_order
from strongsolve.kit.sizes import parse_size, size_text
from strongsolve.solver import machine_limits

MOST_THREADS = 1024

# From a start of the user's choosing, a game with more slots than this is discovered instead.
MOST_SLOTS_FROM_A_START = 1 << 31

# The interpreter, the libraries and the compiler at its peak; and a thread that packs a segment.
_PROCESS_BYTES = 250 << 20
_COMPILER_BYTES = 100 << 20
_THREAD_BYTES_PER_SEGMENT_SLOT = 6
_THREAD_BYTES = 4 << 20

# A rough figure for a canonical slot's compressed record, held once in pieces and once in the file.
_DISK_BYTES_PER_SLOT = 0.3


class Part(NamedTuple):
    """Whole segments of a tier that are worked on together: on one machine, all of them."""

    tier: int
    first: int
    last: int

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

    def parts(self, tier: int, most: int) -> list[Part]:
        """A tier in up to `most` independent parts. One with moves inside it cannot be cut."""
        first, last = self.span(tier)
        if self.has_inner_moves(tier):
            return [self.whole(tier)]
        step = -(-(last - first) // (most * SEGMENT_SLOTS)) * SEGMENT_SLOTS
        return [Part(tier, start, min(start + step, last)) for start in range(first, last, step)]

    def longest_chain(self) -> int:
        """How many tiers must be solved one after another."""
        depths: dict[int, int] = {}
        for tier in self.order:
            depths[tier] = 1 + max((depths[child] for child in self.children(tier)), default=0)
        return max(depths.values())

    def bytes_to_solve(self, tier: int, width: int = 1) -> int:
        """A tier's records and its children's, and its bitmap of members."""
        return self.size([tier, *self.children(tier)]) * width + self.size([tier]) // 8

    def bytes_to_survey(self) -> int:
        """Three bitmaps for the tier in hand, and one for each that has marks waiting."""
        most, waiting, waiting_slots = 0, set[int](), 0
        for tier in reversed(self.order):
            new = {tier, *self.children(tier)} - waiting
            waiting, waiting_slots = waiting | new, waiting_slots + self.size(new)
            most = max(most, waiting_slots + 2 * self.size([tier]))
            waiting_slots -= self.size([tier])
        return most // 8


@dataclass(frozen=True)
class Job:
    """A game, and the position from which to solve it."""

    loaded: LoadedGame
    custom_start: Position | None = None

    @property
    def game(self) -> Game:
        return self.loaded.game

    @property
    def start(self) -> Position | None:
        return self.game.start if self.custom_start is None else self.custom_start

    @property
    def discovered(self) -> bool:
        """Whether the reachable hashes are found and sorted, rather than used as slots."""
        if self.game.size is None:
            return True
        return self.custom_start is not None and self.game.size > MOST_SLOTS_FROM_A_START

    @property
    def every_legal_slot(self) -> bool:
        """Whether all legal positions are solved, rather than those that the start reaches."""
        return self.game.legal is not None and self.custom_start is None

    @property
    def surveyed(self) -> bool:
        """Whether a forward pass marks which slots the start reaches."""
        return not self.discovered and not self.every_legal_slot


@dataclass(frozen=True)
class Budget:
    """The threads and the peak resident size that a job may use."""

    threads: int
    limit: int
    overhead: int

    @classmethod
    def of(cls, threads: int | None, memory: str | int | None, slots: int | None) -> "Budget":
        """From a user's settings, of which None means most of the machine."""
        if threads is not None and not 1 <= threads <= MOST_THREADS:
            raise StrongsolveError(f"threads must be from 1 to {MOST_THREADS}, not {threads}")
        limit = machine_limits.default_memory() if memory is None else parse_size(memory)
        threads = threads or machine_limits.default_threads()
        process = max(_PROCESS_BYTES, machine_limits.resident() + _COMPILER_BYTES)
        segment = min(slots or SEGMENT_SLOTS, SEGMENT_SLOTS)
        each = _THREAD_BYTES + _THREAD_BYTES_PER_SEGMENT_SLOT * segment
        return cls(threads, limit, process + threads * each)

    @property
    def room(self) -> int:
        """What is left for tables."""
        return self.limit - self.overhead

    def require(self, size: int, purpose: str) -> None:
        if size > self.room:
            raise ResourceError(
                f"{purpose} needs {size_text(size + self.overhead)} of memory, and the budget is "
                f"{size_text(self.limit)} (see --memory)"
            )


@dataclass(frozen=True)
class Needs:
    """What a job needs. Where its positions are yet to be discovered, nothing can be known."""

    slots: int | None = None
    tiers: int | None = None
    longest_chain: int | None = None
    memory: int | None = None  # at one byte a slot, which holds 255 different records
    disk: int | None = None  # an estimate: how well records compress is known only afterwards


def needs_of(job: Job, budget: Budget) -> Needs:
    if job.discovered:
        return Needs()
    game, tiers = job.game, Tiers.of(job.game)
    tables = max(map(tiers.bytes_to_solve, tiers.order))
    if job.surveyed:
        tables = max(tables, tiers.bytes_to_survey())
    images = 1
    if game.symmetries:
        images += len(list(game.symmetries(example_position(game))))
    disk = (1 << 16) + int(2 * _DISK_BYTES_PER_SLOT * tiers.slots / images)
    return Needs(
        tiers.slots, len(tiers.tiers), tiers.longest_chain(), budget.overhead + tables, disk
    )


def require_fit(job: Job, budget: Budget, place: Path, disk_in_use: int = 0) -> None:
    """Refuse a job that cannot fit the memory, or the disk that `place` is or would be on."""
    needs = needs_of(job, budget)
    if needs.memory is None or needs.disk is None:
        return budget.require(0, f"starting {job.loaded.spec}")
    folder = next(folder for folder in place.absolute().parents if folder.is_dir())
    free = shutil.disk_usage(folder).free + disk_in_use
    if needs.memory > budget.limit or needs.disk > free:
        raise ResourceError(
            f"{job.loaded.spec} is too large: its {needs.slots:,} slots need "
            f"{size_text(needs.memory)} of memory and about {size_text(needs.disk)} of disk, "
            f"against a budget of {size_text(budget.limit)} and {size_text(free)} of free disk"
        )
