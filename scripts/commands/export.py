"""Write every position and its value to a CSV or Parquet file.

The columns are position, value (for the side to move), remoteness (in plies), margin in a scoring
game, and hash. Examples:
  strongsolve export tictactoe -o tictactoe.csv
  strongsolve export quixo:size=4 --unique --integers -o quixo.parquet
"""

import argparse

from strongsolve.scripts import counting, options
from strongsolve.scripts.output import to_json
from strongsolve.scripts.progress import showing_progress


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_database(parser)
    parser.add_argument("-o", "--output", required=True, metavar="FILE", help=".csv or .parquet")
    counting.add_unique(parser)
    parser.add_argument(
        "--integers",
        action="store_true",
        help="give positions as the game's own integers (p0, p1...), which is much faster",
    )
    options.add_resources(parser)
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    with options.open_named(args) as database, showing_progress() as progress:
        rows = database.export(
            args.output,
            unique=args.unique,
            integers=args.integers,
            threads=args.threads,
            memory=args.memory,
            progress=progress,
        )
    if args.json:
        print(to_json({"file": args.output, "rows": rows, "unique": args.unique}))
    else:
        print(f"{args.output}: {rows:,} rows ({counting.convention('all', args.unique)})")
