"""Solves tiers of Quixo 5x5 over all boards, and compares them with published counts.

The tiers with 25 cubes lead to no others. Those with 24, which lead to them, are the largest
that a small machine can hold, and give a rate for tiers that have children.
"""

import argparse
import csv
import sys
import tempfile
import time
from functools import partial
from math import comb
from pathlib import Path

import numpy as np
from measure import print_row

from strongsolve.db.records import DRAW, LOSE, WIN
from strongsolve.kit import popcount
from strongsolve.loading.catalogue import load
from strongsolve.solver.checks import preflight
from strongsolve.solver.passes.backward import solve_part
from strongsolve.solver.run import pieces
from strongsolve.solver.run.job import Job
from strongsolve.solver.run.pool import Pool
from strongsolve.solver.run.session import Session
from strongsolve.solver.run.workdir import WorkDir
from strongsolve.solver.table import packing
from strongsolve.solver.table.budget import Budget
from strongsolve.solver.table.store import Store
from strongsolve.solver.table.tiers import Tiers

CELLS = 25


def counts(store: Store, first: int, last: int) -> list[int]:
    """Wins, losses and draws among some slots."""
    totals = np.zeros(DRAW + 1, np.int64)
    for start in range(first, last, 1 << 22):
        records = np.empty(min(1 << 22, last - start), np.int64)
        store.general(packing.sample)(store.table, start, 1, records)
        totals += np.bincount(np.where(records == DRAW, DRAW, records & 3), minlength=DRAW + 1)
    return totals[[WIN, LOSE, DRAW]].tolist()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "published", type=Path, help="quixo5_by_tier.tsv, from st34-satoshi/quixo-cpp"
    )
    parser.add_argument(
        "--cubes", type=int, default=25, help="solve all tiers with at least so many"
    )
    args = parser.parse_args()
    with args.published.open(newline="") as file:
        rows = ([*map(int, row)] for row in list(csv.reader(file, delimiter="\t"))[1:])
        published = {(own, other): values for own, other, *values in rows}

    job = Job(load("quixo:size=5"))
    game, tiers, budget = job.game, Tiers.of(job.game), Budget.of(None, None, None)
    print_row("cubes", "boards", "time", "ns a board", "matches", header=True)
    with Pool(budget.threads) as pool, tempfile.TemporaryDirectory() as folder:
        work, all_match = WorkDir(Path(folder)), True
        session = Session(job, preflight.prepare(job, pool), pool, budget, work=work)
        store = Store(
            game, tiers, session.program, pool, budget, partial(pieces.read_records, work)
        )
        for tier in reversed(range(len(tiers.tiers))):
            part = tiers.whole(tier)
            a, b = map(popcount, game.unhash(part.first)[:2])
            if a + b < args.cubes:
                break
            began = time.perf_counter()
            store.keep_only(tiers.children(tier))
            solve_part(session, store, part, None, lambda *_: (), lambda share: None)
            store.wait_for_saves()
            seconds, boards = time.perf_counter() - began, comb(CELLS, a + b) * comb(a + b, a)
            starts = {(a, b): part.first, (b, a): part.last - boards}
            match = all(
                counts(store, at, at + boards) == published[pair] for pair, at in starts.items()
            )
            size, all_match = part.last - part.first, all_match and match
            print_row(
                f"{a} and {b}",
                f"{size:,}",
                f"{seconds:.2f} s",
                f"{seconds / size * 1e9:,.0f}",
                "yes" if match else "NO",
            )
    sys.exit(not all_match)


if __name__ == "__main__":
    main()
