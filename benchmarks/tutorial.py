"""Prints the table of docs/tutorial.md: what each step of the example costs to solve.

Each step is solved by the command line in a process of its own, after a first solve has filled
the cache of compiled code.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

EXAMPLES = Path(__file__).parents[1] / "examples"
STEPS = {
    "plain": "morris.py",
    "dense hash": "morris_dense.py",
    "symmetries": "morris_symmetries.py",
    "tiers": "morris_tiers.py",
    "parents": "morris_parents.py",
}
MAXRSS_BYTES = 1 if sys.platform == "darwin" else 1024


def measure(spec: str, output: Path) -> list[str]:
    """Solve a spec, and return its cells of the table."""
    command = [sys.executable, "-m", "strongsolve.scripts", "solve", spec, "-o", str(output)]
    began = time.perf_counter()
    with (
        tempfile.TemporaryFile("w+") as messages,
        subprocess.Popen(
            [*command, "--force", "--json"], stdout=subprocess.PIPE, stderr=messages
        ) as process,
    ):
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        printed = process.communicate()[0]
        if status:
            messages.seek(0)
            sys.exit(messages.read())
    return [
        f"{json.loads(printed)['positions']:,}",
        f"{seconds:.1f} s",
        f"{usage.ru_utime + usage.ru_stime:.1f} s",
        f"{usage.ru_maxrss * MAXRSS_BYTES / 1e6:.0f} MB",
        f"{output.stat().st_size / 1e6:.2f} MB",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=5, help="the board's side (default: 5)")
    size = parser.parse_args().size
    print("| step | positions | time | CPU time | peak memory | file |")
    print("|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for step, file in STEPS.items():
            spec, output = f"{EXAMPLES / file}:size={size}", Path(folder) / "step.h5"
            measure(spec, output)
            print(f"| {step} | {' | '.join(measure(spec, output))} |", flush=True)


if __name__ == "__main__":
    main()
