"""Which positions the commands for papers count: the flags that choose, and the words that say."""

import argparse


def add_scope(parser: argparse.ArgumentParser) -> None:
    """`--scope`, `--unique` and `--full`."""
    parser.add_argument(
        "--scope",
        choices=("reachable", "all"),
        help="what the start reaches (the default), or all that the file holds",
    )
    add_unique(parser)
    parser.add_argument(
        "--full",
        action="store_true",
        help="also count moves in the scope all, and distinct games however large the game",
    )


def add_unique(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--unique", action="store_true", help="merge symmetric positions")


def convention(scope: str, unique: bool) -> str:
    """What was counted, and whose values are given."""
    counted = "all stored positions" if scope == "all" else "positions reachable from the start"
    merging = "merged" if unique else "counted apart"
    return f"{counted}; symmetric positions {merging}; values for the side to move"
