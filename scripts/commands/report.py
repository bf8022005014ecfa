"""Write the tables and figures for a paper: report.tex, report.html, and each in its own files.

Example:
  strongsolve report tictactoe -o paper
"""

import argparse

from strongsolve.scripts import counting, options
from strongsolve.scripts.output import to_json
from strongsolve.scripts.progress import showing_progress


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_database(parser)
    parser.add_argument("-o", "--output", required=True, metavar="DIR", help="the folder to fill")
    counting.add_scope(parser)
    options.add_resources(parser)
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    from strongsolve.scripts.report import write_report

    with options.open_named(args) as database, showing_progress() as progress:
        files = write_report(
            database,
            args.output,
            args.scope,
            unique=args.unique,
            up_to=args.up_to,
            full=args.full,
            threads=args.threads,
            memory=args.memory,
            progress=progress,
        )
    if args.json:
        print(to_json({"folder": args.output, "files": [str(file) for file in files]}))
    else:
        print(*files, sep="\n")
