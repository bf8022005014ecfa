"""A game names its sides and describes its picture, and every command follows it."""

import io
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import pytest
from pictured_games import CHASE, PICTURED

import strongsolve
from strongsolve.kit import Game, GameError, Picture, Value, rectangle
from strongsolve.loading.catalogue import load
from strongsolve.loading.fingerprint import rules_fingerprint
from strongsolve.loading.first_fingerprint import first_fingerprint
from strongsolve.positions.survey import survey
from strongsolve.scripts.pictures import boards, style
from strongsolve.scripts.pictures.seen import changes_in, seen_in
from strongsolve.scripts.web.boards import board_object
from strongsolve.showing.clicks import clicks

ROW = rectangle(2, 1)
COUNTDOWN = Game(
    start=2,
    moves=lambda n: [1],
    do_move=lambda n, move: n - 1,
    primitive=lambda n: Value.UNDECIDED if n else Value.LOSE,
)


@pytest.fixture
def pictured(run, plain):
    def solve(name):
        Path(f"{name}.py").write_text(PICTURED[name])
        return strongsolve.solve(f"{name}.py", threads=1)

    return solve


@pytest.mark.parametrize(("parameters", "winner"), [("", "Toad (T)"), (":misere=true", "Frog (F)")])
def test_commands_name_the_sides_and_draw_the_board(run, plain, parameters, winner):
    Path("chase.py").write_text(CHASE)
    spec = f"chase.py{parameters}"
    assert "for Toad (T), the side to move" in run("solve", spec).out
    out = run("query", spec, "--after", "2").out
    assert out.startswith(" 1  . . T . . F\n    a b c d e f\n")
    assert "for Frog (F), the side to move" in out
    assert f"Game over: {winner} wins." in run("play", spec, "--computer", "both").out
    assert "Sides: Toad (T) and Frog (F)" in run("games", spec).out
    assert run("games", spec, "--json").json["sides"] == ["Toad", "Frog"]


def test_names_with_no_turn_hold_only_from_the_start(run, plain, monkeypatch):
    Path("chase.py").write_text(CHASE.replace("turn=lambda at: at[2],", ""))
    assert "for the side to move" in run("solve", "chase.py").out
    monkeypatch.setattr("sys.stdin", io.StringIO("1\n"))
    assert "Frog to move>" in run("play", "chase.py", "--computer", "none").out
    assert "Player 1 to move>" in run("play", "chase.py", "--start", "1,5,1").out


def test_figures_are_painted(pictured):
    with pictured("chase") as database, style.styled(), io.BytesIO() as file:
        style.save(boards.line_figure(database, database.probe())[0], file, "svg")
        assert b"#3c9a4a" in file.getvalue()


def test_a_joined_piece_is_one_block_whatever_its_letter(pictured):
    with pictured("blocks") as database:
        start = database.probe().position
        seen, changes = seen_in(database, start), changes_in(database, start)
        strongsolve.draw_tree(database, "tree.svg", depth=1)
    board = board_object(seen)
    assert [block["cells"] for block in board["blocks"]] == [(0, 1, 4, 5), (3, 7)]
    assert not board["labels"] and not board["named"]
    assert changes["0down"].cells == {0, 1, 4, 5, 8, 9}
    assert clicks(seen, changes) == {
        "0right": ["a3", "c2"],
        "0down": ["a3", "b1"],
        "1left": ["d3", "c2"],
        "1down": ["d3", "d1"],
    }


def test_a_move_that_shifts_the_other_sides_piece_is_chosen_by_name(as_usual):
    position = "OX./XO. X"
    with strongsolve.solve("popout:width=3,height=2,line=3", start=position) as database:
        runs = clicks(seen_in(database, position), changes_in(database, position))
    assert runs == {"3": ["c1"], "p1": []}


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"sides": "XO"}, "two different names"),
        ({"sides": ("Red", "Red")}, "two different names"),
        ({"sides": ("Red", "Blue"), "players": 1}, "a puzzle has no `sides`"),
        ({"turn": 0}, "`turn` must be a function"),
        ({"picture": ROW}, "takes a `Picture`"),
        ({"picture": Picture(joined="X")}, "a picture needs a board"),
        ({"picture": Picture(ROW, None, str)}, "the sides' letters"),
        ({"picture": Picture(ROW, "XYZ", str)}, "the sides' letters"),
        ({"picture": Picture(ROW, "X.", str)}, "a mark of its own"),
        ({"picture": Picture(ROW, "XO", str, joined="L")}, "`joined` has 'L'"),
        ({"picture": Picture(ROW, "XO", str, paint={"XO": "#000000"})}, "`paint` has 'XO'"),
        ({"picture": Picture(ROW, "XO", str, paint={"X": "red"})}, "needs a colour like"),
    ],
)
def test_a_wrong_description_is_refused(fields, message):
    with pytest.raises(GameError, match=message):
        replace(COUNTDOWN, **fields)


def test_a_setup_takes_no_second_board():
    with pytest.raises(GameError, match="`setup=` gives the board"):
        replace(load("morris:men=3,rings=2").game, picture=Picture(ROW, "XO", str))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("in range(6)", "in range(5)", "5 marks for 6 cells"),
        ('cell, ".")', 'cell, " ")', "gives ' ', which is not one of 'TF.'"),
        ("turn=lambda at: at[2]", "turn=lambda at: at[2] + 1", "it gives 2, not 0 or 1"),
    ],
)
def test_check_tries_the_marks_and_the_turn(run, plain, old, new, message):
    Path("chase.py").write_text(CHASE.replace(old, new))
    result = run("check", "chase.py", "--seconds", "0.1")
    assert result.status == 1 and message in result.out


def built_on(game):
    return replace(COUNTDOWN, moves=lambda n: game.moves(n))


def test_looks_are_no_part_of_the_rules():
    class Mark(NamedTuple):
        letter: str

    picture = Picture(ROW, "XO", lambda n: Mark("X.").letter)
    shown = replace(COUNTDOWN, sides=("A", "B"), turn=lambda n: n % 2, picture=picture)

    for one, other in ((COUNTDOWN, shown), (built_on(COUNTDOWN), built_on(shown))):
        assert rules_fingerprint(one) == rules_fingerprint(other)
        assert first_fingerprint(one, {}) == first_fingerprint(other, {})
        assert survey(one) == survey(other)


def test_a_field_that_came_later_is_part_of_the_rules_once_it_is_set():
    counted = replace(COUNTDOWN, converts=lambda n, move: n == 1)
    assert rules_fingerprint(COUNTDOWN) != rules_fingerprint(counted)
    assert rules_fingerprint(built_on(COUNTDOWN)) != rules_fingerprint(built_on(counted))
