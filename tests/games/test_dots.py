import naive
import published
import pytest

import strongsolve
from strongsolve.kit import MalformedPositionError, SpecError
from strongsolve.kit.text import diagram, parse_move
from strongsolve.loading.catalogue import load


def after(text, name):
    game = load("dots").game
    sheet = game.parse(text)
    edge = parse_move(game, sheet, name)
    return game.position_text(game.do_move(sheet, edge)), game.moves_again(sheet, edge)


@pytest.mark.parametrize("size", ["width=1,height=1", "width=1,height=2", "width=3,height=1"])
@pytest.mark.parametrize("misere", [False, True])
def test_agrees_with_the_naive_solver(plain, size, misere):
    with strongsolve.solve(f"dots:{size},misere={misere}") as db:
        naive.assert_agrees(db)


def test_two_by_two_agrees_with_the_naive_solver_and_the_published_margin(solved):
    with strongsolve.open_database(solved("dots")) as db:
        naive.assert_agrees(db)
        assert db.info()["positions"] == 2**12
        assert db.probe().margin == published.DOTS_MARGINS["2x2"]


@pytest.mark.heavy
def test_three_by_three_has_the_published_margin():
    margin = published.DOTS_MARGINS["3x3"]
    with strongsolve.solve("dots:width=3,height=3") as db:
        assert db.probe().margin == margin


def test_dots_are_named_from_the_bottom_left():
    assert after("00/000/00/000/00", "a1-b1") == ("00/000/00/000/10", False)
    assert after("00/000/00/000/00 2-1", "c2-c3") == ("00/001/00/000/00 1-2", False)


def test_completing_boxes_scores_them_and_moves_again():
    assert after("10/110/00/000/00", "a2-b2") == ("10/110/10/000/00 1-0", True)
    assert after("11/101/11/000/00 0-1", "b2-b3") == ("11/111/11/000/00 2-1", True)


def test_boxes_count_as_given(solved):
    with strongsolve.open_database(solved("dots")) as db:
        answer = db.probe("0 0\n000\n00\n000\n00  1 - 9")
        assert (answer.position, answer.margin) == ("00/000/00/000/00 1-9", -6)
        assert answer.value == strongsolve.Value.LOSE


def test_diagram():
    game = load("dots:width=2,height=1").game
    assert diagram(game, game.parse("10/100/01")).splitlines() == [
        " 2  +---+   +",
        "    |",
        " 1  +   +---+",
        "    a   b   c",
    ]


@pytest.mark.parametrize("text", ["00/000/00", "000/00/00/000/00", "02/000/00/000/00", ""])
def test_parser_refuses(text):
    with pytest.raises(MalformedPositionError):
        load("dots").game.parse(text)


def test_too_many_edges_are_refused():
    with pytest.raises(SpecError, match="edges"):
        load("dots:width=6,height=5")
