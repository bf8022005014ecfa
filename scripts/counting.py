"""The flags that say which positions the commands for papers count."""

import argparse


def add_scope(parser: argparse.ArgumentParser) -> None:
    """`--scope`, `--unique` and `--full`."""
    parser.add_argument(
        "--scope",
        choices=("reachable", "all"),
        help="what the start reaches (the default, if there is a start), or all that the file holds",
    )
    add_unique(parser)
    parser.add_argument(
        "--full",
        action="store_true",
        help="also count moves in the scope all, and distinct games however large the game",
    )


def add_unique(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--unique", action="store_true", help="merge symmetric positions")
