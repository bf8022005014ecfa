"""Compares a solve on two threads with the same solve on two one-thread Dask workers."""

import argparse
import json
import tempfile
from pathlib import Path

from distributed import LocalCluster
from measure import PROGRAM, measure, megabytes, print_row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("spec", nargs="?", default="connect4:width=5,height=6")
    parser.add_argument("--verify", action="store_true", help="time a full proof too")
    spec = (args := parser.parse_args()).spec
    print("The first run for a game includes compiling, in both rows.\n")
    print_row(spec, "time", "the command's peak memory", "digest", "`verify`", header=True)
    with tempfile.TemporaryDirectory() as folder:

        def solve(name: str, *how: object) -> None:
            result = measure([*PROGRAM, "solve", spec, "-o", Path(folder, name), "--json", *how])
            digest = json.loads(result.printed)["digest"][:12]
            proof = args.verify and measure([*PROGRAM, "verify", Path(folder, name), *how])
            cost = f"{result.seconds:.1f} s", megabytes(result.peak_bytes)
            print_row(name, *cost, digest, f"{proof.seconds:.1f} s" if proof else "")

        solve("2 threads", "--threads", 2)
        loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
        with LocalCluster(
            n_workers=2, threads_per_worker=1, local_directory=folder, **loopback
        ) as cluster:
            solve("2 workers", "--scheduler", cluster.scheduler_address)


if __name__ == "__main__":
    main()
