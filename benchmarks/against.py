"""Prints the time of solves against that under another install, such as an earlier release.

The two take turns, since a shared machine's speed drifts. The proof that follows a solve is left
out, and so are starting and compiling.
"""

import argparse
import subprocess
import sys
from contextlib import ExitStack
from statistics import median

from measure import print_row

SOLVER = """
import contextlib, sys, time, strongsolve
with contextlib.suppress(ImportError):
    from strongsolve.solver import solve
    solve.prove_draft = lambda *_: None
    from strongsolve.solver.checks import audit
    audit.FEW_SLOTS = 1 << 63
for spec in sys.stdin:
    began = time.perf_counter()
    with strongsolve.solve(spec, threads=2) as database:
        print(time.perf_counter() - began, database.info()["digest"], flush=True)
"""


def solve(process: subprocess.Popen[str], spec: str) -> tuple[float, str]:
    assert process.stdin and process.stdout
    print(spec, file=process.stdin, flush=True)
    seconds, digest = process.stdout.readline().split()
    return float(seconds), digest


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", help="the interpreter of the other install")
    parser.add_argument("specs", nargs="+")
    parser.add_argument("--pairs", type=int, default=7)
    args, pipes = parser.parse_args(), {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    print_row("spec", "theirs", "ours", "median ratio", "same digest", header=True)
    with ExitStack() as stack:
        both = [
            stack.enter_context(subprocess.Popen([python, "-Pc", SOLVER], text=True, **pipes))
            for python in (args.python, sys.executable)
        ]
        for spec in args.specs:
            same = len({solve(process, spec)[1] for process in both}) == 1
            pairs = [[solve(process, spec)[0] for process in both] for _ in range(args.pairs)]
            times = (f"{median(column):.2f} s" for column in zip(*pairs, strict=True))
            ratio = median(ours / theirs for theirs, ours in pairs)
            print_row(spec, *times, f"{ratio:.2f}", "yes" if same else "NO")


if __name__ == "__main__":
    main()
