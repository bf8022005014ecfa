import random

import naive
import pytest

import strongsolve
from strongsolve import Value
from strongsolve.kit import IllegalPositionError, SpecError
from strongsolve.loading.catalogue import load


@pytest.mark.parametrize("size", [1, 2, 3])
@pytest.mark.parametrize("misere", [False, True])
def test_agrees_with_the_naive_solver(plain, size, misere):
    with strongsolve.solve(f"hex:size={size},misere={misere}") as db:
        assert len(naive.assert_agrees(db)) == db.info()["positions"]
        # Nash: the first player wins. Lagarias and Sleator: in misere, on even boards only.
        assert db.probe().value == (Value.LOSE if misere and size % 2 else Value.WIN)


@pytest.mark.heavy
def test_size_four_is_won_only_on_the_short_diagonal():
    with strongsolve.solve("hex") as db:
        wins = {move.move for move in db.moves() if move.value == Value.WIN}
    assert wins == {"a1", "b2", "c3", "d4"}


@pytest.mark.parametrize(
    ("text", "over"),
    [
        ("O.X/.X./X.O", True),
        ("X.O/.X./O.X", False),
        ("XXX/.../OO.", False),
        ("XX./OOO/..X", True),
        ("..X/X.O/X.O", False),
    ],
)
def test_chains_run_up_and_right_and_join_a_players_own_sides(text, over):
    game = load("hex:size=3").game
    assert game.primitive(game.parse(text)) == (Value.LOSE if over else Value.UNDECIDED)


def test_a_full_board_has_exactly_one_winner():
    game, chance = load("hex:size=6").game, random.Random(0)
    for _ in range(200):
        x = chance.getrandbits(36)
        o = x ^ (1 << 36) - 1
        assert {game.primitive((o, x, 1)), game.primitive((x, o, 0))} == {0, Value.LOSE}


@pytest.mark.parametrize("text", ["XO./XO./X.O", "XX./.../...", "X../.../... X"])
def test_impossible_boards_are_refused(text):
    with pytest.raises(IllegalPositionError):
        load("hex:size=3").game.parse(text)


def test_a_board_too_large_to_hash_is_refused():
    with pytest.raises(SpecError, match="size"):
        load("hex:size=7")
