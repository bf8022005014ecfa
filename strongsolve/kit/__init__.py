"""What a game's author uses: the contract, errors, ranking, bitboards, symmetries and text."""

from strongsolve.kit.bits import bit_permutations, lowest_bit, pdep, pext, popcount
from strongsolve.kit.errors import (
    GameError,
    IllegalPositionError,
    MalformedPositionError,
    MissingPositionError,
    PositionError,
    SpecError,
    StrongsolveError,
    require_range,
)
from strongsolve.kit.game import Game, Tier, Value
from strongsolve.kit.grid import Board, Grid
from strongsolve.kit.ranking import find_range, mixed_radix, replace, subsets, two_colours
from strongsolve.kit.text import parse_integers

__all__ = [
    "Board",
    "Game",
    "GameError",
    "Grid",
    "IllegalPositionError",
    "MalformedPositionError",
    "MissingPositionError",
    "PositionError",
    "SpecError",
    "StrongsolveError",
    "Tier",
    "Value",
    "bit_permutations",
    "find_range",
    "lowest_bit",
    "mixed_radix",
    "parse_integers",
    "pdep",
    "pext",
    "popcount",
    "replace",
    "require_range",
    "subsets",
    "two_colours",
]
