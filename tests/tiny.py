"""Makes every internal size of the solver tiny, so that its rare paths become the common ones."""

from strongsolve.solver.passes import reach
from strongsolve.solver.run.pool import Pool
from strongsolve.solver.table.tiers import Tiers

SIZES = {
    "db.layout.SEGMENT_SLOTS": 40,
    "solver.run.pool._FIRST_SCRATCH": 1,
    "solver.run.pool._SCRATCH_GROWTH": 2,
    "solver.run.pool._SMALLEST_BLOCK": 7,
    "solver.run.pool._BLOCKS_PER_THREAD": 2,
    "solver.run.passed_marks.BLOCK_WORDS": 2,
    "solver.passes.discovery._QUEUE": 16,
    "solver.passes.reach.SEEDS": 3,
    "solver.passes.reach.FOLLOWED": 2,
    "solver.passes.retrograde.THIN_MEMBERS": 2,
    "solver.passes.retrograde._FOLLOW_QUOTA": 3,
    "solver.passes.retrograde._WORTH_A_SWEEP": 0,
    "solver.table.books.CODES": 6,
    "solver.table.books.CODED_RECORDS": 24,
    "solver.table.books.WORTH_A_BOOK": 12,
    "solver.table.compact.SEGMENTS_PER_THREAD": 1,
    "solver.table.counts.MOST_UNUSUAL": 0.3,
    "solver.table.store._STEP": 16,
    "solver.checks.audit.FEW_SLOTS": 0,
    "solver.checks.audit._COMPILED_BLOCK": 5,
    "solver.compiler.policy.WARM_SECONDS": 0,
    "solver.graph.exploration.ALONE_SECONDS": 0,
    "solver.graph.exploration.SHARED_SECONDS": 1e-4,
    "solver.graph.exploration.TASK_SECONDS": 1e-4,
    "solver.graph.key_set.FIRST_BUCKETS": 2,
    "solver.graph.listing._STEP": 3,
    "solver.graph.log.PIECE_ITEMS": 30,
    "solver.graph.values.STEP": 4,
    "solver.graph.values.THIN": 3,
    "positions.encoding.MOST_REMEMBERED": 6,
    "db.games.LOOK_UPS_WORTH_ALL_KEYS": 20,
    "analysis.listing.STEP": 5,
}


def compact(patch):
    """No dense table fits, and nor do the bitmaps of a flat tier and its children together."""
    real = reach.bytes_to_reach
    patch.setattr(Tiers, "dense_bytes", lambda tiers: 1 << 60)
    patch.setattr(
        reach, "bytes_to_reach", lambda tiers, in_steps: real(tiers, True) if in_steps else 1 << 60
    )


def shrink(patch):
    for name, size in SIZES.items():
        patch.setattr(f"strongsolve.{name}", size)
    restarting = Pool.restarting

    def from_the_smallest_scratch(pool, *given):
        # Or only a solve's first pass would ever find it too short.
        pool._scratch_length = 1
        return restarting(pool, *given)

    patch.setattr(Pool, "restarting", from_the_smallest_scratch)
    patch.setattr("os.fsync", lambda descriptor: None)
