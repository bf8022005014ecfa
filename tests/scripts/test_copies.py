"""`new --from` copies a built-in game, and the copy is the same game."""

import random
from pathlib import Path

import pytest

from strongsolve.kit import text
from strongsolve.loading.catalogue import game_names, load

# Parameters, and after a space a start, for the games whose defaults take long to solve.
SMALL = {
    "breakthrough": "width=2,height=5",
    "checkers": "pieces=2",
    "chinese_checkers": "size=4,men=1",
    "connect4": "width=3,height=3",
    "dobutsu": " .l./.C./.../.L. GGEEC X",
    "gobblers": "sizes=1",
    "hex": "size=3",
    "kalah": "pits=2",
    "lights_out": "size=3",
    "morris": "men=3,rings=2,endings=true",
    "neutreeko": "width=3,height=4",
    "pegs": "board=triangle",
    "popout": "width=3,height=3",
    "quixo": "size=2",
    "sim": "points=4",
    "sliding": "width=2",
}


def story(game):
    """All that a seeded game shows."""
    chance, position = random.Random(0), game.start
    while position is None or (game.legal and not game.legal(position)):
        position = game.unhash(chance.randrange(game.size))
    for _ in range(4):
        moves = text.legal_moves(game, position)
        names = [text.move_text(game, position, move) for move in moves]
        yield text.position_text(game, position), game.primitive(position), names
        position = game.do_move(position, chance.choice(moves)) if moves else position


@pytest.mark.parametrize("name", game_names())
def test_copy_plays_alike_and_needs_no_built_in_game(run, name):
    files = run("new", "mine", "--from", name, "--json").json["files"]
    assert all("strongsolve.games" not in Path(file).read_text("utf-8") for file in files)
    parameters = SMALL.get(name, "").partition(" ")[0]
    ours, theirs = (load(f"{one}:{parameters}") for one in ("mine.py", name))
    assert ours.parameters == theirs.parameters and not ours.unseen
    assert [*story(ours.game)] == [*story(theirs.game)]


def test_copy_solves_to_the_same_records(run, as_usual):
    run("new", "mine", "--from", "Hex")
    ours, theirs = (run("solve", f"{one}:size=2", "--json").json for one in ("mine.py", "hex"))
    assert ours["digest"] == theirs["digest"]


def test_helpers_of_a_package_are_the_copys_own(run):
    Path("deep").mkdir()
    assert "deep/_3_x_parts/" in run("new", "deep/3-x", "--from", "dobutsu").out
    before = load("deep/3-x.py").fingerprint
    with Path("deep/_3_x_parts/board.py").open("a") as file:
        file.write("EDITED = 1\n")
    assert load("deep/3-x.py").fingerprint != before


@pytest.mark.parametrize("taken", ["mine.py", "mine_parts"])
def test_nothing_is_overwritten_or_half_written(run, taken):
    Path(taken).write_text("kept")
    result = run("new", "mine", "--from", "chess")
    assert result.status == 2 and f"{taken} already exists" in result.err
    assert [(file.name, file.read_text()) for file in Path().iterdir()] == [(taken, "kept")]


@pytest.mark.parametrize(
    ("original", "message"),
    [("moris", "Did you mean 'morris'?"), ("", "Choose from"), ("hex:size=3", "no parameters")],
)
def test_only_a_built_in_name_is_copied(run, original, message):
    result = run("new", "mine", "--from", original)
    assert result.status == 2 and message in result.err and not any(Path().iterdir())


@pytest.mark.slow
@pytest.mark.parametrize("name", game_names())
def test_copy_keeps_the_contract_and_solves_to_the_same_records(run, as_usual, name):
    run("new", "mine", "--from", name)
    parameters, *start = SMALL.get(name, "").split(" ", 1)
    report = run("check", f"mine.py:{parameters}", "--seconds", "0.3", "--json").json
    assert report["ok"]
    options = ["--json", *(f"--start={one}" for one in start)]
    ours, theirs = (run("solve", f"{one}:{parameters}", *options).json for one in ("mine.py", name))
    assert all(ours[field] == theirs[field] for field in ("value", "positions", "digest"))
