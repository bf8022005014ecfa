import naive
import pytest
import reference

import strongsolve
from strongsolve import Value
from strongsolve.kit import MalformedPositionError
from strongsolve.loading.catalogue import load


@pytest.mark.parametrize(("width", "height"), [(1, 5), (5, 1), (3, 3), (4, 3)])
@pytest.mark.parametrize("misere", [False, True])
def test_agrees_with_the_naive_solver(plain, width, height, misere):
    with strongsolve.solve(f"domineering:width={width},height={height},misere={misere}") as db:
        assert len(naive.assert_agrees(db)) == db.info()["positions"]


def test_winners_match_the_reference_outcomes():
    rows = [row for row in reference.rows("domineering.tsv") if row["grid"].count(".") <= 10]
    assert rows
    for row in rows:
        game = load("domineering").game.sized_for(row["grid"])
        floors = [game.parse(f"{row['grid']} {side}") for side in "XO"]
        results = naive.solve(game, floors)
        left, right = (results[floor][0] == Value.WIN for floor in floors)
        assert "PRLN"[2 * left + right] == row["outcome"], row["grid"]


def test_x_is_left_and_plays_upright():
    game = load("domineering:width=2,height=2").game
    for floor, left, names in [
        (game.start, True, ["a1-a2", "b1-b2"]),
        (game.pass_turn(game.start), False, ["a1-b1", "a2-b2"]),
    ]:
        assert game.left_to_move(floor) == left
        assert [game.move_text(floor, move) for move in game.moves(floor)] == names


def test_split_slides_each_region_to_the_corner():
    game = load("domineering:width=4,height=3").game
    regions = game.split(game.parse(".#../.##./#.## O"))
    assert set(map(game.position_text, regions)) == {"####/..##/#.## O", "####/.###/.### O"}


@pytest.mark.parametrize(
    ("text", "tidy"),
    [
        ("../..", "../.. X"),
        ("#-\n#_", "#./#. O"),
        (" # . / #. x ", "#./#. X"),
        ("#./..", "#./.. X"),
    ],
)
def test_parser_is_lenient_and_counts_dominoes_for_the_side(text, tidy):
    game = load("domineering:width=2,height=2").game
    assert game.position_text(game.parse(text)) == tidy


@pytest.mark.parametrize("text", ["X./X. O", "../.", "../../..", "../.. Z", ""])
def test_parser_refuses(text):
    with pytest.raises(MalformedPositionError):
        load("domineering:width=2,height=2").game.parse(text)
