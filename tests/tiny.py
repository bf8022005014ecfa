"""Makes every internal size of the solver tiny, so that its rare paths become the common ones."""

from strongsolve.solver.pool import Pool

SIZES = {
    **{f"{home}.SEGMENT_SLOTS": 40 for home in ("db.layout", "db.reader", "solver.plan")},
    "solver.pool._FIRST_SCRATCH": 1,
    "solver.pool._SCRATCH_GROWTH": 2,
    "solver.pool._SMALLEST_BLOCK": 7,
    "solver.pool._BLOCKS_PER_THREAD": 2,
    "solver.discovery._QUEUE": 8,
    "solver.survey._FOLLOWED": 2,
    "solver.store.CODES": 6,
    "solver.store.CODED_RECORDS": 24,
    "solver.store._STEP": 16,
    "solver.tier.THIN_MEMBERS": 2,
    "solver.tier._FOLLOW_QUOTA": 3,
    "solver.spot_check.FEW_SLOTS": 0,
    "solver.spot_check._COMPILED_BLOCK": 5,
    "solver.verify.PLAIN_PROOF_SECONDS": 0,
    "solver.analysis.listing.STEP": 5,
    "solver.analysis.walk.STEP": 5,
    "solver.analysis.walk.LEAST_QUEUE": 4,
    "solver.analysis.workspace.WORTH_COMPILING": 0,
}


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
