"""Measures a whole process, for the other benchmarks."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

PROGRAM = (sys.executable, "-m", "strongsolve.scripts")
MAXRSS_BYTES = 1 if sys.platform == "darwin" else 1024


class Measure(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_bytes: int
    printed: str


def measure(command: Sequence[object], folder: Path | None = None, **environment: str) -> Measure:
    """Run a command to its end. If it fails, so does the benchmark."""
    with tempfile.TemporaryFile("w+") as printed, tempfile.TemporaryFile("w+") as messages:
        began = time.perf_counter()
        with subprocess.Popen(
            list(map(str, command)),
            stdout=printed,
            stderr=messages,
            cwd=folder,
            env=os.environ | environment,
        ) as process:
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        for file in (printed, messages):
            file.seek(0)
        if status:
            sys.exit(f"{' '.join(map(str, command))[:200]} failed:\n{messages.read()}")
        cpu_seconds = usage.ru_utime + usage.ru_stime
        return Measure(seconds, cpu_seconds, usage.ru_maxrss * MAXRSS_BYTES, printed.read())


def megabytes(size: int) -> str:
    """As the program counts them: 2**20 bytes."""
    return f"{size / 2**20:,.{0 if size > 20 << 20 else 1 if size > 1 << 20 else 2}f} MB"


def print_row(*cells: object, header: bool = False) -> None:
    """A row of a Markdown table."""
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
    if header:
        print("|---" + "|--:" * (len(cells) - 1) + "|")
