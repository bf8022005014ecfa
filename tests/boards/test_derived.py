"""The derived hash, symmetries, tiers and parents of random games, against brute force."""

from bisect import bisect_right
from collections import Counter
from dataclasses import replace
from itertools import accumulate

import naive
import numpy as np
import pytest
from boards.specimens import specimen

from strongsolve.kit.boards.steps import NO_STEP, ROW_BITS
from strongsolve.kit.game import slot_mask

SEEDS = [*range(10), *(pytest.param(seed, marks=pytest.mark.heavy) for seed in range(10, 30))]

pytestmark = pytest.mark.parametrize("seed", SEEDS)


def slots_of(one):
    return {position: one.game.hash(position) & slot_mask(one.game) for position in one.at}


def tiers_of(one):
    bounds = list(accumulate(tier.size for tier in one.game.tiers))
    return {position: bisect_right(bounds, slot) for position, slot in slots_of(one).items()}


@pytest.mark.parametrize("has_tables", [True, False])
def test_positions_share_a_slot_just_when_they_are_images(seed, has_tables, monkeypatch):
    one = specimen(seed)
    if not has_tables:
        monkeypatch.setattr("strongsolve.kit.boards.index._suits", lambda *_: False)
    game, sharing = replace(one.game), {}
    declared = game.derived
    for position in one.at:
        number = game.hash(position)
        assert 0 <= number < declared.hash_limit
        assert repr(game.unhash(number)) == repr(position)
        sharing.setdefault(number & slot_mask(game), set()).add(position)
    for slot, positions in sharing.items():
        assert game.hash(game.unhash(slot)) == slot < game.size
        assert positions == one.images(game.unhash(slot))
        for position in positions:
            assert declared.index.numbering.images(declared.state_of(position)) == len(positions)
            assert {position, *(game.symmetries(position) if game.symmetries else ())} == positions
    for slot in set(range(game.size)) - sharing.keys():
        assert game.hash(game.unhash(slot)) != slot


def test_slot_is_empty_only_if_its_occupied_cells_are_symmetric(seed):
    one = specimen(seed)
    for slot in set(range(one.game.size)) - set(slots_of(one).values()):
        at = one.at[one.game.unhash(slot)]
        shape = at._replace(cells=tuple(map(bool, at.cells)))
        assert len(one.design.board_images(shape)) < len(one.design.group)


def test_every_move_respects_the_tiers(seed):
    one = specimen(seed)
    tier = tiers_of(one)
    for position, edges in naive.explore(one.game, one.at).items():
        assert {tier[child] for _, child, _ in edges} <= {*one.game.tiers[tier[position]].leads_to}


def test_tiers_are_the_circles_of_sectors(seed):
    one = specimen(seed)
    declared, tiers = one.game.derived, tiers_of(one)
    sectors = list(declared.sectors.numbers)
    tier = {declared.state_of(position)[0]: number for position, number in tiers.items()}
    reaches = np.eye(len(sectors), dtype=bool)
    for n, sector in enumerate(sectors):
        others = [*(sectors if one.setup.play == "any" else declared.pieces.following(sector))]
        others += [declared.pieces.exchanged(sector)] if one.design.twist else []
        reaches[n, [sectors.index(other) for other in others if other in sectors]] = True
    for n in range(len(sectors)):
        reaches |= np.outer(reaches[:, n], reaches[n])
    numbers = np.array([tier[declared.sectors.numbers[sector]] for sector in sectors])
    assert ((reaches & reaches.T) == (numbers[:, None] == numbers)).all()


def test_steps_of_canonical_positions_give_every_parent_in_the_tier(seed):
    one = specimen(seed)
    game, declared, tier = one.game, one.game.derived, tiers_of(one)
    step_between, landings, step_back = declared.steps.stepping
    noted, parents, leaping = declared.steps.new_table(), {at: set() for at in one.at}, Counter()
    for position, edges in naive.explore(game, one.at).items():
        for child in (child for _, child, _ in edges):
            step = step_between(declared.state_of(position), declared.state_of(child))
            assert step == NO_STEP or tier[child] == tier[position]
            if tier[child] == tier[position]:
                parents[child].add(position)
                if game.hash(position) < game.size:
                    leaping[tier[child]] += step == NO_STEP
                    noted[step >> ROW_BITS] |= (step != NO_STEP) << step % (1 << ROW_BITS)
    steps = declared.steps.with_images(noted).tolist()
    for child in (child for child in one.at if not leaping[tier[child]]):
        state = declared.state_of(child)
        found = {
            declared.position_of(step_back(state, row << ROW_BITS | origin))
            for row, empty in landings(state)
            for origin in one.design.board.cells
            if (steps[row] & empty) >> origin & 1
        }
        assert parents[child] <= found
        assert {tier[parent] for parent in found} <= {tier[child]}
