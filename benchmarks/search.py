"""Times `search` on Pascal Pons's Connect Four positions, and checks every answer.

    python benchmarks/search.py ../shared/reference/connect4_7x6.tsv [--first N]

Each position starts from empty tables. Compiling is left out. The status is 1 if an exact answer
is wrong or a target is missed.
"""

import argparse
import csv
import sys
import time
from pathlib import Path
from statistics import mean

from strongsolve.searching import Searcher

SECONDS = 10.0
# For each set: the share that must be proved, and the greatest mean time.
TARGETS = {"end-easy": (1.0, 0.05), "middle-easy": (1.0, 0.05), "middle-medium": (0.9, SECONDS)}


def measure(searcher: Searcher, name: str, rows: list[dict[str, str]]) -> bool:
    walls, nodes, proved, wrong, cpu = [], 0, 0, 0, time.process_time()
    for row in rows:
        began = time.perf_counter()
        searcher.forget()
        result = searcher.search(row["position"], SECONDS)
        walls.append(time.perf_counter() - began)
        nodes += result.nodes
        proved += result.exact
        found = str(result.value), str(result.remoteness)
        if result.exact and found != (row["value"], row["remoteness"]):
            wrong += 1
            print(f"wrong: {row} but found {found}")
    cpu = (time.process_time() - cpu) / len(rows)
    share, most_mean = TARGETS[name]
    met = not wrong and proved >= share * len(rows) and mean(walls) <= most_mean
    print(
        f"{name:14} {proved}/{len(rows)} exact, {wrong} wrong; mean {1000 * mean(walls):.1f} ms "
        f"({1000 * cpu:.1f} ms of CPU, {nodes // len(rows):,} nodes), longest {max(walls):.2f} s"
        f"{'' if met else '  MISSED'}"
    )
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="connect4_7x6.tsv")
    parser.add_argument("--first", type=int, metavar="N", help="only so many of each set")
    args = parser.parse_args()
    with args.file.open(newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    searcher = Searcher("connect4:width=7,height=6")
    for row in rows:  # the first easy ones are answered in plain Python, with nothing compiled
        searcher.search(row["position"], SECONDS)
    sets = {name: [row for row in rows if row["set"] == name][: args.first] for name in TARGETS}
    met = [measure(searcher, name, chosen) for name, chosen in sets.items()]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
