"""Which positions the commands for papers count: the flags that choose, and the words that say."""

import argparse

from strongsolve.db.merging import BOARD, MERGES
from strongsolve.db.stats import Stats


def add_scope(parser: argparse.ArgumentParser) -> None:
    """`--scope`, `--unique`, `--up-to` and `--full`."""
    parser.add_argument(
        "--scope",
        choices=("reachable", "all"),
        help="what the start reaches (the default), or all that the file holds",
    )
    add_unique(parser)
    parser.add_argument(
        "--up-to",
        choices=MERGES,
        help="for a game with a setup: merge only the board's symmetries, or only the colours",
    )
    parser.add_argument(
        "--full",
        action="store_true",
        help="also count moves in the scope all, and distinct games however large the game",
    )


def add_unique(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--unique", action="store_true", help="merge symmetric positions")


def convention(scope: str, unique: bool) -> str:
    """What was counted, and whose values are given."""
    return _convention(scope, f"symmetric positions {_treated(unique)}")


def convention_of(stats: Stats) -> str:
    """The same, and for a game that can tell, what became of the colours."""
    if stats.colours_merged is None:
        return convention(stats.scope, stats.unique or stats.up_to == BOARD)
    board, colours = _treated(stats.unique or stats.up_to == BOARD), _treated(stats.colours_merged)
    return _convention(stats.scope, f"board symmetries {board}; colours {colours}")


def _convention(scope: str, merging: str) -> str:
    counted = "all stored positions" if scope == "all" else "positions reachable from the start"
    return f"{counted}; {merging}; values for the side to move"


def _treated(merged: bool) -> str:
    return "merged" if merged else "counted apart"
