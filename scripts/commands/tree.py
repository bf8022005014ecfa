"""Draw a game's tree as SVG, PNG, PDF, HTML or DOT.

Examples:
  strongsolve tree subtraction:take=1,3,4,tokens=10 --merge -o graph.svg
  strongsolve tree tictactoe "X../.O./..X O" --depth 3 -o tree.html
  strongsolve tree tictactoe --radial -o rings.png
"""

import argparse

from strongsolve.scripts import options
from strongsolve.scripts.output import to_json


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_database(parser)
    add = parser.add_argument
    add("position", nargs="?", metavar="POSITION", help="default: the start")
    add("-o", "--output", required=True, metavar="FILE", help=".svg, .png, .pdf, .html or .dot")
    add("--depth", type=int, metavar="PLIES", help="default: the most that can be read")
    add("--merge", action="store_true", help="join equal positions into a graph")
    add("--radial", action="store_true", help="draw rings of values, as GAMESMAN does")
    options.add_json(parser)


def run(args: argparse.Namespace) -> None:
    from strongsolve.scripts.tree import draw_tree

    with options.open_named(args) as database:
        drawn = draw_tree(
            database,
            args.output,
            args.position,
            depth=args.depth,
            merge=args.merge,
            radial=args.radial,
        )
    if args.json:
        print(to_json({"file": args.output, **drawn._asdict()}))
    else:
        extent = "all of the play" if drawn.whole else "play goes on"
        print(f"{args.output}: {drawn.nodes:,} nodes, to depth {drawn.depth} ({extent})")
