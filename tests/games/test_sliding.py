import naive
import published
import pytest

import strongsolve
from strongsolve import Value
from strongsolve.kit import IllegalPositionError, MalformedPositionError, SpecError
from strongsolve.loading.catalogue import load


@pytest.mark.parametrize("size", ["width=3,height=2", "width=2,height=3", "width=1,height=4"])
def test_agrees_with_the_naive_solver(plain, size):
    with strongsolve.solve(f"sliding:{size}") as db:
        assert len(naive.assert_agrees(db, naive.legal_positions(db.game))) == db.game.size


@pytest.mark.heavy
def test_eight_puzzle_has_the_published_histogram(solved):
    histogram = published.EIGHT_PUZZLE
    with strongsolve.open_database(solved("sliding")) as db:
        stats = db.stats("all")
    assert stats.remoteness["win"] == dict(enumerate(histogram))
    assert stats.values == {"win": 181440, "lose": 181440, "tie": 0, "draw": 0}


def test_moves_are_tiles_and_two_swapped_tiles_cannot_be_solved(solved):
    with strongsolve.open_database(solved("sliding")) as db:
        assert db.line("1,2,3/4,.,6/7,5,8") == ["5", "8"]
        assert {move.move for move in db.moves("1,2,3/.,4,6/7,5,8")} == {"1", "4", "7"}
        swapped = db.probe("1,2,3/4,5,6/8,7,.")
        assert (swapped.value, swapped.remoteness) == (Value.LOSE, None)


@pytest.mark.parametrize("text", ["1,2/3,_", " 1 2\n3 -\n", "1, 2 / 3, 0"])
def test_parser_is_lenient(text):
    game = load("sliding:width=2,height=2").game
    assert game.position_text(game.parse(text)) == "1,2/3,."


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("1,1/3,.", IllegalPositionError),
        ("1,2/3,4", IllegalPositionError),
        ("1,2,3,.", MalformedPositionError),
        ("1,x/3,.", MalformedPositionError),
    ],
)
def test_parser_refuses(text, error):
    with pytest.raises(error):
        load("sliding:width=2,height=2").game.parse(text)


def test_too_many_cells_are_refused():
    with pytest.raises(SpecError, match="20"):
        load("sliding:width=5,height=5")
