"""Prints every figure of docs/benchmarks.md, in one run of some 70 minutes.

Nothing else should run meanwhile. A section that fails is named at the end, and the rest go on.
"""

import argparse
import subprocess
import sys
import time
from pathlib import Path

FOLDER = Path(__file__).absolute().parent
PASSES = ("quixo:size=4", "teeko", "connect4:width=5,height=5", "chess:pieces=KQvKR")
LONG = ("teeko-example", "morris-endings", "kalah-5,3", "connect4-5x6", "dobutsu", "KBBvKN")
BUDGETS = {"dobutsu": "700M", "connect4-6x5": "1G", "connect4-5x7": "8G"}


def commands(args: argparse.Namespace) -> list[list[object]]:
    given = {"--gamesman": args.gamesman, "--gentb": args.gentb}
    peers = [word for flag, path in given.items() if path for word in (flag, path)]
    scripts = ("first_answer", "tutorial", "ordinary", "lookups", "serve", "questions", "theory")
    return [
        ["solve", "--verify", *peers],
        ["solve", "teeko", "connect4-6x4", "--threads", 1],
        *(["passes", spec] for spec in PASSES),
        *([script] for script in scripts),
        *([["search", args.pons]] if args.pons else []),
        *([["quixo5", args.tanaka, "--cubes", 24]] if args.tanaka else []),
        ["solve", *LONG, *peers],
        ["cluster", "--verify"],  # whose game is compiled by now
        *(["solve", job, "--memory", budget] for job, budget in BUDGETS.items()),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gamesman", type=Path, help="GamesmanOne's binary")
    parser.add_argument("--gentb", type=Path, help="gentb, of fuzxxl/dobutsu")
    parser.add_argument("--pons", type=Path, help="the positions for search.py")
    parser.add_argument("--tanaka", type=Path, help="the counts for quixo5.py")
    failed = []
    for script, *words in commands(parser.parse_args()):
        title = " ".join(map(str, [f"{script}.py", *words]))
        print(f"\n{time.strftime('%H:%M')} {title}\n", flush=True)
        if subprocess.call([sys.executable, FOLDER / f"{script}.py", *map(str, words)]):
            failed.append(title)
    if failed:
        sys.exit(f"These failed, or missed a target: {'; '.join(failed)}")


if __name__ == "__main__":
    main()
