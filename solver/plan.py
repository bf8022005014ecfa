"""What a solve will need, worked out before anything is compiled or allocated."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from strongsolve.db import layout
from strongsolve.kit.errors import ResourceError
from strongsolve.kit.sizes import size_text
from strongsolve.solver.compiler import policy
from strongsolve.solver.passes.reach import bytes_to_reach
from strongsolve.solver.run.job import Job
from strongsolve.solver.sampling import Estimate, estimate
from strongsolve.solver.table.budget import Budget
from strongsolve.solver.table.compact import MEMBER_BYTES, SEGMENTS_PER_THREAD
from strongsolve.solver.table.tiers import Tiers

# Compressed, for a member and for a segment. Margins differ more than values do.
_FILE_BYTES, _SCORING_FILE_BYTES, _SEGMENT_BYTES = 0.5, 0.7, 4096
_MARGIN = 1.1  # for the sample's error
_LEAST_SEGMENTS = 16  # in memory, for paging to get anywhere


@dataclass(frozen=True)
class Needs:
    """What a job needs. Where its positions are yet to be discovered, nothing can be known.

    Memory is at one byte a record. All but `quickest_memory` may rest on a sample.
    """

    slots: int | None = None
    tiers: int | None = None
    longest_chain: int | None = None
    memory: int | None = None  # to hold what each tier reads
    disk: int | None = None  # the pieces and the file, which exist together for a moment
    least_memory: int | None = None  # by reading children again; any less is refused
    quickest_memory: int | None = None  # for a dense table


def needs_of(job: Job, budget: Budget) -> Needs:
    if job.discovered:
        return Needs()
    tiers = Tiers.of(job.game)
    sample, dense = estimate(job, tiers), tiers.dense_bytes()
    reach = bytes_to_reach(tiers, in_steps=True) if job.marked else 0
    compact = zip(
        *(_compact_bytes(job, tiers, sample, n, budget) for n in tiers.order), strict=True
    )
    least, enough = (max(reach, min(dense, int(max(sizes)))) for sizes in compact)
    return Needs(
        slots=tiers.slots,
        tiers=len(tiers.tiers),
        longest_chain=tiers.longest_chain(),
        memory=budget.overhead + enough,
        disk=_disk_bytes(job, tiers, sum(sample.members)),
        least_memory=budget.overhead + least,
        quickest_memory=budget.overhead + _quickest_bytes(job, tiers),
    )


def require_fit(job: Job, budget: Budget, place: Path, disk_in_use: int = 0) -> None:
    """Refuse a job that cannot fit the memory, or the disk that `place` is or would be on."""
    if job.discovered:
        least = budget.without_compiler() if policy.mode() in ("auto", "never") else budget
        return least.require(0, f"starting {job.loaded.spec}")
    tiers, folder = Tiers.of(job.game), next(filter(Path.is_dir, place.absolute().parents))
    free = shutil.disk_usage(folder).free + disk_in_use
    if _quickest_bytes(job, tiers) <= budget.room and _disk_bytes(job, tiers, tiers.slots) <= free:
        return
    needs = needs_of(job, budget)
    assert needs.memory and needs.least_memory and needs.disk
    if needs.least_memory - budget.overhead > budget.room or needs.disk > free:
        raise ResourceError(
            f"{job.loaded.spec} is too large: its {needs.slots:,} slots need "
            f"{size_text(needs.memory)} of memory and about {size_text(needs.disk)} of disk, "
            f"against a budget of {size_text(budget.limit)} and {size_text(free)} of free disk"
        )


def _quickest_bytes(job: Job, tiers: Tiers) -> int:
    return max(tiers.dense_bytes(), bytes_to_reach(tiers, in_steps=False) if job.marked else 0)


def _disk_bytes(job: Job, tiers: Tiers, members: float) -> int:
    each = _SCORING_FILE_BYTES if job.game.scoring else _FILE_BYTES
    segments = len(tiers.tiers) + tiers.slots // layout.SEGMENT_SLOTS
    return (1 << 16) + int(2 * (each * members + _SEGMENT_BYTES * segments))


def _compact_bytes(
    job: Job, tiers: Tiers, sample: Estimate, tier: int, budget: Budget
) -> tuple[float, float]:
    """The least in which a tier is tried, and enough to hold it with its children."""

    def held(number: int) -> float:
        pages = tiers.size([number]) * MEMBER_BYTES * sample.page_share
        return _MARGIN * (sample.members[number] + pages)

    segment = min(layout.SEGMENT_SLOTS, tiers.slots) * (1 + MEMBER_BYTES)
    own, children = held(tier) + segment, sum(map(held, tiers.children(tier)))
    if tiers.has_inner_moves(tier):
        # Every level reads the children. But how much of them play reaches is only a guess.
        return own + (0 if job.marked else children), own + children
    parts = min(own, 2 * SEGMENTS_PER_THREAD * budget.threads * segment)
    return min(parts + children, _LEAST_SEGMENTS * segment), parts + children
