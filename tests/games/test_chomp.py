from math import comb

import naive
import pytest
from by_text import play_from, start_of, totals_of

import strongsolve
from strongsolve import ShortGame, Value
from strongsolve.kit import PositionError, SpecError
from strongsolve.kit.text import parse_position
from strongsolve.loading.catalogue import load


@pytest.mark.parametrize(("width", "height"), [(1, 1), (1, 4), (5, 1), (4, 4)])
@pytest.mark.parametrize("misere", [False, True])
def test_agrees_with_the_naive_solver(as_usual, width, height, misere):
    with strongsolve.solve(f"chomp:width={width},height={height},misere={misere}") as db:
        assert len(naive.assert_agrees(db)) == comb(width + height, width) - 1


@pytest.mark.parametrize("compiles", ["0", pytest.param("1", marks=pytest.mark.heavy)])
def test_has_the_published_totals(monkeypatch, compiles):
    monkeypatch.setenv("STRONGSOLVE_COMPILE", compiles)
    # GamesmanClassic's mchomp.c.
    with strongsolve.solve("chomp") as db:
        assert start_of(db) == ("win", 17)
        assert totals_of(db.info()) == (299, 30, 0)


def test_a_bite_takes_all_above_and_to_the_right():
    game = load("chomp:width=3,height=3").game
    assert play_from(game, game.parse("3,2")) == {
        "b1": "1,1,0",
        "c1": "2,2,0",
        "a2": "3,0,0",
        "b2": "3,1,0",
    }
    assert play_from(game, game.parse("1")) == Value.LOSE
    assert game.picture.marks(game.parse("3,2")) == "..." + "XX." + "PXX"


def test_values_in_a_sum():
    # An L is two heaps of Nim, and two rows are lost if the upper is shorter by one.
    assert ShortGame("[chomp @ 7,1,1,1]") == ShortGame("[nim:heaps=6,3]")
    for upper in range(7):
        assert (ShortGame(f"[chomp @ 6,{upper}]") == 0) == (upper == 5)
    assert ShortGame("[chomp @ 12,1,0,0,0,0]") == ShortGame("*10")


@pytest.mark.parametrize("text", ["0", "2,3", "3,-1", "3,0,1", "8", "1,1,1,1,1", "", "a1"])
def test_impossible_bars_are_refused(text):
    with pytest.raises(PositionError):
        parse_position(load("chomp").game, text)


def test_a_large_bar_has_a_picture_and_a_huge_one_is_refused():
    assert len(load("chomp:width=15,height=15").game.picture.board.cells) == 225
    with pytest.raises(SpecError, match="too large"):
        load("chomp:width=16,height=16")
