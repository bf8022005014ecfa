"""Prints the table of docs/tutorial.md: what each rung of the example costs to solve.

Each rung is solved by the command line in a process of its own, after a first solve has filled
the cache of compiled code.
"""

import argparse
import json
import tempfile
from pathlib import Path

from measure import PROGRAM, measure, megabytes, print_row

EXAMPLES = Path(__file__).parents[1] / "examples"
RUNGS = {
    "1. strings": "trio_strings.py",
    "2. tuples": "trio_tuples.py",
    "3. a `Setup`": "trio_setup.py",
    "4. `Cells`": "trio_cells.py",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=5, help="the board's side (default: 5)")
    size = parser.parse_args().size
    print_row("rung", "records", "time", "gain", "peak memory", "file", header=True)
    with tempfile.TemporaryDirectory() as folder:
        before, output = None, Path(folder) / "rung.h5"
        for rung, file in RUNGS.items():
            spec = f"{EXAMPLES / file}:size={size}"
            command = [*PROGRAM, "solve", spec, "-o", output, "--force", "--json"]
            if before:  # the first rung is not compiled
                measure(command)
            seconds, _, peak, printed = measure(command)
            times = f"{seconds:.1f} s", f"{before / seconds:.1f} times" if before else ""
            sizes = megabytes(peak), megabytes(output.stat().st_size)
            print_row(rung, f"{json.loads(printed)['unique_positions']:,}", *times, *sizes)
            before = seconds


if __name__ == "__main__":
    main()
