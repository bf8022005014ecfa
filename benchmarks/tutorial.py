"""Prints the table of docs/tutorial.md: what each step of the example costs to solve.

Each step is solved by the command line in a process of its own, after a first solve has filled
the cache of compiled code.
"""

import argparse
import json
import tempfile
from pathlib import Path

from measure import PROGRAM, measure, megabytes, print_row

EXAMPLES = Path(__file__).parents[1] / "examples"
STEPS = {
    "plain": "morris.py",
    "dense hash": "morris_dense.py",
    "symmetries": "morris_symmetries.py",
    "tiers": "morris_tiers.py",
    "parents": "morris_parents.py",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=5, help="the board's side (default: 5)")
    size = parser.parse_args().size
    print_row("step", "positions", "time", "CPU time", "peak memory", "file", header=True)
    with tempfile.TemporaryDirectory() as folder:
        for step, file in STEPS.items():
            spec, output = f"{EXAMPLES / file}:size={size}", Path(folder) / "step.h5"
            command = [*PROGRAM, "solve", spec, "-o", output, "--force", "--json"]
            measure(command)
            seconds, cpu_seconds, peak, printed = measure(command)
            times = f"{seconds:.1f} s", f"{cpu_seconds:.1f} s"
            sizes = megabytes(peak), megabytes(output.stat().st_size)
            print_row(step, f"{json.loads(printed)['positions']:,}", *times, *sizes)


if __name__ == "__main__":
    main()
