from dataclasses import replace

import morris_symmetries
from morris_dense import COUNTS

from strongsolve.kit import Game, Tier, two_colours


def game(size: int = 4) -> Game:
    """The game of morris_symmetries.py, with a tier for each number of drops."""
    rules = morris_symmetries.game(size)
    sizes = two_colours(size * size, COUNTS).sizes
    # A drop leads to the next tier, and a slide stays in the last.
    tiers = [Tier(slots, [min(drops + 1, 6)]) for drops, slots in enumerate(sizes)]
    return replace(rules, tiers=tiers)
