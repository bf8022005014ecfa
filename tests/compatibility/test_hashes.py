"""A built-in game's hash is part of the format, and so is which image of a position is stored."""

import json
from pathlib import Path

import pytest

from strongsolve.kit.behaviour import canonical_hash
from strongsolve.kit.text import parse_position
from strongsolve.loading.catalogue import game_names, load

PINNED = json.loads(Path(__file__).with_name("hashes.json").read_text())


def test_every_game_is_pinned():
    assert {spec.partition(":")[0] for spec in PINNED} == set(game_names())


@pytest.mark.parametrize("spec", PINNED)
def test_hashes_are_unchanged(spec):
    game, pinned = load(spec).game, PINNED[spec]
    assert [game.size, game.version] == [pinned["size"], pinned["version"]]
    for text, hashes in pinned["hashes"].items():
        position = parse_position(game, text)
        assert [game.hash(position), canonical_hash(game, position)] == hashes, text
