"""Proves a random share of each tier as soon as it is solved, while it is still in memory."""

import math
import random
import time
from typing import NamedTuple

import numpy as np

from strongsolve.solver.kernels import proof
from strongsolve.solver.plan import Part
from strongsolve.solver.pool import GameFailure
from strongsolve.solver.session import SURVEY_SHARE, Session
from strongsolve.solver.store import Store

SHARE = 1 / 20  # of the solve's time

# A compiled game with so few slots is always proved whole, and that may need no more compiling.
FEW_SLOTS = 20_000

_COMPILED_BLOCK, _PLAIN_BLOCK = 1 << 11, 1 << 4


class Unproved(Exception):
    """A record does not follow from its children's."""


class SpotCheck(NamedTuple):
    records: int = 0
    seconds_for_all: float = 0.0  # what the whole part would have taken at this rate


def spot_check(session: Session, store: Store, part: Part, seconds_solving: float) -> SpotCheck:
    """Raises `GameFailure` at the first wrong record."""
    pool, table, compiled = session.pool, store.table, session.program.compiled
    if compiled and store.tiers.slots <= FEW_SLOTS:
        return SpotCheck()
    kernel, size = (
        session.program(proof.check_records),
        _COMPILED_BLOCK if compiled else _PLAIN_BLOCK,
    )
    blocks = -(-(part.last - part.first) // size)
    origin, stride = _shuffle(blocks)
    allowed = SHARE * seconds_solving / (1 - SURVEY_SHARE * session.job.surveyed)

    def check(thread: int) -> tuple[int, int, float]:
        wrong = np.zeros((1, 3), np.int64)
        pool.compute(kernel, table, 0, 0, wrong)  # compiling is not proving
        records, done, began, cpu_before = 0, 0, time.monotonic(), time.thread_time()
        for turn in range(thread, blocks, pool.threads):
            first = part.first + (origin + turn * stride) % blocks * size
            checked, errors = pool.compute(
                kernel, table, first, min(first + size, part.last), wrong
            )
            if errors:
                raise GameFailure(int(wrong[0, proof.HASH])) from Unproved()
            records, done = records + checked, done + 1
            if time.monotonic() - began > allowed or table.stop[0]:
                break
        # On so short a sample, the clock would count every wait for a core or for the GIL.
        return records, done, time.thread_time() - cpu_before

    records, done, seconds = zip(*pool.run(check, range(pool.threads)), strict=True)
    at_once = min(pool.threads, blocks) if compiled else 1
    return SpotCheck(sum(records), sum(seconds) * blocks / sum(done) / at_once)


def _shuffle(blocks: int) -> tuple[int, int]:
    """A random first block, and a stride that visits every block once and spreads them out."""
    stride = int(blocks * 0.618) or 1
    while math.gcd(stride, blocks) > 1:
        stride += 1
    return random.Random().randrange(blocks), stride
