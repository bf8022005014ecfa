"""Games written the ordinary way, through every command, and what their mistakes are told."""

import json
import random
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import naive
import pytest
from reference import FOLDER

import strongsolve
from strongsolve import Game, PositionError, Value
from strongsolve.kit.errors import GameError

pytestmark = pytest.mark.usefixtures("as_usual")

STRIP = '''
from dataclasses import dataclass
from enum import Enum
from strongsolve import Game, Value

class Side(Enum):
    LEFT = 1
    RIGHT = 2

@dataclass(frozen=True)
class Strip:
    free: frozenset
    side: Side

def game(cells: int = 7, width: int = 2):
    """Cover `width` cells side by side. Whoever cannot, loses."""
    def moves(p):
        return [f"from {n}" for n in sorted(p.free) if p.free >= set(range(n, n + width))]
    def turned(p):
        return Strip(p.free, Side(3 - p.side.value))
    def do_move(p, move):
        first = int(move.split()[1])
        return turned(Strip(p.free - set(range(first, first + width)), p.side))
    return Game(
        start=Strip(frozenset(range(cells)), Side.LEFT),
        moves=moves,
        do_move=do_move,
        primitive=lambda p: None if moves(p) else Value.LOSE,
        symmetries=lambda p: [Strip(frozenset(cells - 1 - n for n in p.free), p.side)],
        pass_turn=turned,
        impartial=True,
    )
'''
LATER = "Strip(free=frozenset({0, 3, 4, 5, 6}), side=<Side.RIGHT: 2>)"


@pytest.fixture
def strip(run):
    Path("strip.py").write_text(STRIP)
    assert run("solve", "./strip.py").status == 0
    return "./strip.py"


def test_query_reads_and_writes_values_and_moves_with_spaces(run, strip):
    start = run("query", strip, "--line", "--json").json
    assert (start["value"], start["remoteness"]) == ("win", 3)
    later = run("query", strip, "--after", "from 1", "--json").json
    assert later["position"] == LATER
    assert run("query", strip, LATER, "--json").json == later
    assert run("query", strip, "Strip({6,5,4,3,0}, Side.RIGHT)", "--json").json == later
    end = run("query", strip, "--after", " ".join(start["line"]), "--json").json
    assert (end["value"], end["remoteness"]) == ("lose", 0)
    for text, cause in (
        ("Strip({1}, Side.LEFT)", "not in the database"),
        ("5", "malformed"),
        ("Board()", "no class"),
    ):
        refused = run("query", strip, text)
        assert refused.status == 2
        assert cause in refused.err


def test_every_other_command(run, strip, monkeypatch):
    game = strongsolve.open_database(strip).game
    due = naive.solve(game)
    assert run("info", strip, "--json").json["format"] == 2
    assert run("stats", strip, "--json").json["positions"] == len(due)
    assert run("export", strip, "-o", "all.csv").status == 0
    answers = run("query", strip, "--file", "all.csv", "--json").out.splitlines()
    assert sorted(json.loads(line)["value"] for line in answers) == sorted(
        str(v) for v, _, _ in due.values()
    )
    assert len(run("find", strip, "--value", "lose", "--json").out.splitlines()) == sum(
        v == Value.LOSE for v, _, _ in due.values()
    )
    assert (
        run("search", strip, LATER, "--json").json["remoteness"]
        == run("query", strip, LATER, "--json").json["remoteness"]
    )
    assert run("solve", strip, "--start", LATER, "-o", "later.h5").status == 0
    assert run("query", "later.h5", "--game", strip, "--json").json["position"] == LATER
    assert run("search", strip, "--database", "later.h5", "--json").json["remoteness"] == 3
    assert run("solve", f"{strip}:misere=true").status == 0
    assert run("diff", strip, f"{strip}:misere=true", "--json").json["shared"] == len(due)
    assert run("grundy", strip, "--json").json["start"] == 1  # Dawson's Kayles, OEIS A002187
    assert "wins" in run("play", strip, "--computer", "both").out
    assert "--integers needs" in run("export", strip, "-o", "all.csv", "--integers").err
    for words in (
        ("verify", strip),
        ("verify", strip, "--sample", 5),
        ("check", strip, "--seconds", 0.2),
        ("games", strip),
        ("find", strip, "--only-move"),
        ("find", strip, "--zugzwang"),
        ("tree", strip, "-o", "tree.svg"),
        ("report", strip, "-o", "paper"),
        ("cgt", f"[{strip}] + 1"),
    ):
        assert run(*words).status == 0, words


def test_play_searches_a_game_that_it_cannot_solve(run, monkeypatch):
    monkeypatch.setattr("strongsolve.scripts.play.advisers._MOST_LISTED_BYTES", -1 << 24)
    Path("strip.py").write_text(STRIP)
    played = run("play", "./strip.py", "--computer", "both")
    assert "searches" in played.err
    assert "Player 1 wins" in played.out


def test_a_batchs_databases_open_by_their_spec(run):
    Path("strip.py").write_text(STRIP)
    Path("night.toml").write_text('[[job]]\ngame = "./strip.py"\nsweep = { cells = [4, 5] }')
    assert [job["verified"] for job in run("batch", "night.toml", "--json").json["jobs"]] == [
        True,
        True,
    ]
    assert run("query", "./strip.py:cells=5", "--json").json["value"] == "lose"
    assert "solve ./strip.py:cells=6" in run("query", "./strip.py:cells=6").err


@pytest.mark.parametrize(
    ("name", "value", "remoteness", "positions"),
    [
        ("tictactoe_lists", "tie", 9, 5478),
        pytest.param("lgame_sets", "draw", None, 18_368, marks=pytest.mark.heavy),
    ],
)
def test_shared_cases(name, value, remoteness, positions, run):
    if not (file := FOLDER.with_name("cases") / "python" / f"{name}.py").exists():
        pytest.skip("../shared/cases is absent")
    solved = run("solve", file, "--json").json
    assert [solved[key] for key in ("value", "remoteness", "positions")] == [
        value,
        remoteness,
        positions,
    ]


def countdown(start, do_move, count, **more):
    """Take one or two from the count."""
    rules = {
        "moves": lambda at: [n for n in (1, 2) if n <= count(at)],
        "primitive": lambda at: None if count(at) else Value.LOSE,
    }
    return Game(start=start, do_move=do_move, **rules | more)


def test_probe_takes_values_and_numbers_for_moves(solved):
    with strongsolve.solve(
        countdown([[7]], lambda at, n: [[at[0][0] - n]], lambda at: at[0][0])
    ) as db:
        assert db.probe([[3]]) == db.probe("[[3]]") == db.probe(after=[2, 2])
        assert db.probe_many([[[3]], "[[4]]"]).value.tolist() == [Value.LOSE, Value.WIN]
        with pytest.raises(PositionError, match="illegal move '3'"):
            db.probe(after=[3])
    with strongsolve.open_database(solved("connect4:width=4,height=4")) as db:
        assert db.probe(after=[3, 3, 2]) == db.probe(after="3 3 2")
    pairs = countdown(
        "abcd", lambda at, move: at[sum(move) :], len, moves=lambda at: [(0, 1), (1, 1)]
    )
    with strongsolve.solve(pairs) as db:
        for after in ("0,1 1,1", "(0, 1) (1,1)", [(0, 1), "(1, 1)"]):
            assert db.probe(after=after).position == "d"


@pytest.mark.parametrize("start", [9, (9,), "9"], ids=repr)
def test_position_text_needs_no_parse(start, tmp_path):
    def count(at):
        return int(at[0] if isinstance(at, tuple) else at)

    def dressed(n):
        return (n,) if isinstance(start, tuple) else type(start)(n)

    # Each text is also another position's value, and 1 and 0 are both written "2".
    game = countdown(
        start,
        lambda at, n: dressed(count(at) - n),
        count,
        position_text=lambda at: str(max(count(at), 1) + 1),
    )
    with strongsolve.solve(
        game, tmp_path / "from8.h5", start=dressed(8) if start != "9" else "8"
    ) as db:
        assert db.probe().position == "9"
        assert (db.probe("7").position, db.probe("7").value) == ("7", Value.LOSE)
        assert [db.probe(move.position).remoteness for move in db.moves("3")] == [0, 1]
        with pytest.raises(PositionError, match="more than one position"):
            db.probe("2")
        with pytest.raises(PositionError):
            db.probe("eleven")


def test_positions_that_look_alike_are_never_confused():
    class King(NamedTuple):
        at: int

    class Rook(NamedTuple):
        at: int

    line = [
        "start",
        "1",
        1,
        "(1)",
        (1,),
        [1],
        King(1),
        Rook(1),
        (King(1),),
        (Rook(1),),
        True,
        -1,
        -2,
        "",
        2**61 - 1,
        0,
    ]

    def place(at):
        return [repr(one) for one in line].index(repr(at))

    game = countdown(line[0], lambda at, _: line[place(at) + 1], lambda at: int(at is not line[-1]))
    with strongsolve.solve(game) as db:
        answers = [db.probe(position) for position in line]
        assert [answer.remoteness for answer in answers] == list(range(len(line)))[::-1]
        assert [db.probe(answer.position) for answer in answers] == answers


def test_equal_values_are_one_position():
    game = countdown(
        (6, False), lambda at, n: (at[0] - n, 1 - at[1] if n == 1 else not at[1]), lambda at: at[0]
    )
    with strongsolve.solve(game) as db:
        assert db.info()["positions"] == len(naive.solve(game))


@dataclass(frozen=True, slots=True)
class Slotted:
    count: int


Word = StrEnum("Word", "ZERO ONE TWO THREE FOUR")


@pytest.mark.parametrize(
    "line",
    [
        [*map(Slotted, range(5))],
        list(Word),
        [1 << 30 * (4 - n) for n in range(5)],
        ["abcd", "abc", "ab", "a", ""],
    ],
    ids=["slots", "str enum", "growing", "empty string"],
)
def test_solve_and_search_agree_on_odd_positions(line):
    game = countdown(
        line[4],
        lambda at, move: line[line.index(at) - len(move)],
        line.index,
        moves=lambda at: [[0], [0, 0]][: line.index(at)],
    )
    with strongsolve.solve(game) as db:
        assert db.probe(line[3]) == db.probe(db.moves()[0].position)
        assert (db.probe().remoteness, strongsolve.search(game).remoteness) == (3, 3)


def test_search_takes_moves_that_are_lists():
    game = countdown(4, lambda at, move: at - len(move), int, moves=lambda at: [[0], [0, 0]][:at])
    assert strongsolve.search(game).move == "[0]"


def test_an_attribute_that_is_no_field_counts_too():
    @dataclass
    class Pile:
        count: int
        banned = 0  # with no annotation

        @cached_property
        def takes(self):
            return [n for n in (1, 2) if n <= self.count and n != self.banned]

    def do_move(at, take):
        child = Pile(at.count - take)
        child.banned = take
        return child

    game = Game(
        start=Pile(7),
        moves=lambda at: at.takes,
        do_move=do_move,
        primitive=lambda at: None if at.takes else Value.LOSE,
    )
    with strongsolve.solve(game) as db:
        assert (db.probe().value, db.probe().remoteness) == (Value.WIN, 5)
        assert db.probe("Pile(count=5, banned=2)").remoteness == 3


def test_a_hash_on_any_positions_keeps_format_1():
    game = countdown(
        ["x"] * 8, lambda at, n: at[n:], len, hash=len, unhash=lambda n: ["x"] * n, size=9
    )
    with strongsolve.solve(game) as db:
        assert (db.info()["format"], db.probe(["x"] * 6).value) == (1, Value.LOSE)
        assert db.verify()
        with pytest.raises(PositionError):
            db.probe(["x"] * 9)
    with pytest.raises(GameError, match="clash"):
        strongsolve.solve(replace(game, hash=lambda at: min(len(at), 5)))


def in_place(at, n):
    at[0] -= n
    return at


def shallow(at, n):
    child = list(at)
    child[0][0] -= n
    return child


def rarely_in_place(at, n):
    return in_place(at, n) if at[0] == 3 else [at[0] - n]


@dataclass(frozen=True)
class Forgetful:
    count: int
    last: int = field(compare=False)


def rotations(at):
    return [at[n:] + at[:n] for n in (1, 2)]  # and not by 3


MISTAKES = {
    "`do_move` changes the position": countdown([5], in_place, lambda at: at[0]),
    "`do_move` changes the position that": countdown([[5]], shallow, lambda at: at[0][0]),
    r"`do_move` changes (?s:.*)position: \[3\]\n  moves: 2 2": countdown(
        [2003], rarely_in_place, lambda at: at[0]
    ),
    "`moves` changes": countdown(
        [5, 0], lambda at, n: [at[0] - n, 0], lambda at: at[0], moves=lambda at: at.append(0) or [1]
    ),
    "returns None": countdown("abc", lambda at, n: None, len),
    "cannot hold a range": countdown(
        (range(3),), lambda at, n: (at[0][n:],), lambda at: len(at[0])
    ),
    "and chance is not supported": countdown(
        9, lambda at, n: max(at - random.randint(1, 6), 0), int
    ),
    "chance": countdown(
        "a" * 900, lambda at, n: at[random.randint(1, 2) if len(at) == 5 else n :], len
    ),
    "hidden state": countdown(
        Forgetful(6, 0),
        lambda at, n: Forgetful(at.count - n, n),
        lambda at: at.count,
        moves=lambda at: [n for n in (1, 2) if n <= at.count and (n, at.last) != (2, 2)],
    ),
    "the images of .* leave out": Game(
        start="....",
        moves=lambda at: [n for n in range(4) if at[n] == "."],
        do_move=lambda at, n: at[:n] + "x" + at[n + 1 :],
        primitive=lambda at: None if "." in at else Value.LOSE,
        symmetries=rotations,
    ),
    "StopIteration": countdown(
        "a" * 900, lambda at, n: next(iter(())) if len(at) == 5 else at[n:], len
    ),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_is_called_by_its_name(message):
    with pytest.raises(GameError, match=message):
        strongsolve.solve(MISTAKES[message])


def test_moves_in_a_random_order_are_no_game_of_chance():
    game = countdown(
        9, lambda at, n: at - n, int, moves=lambda at: random.sample([1, min(at, 2)], 2)
    )
    with strongsolve.solve(game) as db:
        assert db.probe().value == Value.LOSE


@pytest.mark.parametrize("mode", ["0", "interpret", pytest.param("1", marks=pytest.mark.heavy)])
@pytest.mark.parametrize("size", [None, 12])
def test_a_stuck_puzzle_is_lost(mode, size, monkeypatch):
    monkeypatch.setenv("STRONGSOLVE_COMPILE", mode)

    def moves(at):
        for step in (3, 5):
            if step <= at:
                yield step

    def primitive(at):
        return Value.WIN if at == 0 else Value.UNDECIDED

    game = Game(
        start=11,
        moves=moves,
        do_move=lambda at, n: at - n,
        primitive=primitive,
        players=1,
        size=size,
    )
    with strongsolve.solve(game) as db:
        naive.assert_agrees(db)
        assert (db.probe(2).value, db.moves(2), db.probe().remoteness) == (Value.LOSE, [], 3)
        assert db.verify()
    found = [strongsolve.search(game, at) for at in (11, 7, 2)]
    assert [(one.value, one.exact) for one in found] == [
        (Value.WIN, True),
        *[(Value.LOSE, True)] * 2,
    ]
