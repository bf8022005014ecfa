"""Checks random blocks of each part as soon as it is solved, while it is still in memory.

A user's game is held to the contract, and every game's records are proved.
"""

import math
import random
import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from strongsolve.db.layout import Segment
from strongsolve.db.reader import Reader
from strongsolve.solver.checks import kernels
from strongsolve.solver.checks.faults import Unproved, explained
from strongsolve.solver.checks.preflight import first_disagreement
from strongsolve.solver.passes import prove_kernels
from strongsolve.solver.run.pool import GameFailure
from strongsolve.solver.run.session import REACH_SHARE, Session
from strongsolve.solver.table.bare import bare_table
from strongsolve.solver.table.store import Store

# The contract is checked for this long in all, plus this share of the time that solving takes.
CONTRACT_SECONDS, CONTRACT_SHARE = 2.0, 0.1
PROOF_SHARE = 1 / 20  # of the solve's time

# A compiled game with so few slots is always proved whole, and that may need no more compiling.
FEW_SLOTS = 20_000

_COMPILED_BLOCK, _PLAIN_BLOCK = 1 << 11, 1 << 4
_SAMPLED_WORDS, _MOST_SPARSENESS = 1 << 10, 64
_COMPARED, _COMPARED_BLOCK = 200, 1 << 12


class Sample(NamedTuple):
    records: int = 0
    seconds_for_all: float = 0.0  # what the whole part would have taken at this rate


def audit(session: Session, store: Store, seconds_solving: float) -> Sample:
    """Raises `GameFailure` at the first fault. Returns how much was proved."""
    if not session.job.loaded.built_in:
        _check_contract(session, store, seconds_solving)
    if session.program.compiled and store.tiers.slots <= FEW_SLOTS:
        return Sample()
    kernel = store.program(prove_kernels.check_records)

    def prove(first: int, last: int) -> int:
        wrong = np.zeros((1, 3), np.int64)
        checked, errors = session.pool.compute(kernel, store.table, first, last, wrong)
        if errors:
            raise GameFailure(int(wrong[0, prove_kernels.HASH])) from Unproved()
        return checked

    seconds = PROOF_SHARE * seconds_solving / (1 - REACH_SHARE * session.job.marked)
    return _on_random_blocks(session, store, seconds, prove)


def audit_all_claims(
    session: Session,
    reader: Reader,
    report: Callable[[float], None],
    segments: list[Segment] | None = None,
) -> None:
    """Hold every image in a file, or in some `segments`, to the game's symmetries.

    No proof of the records does that, since only one image of each position has a record.
    """
    job, pool = session.job, session.pool
    kernel, table = session.program(kernels.audit_images), bare_table(job.game, pool)
    hashes = reader.hashes() if job.discovered else None
    report(0)
    with explained(session):
        for segment in segments or reader.segments():
            first, length = segment.first, segment.last - segment.first
            slots = first + np.flatnonzero(reader.records(segment))
            found = slots if hashes is None else hashes[slots]
            lots = np.array_split(found, 1 + len(found) // _COMPILED_BLOCK)
            for done, _ in enumerate(pool.map(partial(pool.compute, kernel, table), lots), 1):
                report((first + length * done / len(lots)) / reader.header.slots)


def _check_contract(session: Session, store: Store, seconds_solving: float) -> None:
    game, share = session.job.game, store.part.size / store.tiers.slots
    if session.program.compiled:
        _compare_with_plain(session, store, 1 + int(_COMPARED * share))
    if not kernels.needs_audit(game):
        return
    kernel = store.program(kernels.audit)
    seconds = CONTRACT_SECONDS * max(share, 0.02) + CONTRACT_SHARE * seconds_solving
    _on_random_blocks(
        session,
        store,
        seconds,
        lambda *block: session.pool.compute(kernel, store.table, *block) or 0,
    )


def _compare_with_plain(session: Session, store: Store, most: int) -> None:
    """The greatest hashes, where overflow is likeliest, and some at random."""
    starts, last = range(store.part.first, store.part.last, _COMPARED_BLOCK), store.part.last
    firsts = [starts[-1], *random.Random(0).sample(starts, min(len(starts), most))]
    found = [store.members.slots(at, min(at + _COMPARED_BLOCK, last))[::-1] for at in firsts]
    slots = np.concatenate([some[:: 1 + len(some) * len(found) // most] for some in found])
    hashes = store.table.hashes[slots] if session.job.discovered else slots
    number = first_disagreement(session.job.game, session.program, session.pool, hashes)
    if number is not None:
        raise GameFailure(number)


def _sparseness(store: Store) -> int:
    """One word of slots in about so many has a member. Calls on empty blocks would be all waste."""
    words = store.members.words(store.part.first, store.part.last)
    sample = words[:: len(words) // _SAMPLED_WORDS | 1]
    return min(len(sample) // max(int(np.count_nonzero(sample)), 1), _MOST_SPARSENESS)


def _on_random_blocks(
    session: Session, store: Store, seconds: float, check: Callable[[int, int], int]
) -> Sample:
    """All blocks of the part in hand, or as many as the time allows. `check` counts records."""
    pool, part, compiled = session.pool, store.part, session.program.compiled
    size = _COMPILED_BLOCK * _sparseness(store) if compiled else _PLAIN_BLOCK
    blocks = -(-part.size // size)
    # A stride that visits every block once, and spreads them out.
    origin, stride = random.Random().randrange(blocks), int(blocks * 0.618) or 1
    while math.gcd(stride, blocks) > 1:
        stride += 1
    records, done, spent = [0] * pool.threads, [0] * pool.threads, [0.0] * pool.threads

    def run(thread: int) -> None:
        check(0, 0)  # compiling is not checking
        for turn in range(thread + done[thread] * pool.threads, blocks, pool.threads):
            # On so short a sample, the clock would count every wait for a core or for the GIL.
            first, began = part.first + (origin + turn * stride) % blocks * size, time.thread_time()
            records[thread] += check(first, min(first + size, part.last))
            done[thread] += 1
            spent[thread] += time.thread_time() - began
            if spent[thread] * (1 if compiled else pool.threads) > seconds or pool.stop[0]:
                return

    pool.restarting(lambda: pool.run(run, range(pool.threads)), store.supplier())
    at_once = min(pool.threads, blocks) if compiled else 1
    return Sample(sum(records), sum(spent) * blocks / sum(done) / at_once)
