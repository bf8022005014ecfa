"""Prove a database: its checksums, then every record from its children's.

Examples:
  strongsolve verify quixo:size=4
  strongsolve verify big.h5 --sample 10000
"""

import argparse
from dataclasses import asdict

from strongsolve.scripts import options
from strongsolve.scripts.output import to_json
from strongsolve.scripts.progress import showing_progress
from strongsolve.scripts.summaries import verdict_text


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_database(parser)
    parser.add_argument(
        "--sample", type=options.positive, metavar="N", help="check only N random positions"
    )
    options.add_resources(parser)
    options.add_scheduler(parser)
    options.add_json(parser)


def run(args: argparse.Namespace) -> int:
    with options.open_named(args) as database, showing_progress() as progress:
        info = database.info()
        verdict = database.verify(
            args.sample,
            threads=args.threads,
            memory=args.memory,
            progress=progress,
            scheduler=args.scheduler,
        )
    if args.json:
        about = {"game": info["game"], "file": info["file"], "ok": bool(verdict)}
        print(to_json(about | asdict(verdict)))
    elif not verdict:
        print(f"{info['file']} is wrong: {verdict_text(verdict)}")
    else:
        whole = verdict.checked == info["unique_positions"]
        checked = f"all {verdict.checked:,}" if whole else f"a sample of {verdict.checked:,}"
        outcome = "is right" if whole else "passed"
        print(f"{info['file']} {outcome}: the checksums hold, and {checked} records follow from")
        shared = info["unique_positions"] < info["positions"]
        print("their children's." + " Symmetric positions share a record." * shared)
        print(f"{verdict.plain:,} of them were checked in plain Python.")
        if verdict.symmetries_checked:
            print("The symmetries that its setup claims hold at every position.")
    return 0 if verdict else 1
