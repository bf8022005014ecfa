"""Symmetries that a setup claims and the rules break, and those that it could claim."""

import random
from dataclasses import replace
from pathlib import Path

import pytest

import strongsolve
from strongsolve import Game, Value
from strongsolve.kit import Setup, graph, rectangle
from strongsolve.kit.errors import GameError
from strongsolve.kit.text import legal_moves
from strongsolve.loading.catalogue import load
from strongsolve.positions.numbering import on_integers
from strongsolve.solver.checks.checker import Checker
from strongsolve.solver.checks.hints import hints_for

PAWNS = Path(__file__).with_name("games") / "pawns.py"
OBLONG, ENDS = rectangle(3, 2), [(0, 3), (2, 5)]
RARE = (0, 0, 2, 1, 0, 1, 2)


def race(
    board=OBLONG, goals=(ENDS, ENDS), may=lambda position, to: True, wins=lambda at: False, **claims
):
    """Drop two men each, then jump them anywhere. Two on one of the mover's `goals` win."""

    def moves(position):
        *cells, side = position
        men = [cell for cell in board.cells if cells[cell] == side]
        empty = [cell for cell in board.cells if not cells[cell] and may(position, cell)]
        return [(at, to) for at in (men if len(men) == 2 else [None]) for to in empty]

    def do_move(position, move):
        after = [0 if cell == move[0] else position[cell] for cell in board.cells]
        after[move[1]] = position[-1]
        return *after, 3 - position[-1]

    def primitive(position):
        if wins(position):
            return Value.WIN
        last = 3 - position[-1]
        is_over = any(all(position[cell] == last for cell in goal) for goal in goals[last - 1])
        return Value.LOSE if is_over or not moves(position) else Value.UNDECIDED

    setup = Setup(board, "XO", play="drop, then move", count=2, layout="cells side", **claims)
    start = (0,) * len(board.cells) + (1,)
    return Game(start=start, moves=moves, do_move=do_move, primitive=primitive, setup=setup)


def claims_for(game):
    """From a sample that no clock decides."""
    view, chance, visited = on_integers(game), random.Random(0), set()
    state = view.start
    for _ in range(150):
        visited.add(state)
        moves = legal_moves(view, state)
        state = view.do_move(state, chance.choice(moves)) if moves else view.start
    return [hint.claim for hint in hints_for(view, sorted(visited), 60)]


@pytest.mark.parametrize(
    ("game", "words"),
    [
        (
            race(goals=[[(0, 1), (3, 4)]] * 2, symmetries=True),
            r"symmetry 'mirror' is false: it takes .* to .*, but the .* is over \(lose\)",
        ),
        (race(goals=[[(0, 1)], [(3, 4)]], colours=True), "`colours` is false: it takes"),
        (
            # Each child has a like up to symmetry, so the values would be right, but no count.
            race(may=lambda position, to: any(position[:6]) or to < 3, symmetries=True),
            "'flip' is false: it takes .../... X to itself, but the move a2 from .* has no like",
        ),
        (race(may=lambda at, to: to > 0, symmetries=(1, 0, 2, 3, 4, 5)), r"\(1, 0, 2, 3, 4, 5\)"),
        (
            replace(race(symmetries="flip"), legal=lambda at: at[:6] != (0, 0, 0, 1, 0, 0)),
            "`legal`",
        ),
    ],
)
def test_false_claim_is_named_with_what_differs(plain, game, words):
    with pytest.raises(GameError, match=words):
        strongsolve.solve(game)


@pytest.mark.parametrize(
    ("game", "claims"),
    [
        (race(), ["symmetries=True", "colours=True"]),
        (race(symmetries="flip", colours=True), ["symmetries=True"]),
        (race(symmetries=True, colours=True), []),
        (race(goals=[[(0, 1)], [(3, 5)]]), []),
        (race(goals=[[(0, 2)], [(3, 5)]]), ['symmetries="mirror"', 'colours="flip"']),
        (
            race(rectangle(3, 3), [[(3, 5)], [(1, 7)]]),
            ['symmetries=["mirror", "flip"]', 'colours="diagonal"'],
        ),
        (
            race(
                graph(
                    {"a": (0, 0), "b": (1, 0), "c": (3, 0), "d": (7, 0), "e": (9, 0)}, ["a b c d e"]
                ),
                [[(0, 1), (3, 4)], [(1, 3)]],
            ),
            ["symmetries=True"],
        ),
    ],
)
def test_hints_say_what_to_write(game, claims):
    assert claims_for(game) == claims
    setup = eval(f"replace(setup, {', '.join(claims)})", {"replace": replace, "setup": game.setup})
    assert claims_for(replace(game, setup=setup)) == []


def test_nothing_is_hinted_if_no_game_in_the_sample_ended():
    game = on_integers(race())
    assert hints_for(game, [game.start], 1) == []


def test_colours_that_play_never_exchanges_are_not_hinted():
    game = load(str(PAWNS.with_name("y.py:size=3"))).game
    assert claims_for(replace(game, setup=replace(game.setup, symmetries=False))) == [
        "symmetries=True"
    ]


def test_check_prints_hints_with_their_sample_and_gain(run, monkeypatch):
    monkeypatch.setattr("strongsolve.solver.checks.preflight.disagreement", lambda *given: None)
    source = PAWNS.read_text().replace('symmetries="mirror",', "").replace('colours="flip",', "")
    Path("bare.py").write_text(source)
    first, second = run("check", "bare.py", "--seconds", 0.3, "--json").json["hints"]
    assert (first["claim"], second["claim"]) == ('symmetries="mirror"', 'colours="flip"')
    assert first["slots_before"] > first["slots"] == second["slots_before"]
    assert second["slots"] == load(str(PAWNS)).game.size
    printed = run("check", "bare.py", "--seconds", 0.3).out
    assert 'hint: `colours="flip"` held on ' in printed
    assert "sampled positions, which is no proof" in printed


@pytest.fixture
def no_random_play(monkeypatch):
    monkeypatch.setattr(Checker, "random_play", lambda *given: [])


@pytest.mark.parametrize("route", ["interpret", "0", pytest.param("1", marks=pytest.mark.heavy)])
def test_rule_that_is_lopsided_in_one_position_is_found(no_random_play, monkeypatch, route):
    monkeypatch.setenv("STRONGSOLVE_COMPILE", route)
    game = race(wins=lambda at: at == RARE, symmetries=True, colours=True)
    view = on_integers(game)
    assert view.hash(view.number_of(RARE)) >= game.size, "no pass but the audit may visit it"
    with pytest.raises(GameError, match=r"is false: it takes .* to ..O/X.X O, .* over \(win\)"):
        strongsolve.solve(game)


@pytest.mark.parametrize("route", ["interpret", "0"])
def test_full_proof_finds_what_a_sample_missed(no_random_play, monkeypatch, route):
    monkeypatch.setenv("STRONGSOLVE_COMPILE", route)
    monkeypatch.setattr("strongsolve.solver.checks.audit._check_contract", lambda *given: None)
    monkeypatch.setattr("strongsolve.solver.graph.auditing.Auditor.check_positions", lambda *_: 0)
    game = race(wins=lambda at: at == RARE, symmetries=True, colours=True)
    with strongsolve.solve(game) as database, pytest.raises(GameError, match="is false"):
        database.verify()
    with pytest.raises(GameError, match="is false"):
        strongsolve.solve(game, verify=True)


def test_full_proof_says_that_true_claims_hold(plain):
    with strongsolve.solve(race(symmetries=True, colours=True)) as database:
        assert database.verify().symmetries_checked
        assert not database.verify(sample=1).symmetries_checked


def test_check_of_claims_reports_its_way_through_a_segment(plain, monkeypatch):
    shares = []

    def progress(stage, done):
        shares.extend([done] * (stage == "checking the symmetries"))

    with strongsolve.solve(race(symmetries=True, colours=True)) as database:
        monkeypatch.setattr("strongsolve.solver.checks.audit._COMPILED_BLOCK", 4)
        database.verify(progress=progress)
    assert shares == sorted(shares) and len({*shares}) > 5 and shares[-1] == 1
