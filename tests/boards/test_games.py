"""Unlike games that declare their boards, against the naive solver and published figures."""

import random
from pathlib import Path

import naive
import published
import pytest

import strongsolve
from strongsolve.kit.game import slot_mask
from strongsolve.kit.text import legal_moves, parse_position
from strongsolve.loading.catalogue import load

GAMES = Path(__file__).parent / "games"
TEEKO = Path(__file__).parents[2] / "examples" / "teeko.py"

pytestmark = pytest.mark.usefixtures("unchecked")


def heavy(*given):
    return pytest.param(*given, marks=pytest.mark.heavy)


def slow(*given):
    return pytest.param(*given, marks=pytest.mark.slow)


@pytest.fixture
def listed(monkeypatch):
    monkeypatch.setenv("STRONGSOLVE_COMPILE", "0")


@pytest.fixture
def compiled(solved):
    return lambda spec: strongsolve.open_database(solved(GAMES / spec), GAMES / spec)


def start_of(database):
    answer = database.probe()
    return str(answer.value), answer.remoteness


def totals_of(database, totals):
    return {"start": start_of(database), "win": totals["win"], "lose": totals["lose"]}


@pytest.mark.parametrize(
    "spec",
    [
        "y.py:size=3",
        "y.py:size=3,misere=true",
        "pawns.py",
        heavy("pawns.py:width=2,height=3,kings=true"),
        "pegs.py:size=4",
        heavy("hare_and_hounds.py:patience=1"),
    ],
)
def test_small_game_has_the_naive_answers(spec, plain):
    with strongsolve.solve(GAMES / spec) as database:
        naive.assert_agrees(database)


@pytest.mark.parametrize(
    "spec",
    [
        *map(slow, ["y.py", "pawns.py:width=4,height=4", "pegs.py", "hare_and_hounds.py"]),
        *map(slow, ["pawns.py:width=2,height=4,kings=true", "lgame.py", "lgame.py:misere=true"]),
    ],
)
def test_compiled_game_has_the_naive_answers(compiled, spec):
    with compiled(spec) as database:
        naive.assert_agrees(database)


@pytest.mark.heavy
def test_y_has_the_published_totals(listed):
    with strongsolve.solve(GAMES / "y.py") as database:
        assert totals_of(database, database.info()) == published.Y["side_4"]


@pytest.mark.parametrize("size", [1, 2, 3, slow(5)])
def test_y_has_the_published_positions(size, as_usual):
    with strongsolve.solve(GAMES / f"y.py:size={size}") as database:
        assert database.info()["positions"] == published.Y["reachable"][size]
        assert start_of(database)[0] == "win"


@pytest.mark.heavy
def test_hounds_win_as_published(listed):
    with strongsolve.solve(GAMES / "hare_and_hounds.py") as database:
        assert start_of(database) == published.HARE_AND_HOUNDS_START


@pytest.mark.heavy
def test_l_game_has_the_published_losses(listed):
    with strongsolve.solve(GAMES / "lgame.py") as database:
        stats = database.stats("all", unique=True)
        losses = stats.remoteness["lose"]
        assert {
            "start": start_of(database)[0],
            "unique": stats.positions,
            "lose_in_0": losses[0],
            "lose_later": sum(losses.values()) - losses[0],
        } == published.L_GAME


def test_hexapawn_is_lost_as_published(listed):
    with strongsolve.solve(GAMES / "pawns.py") as database:
        assert start_of(database) == published.HEXAPAWN["3x3"]["start"]


@pytest.mark.slow
def test_wide_hexapawn_has_the_published_totals(compiled):
    with compiled("pawns.py:width=6") as database:
        reachable = database.stats("reachable").values
        assert totals_of(database, reachable) == published.HEXAPAWN["6x3"]


def test_triangle_of_pegs_takes_a_jump_for_each_but_the_last(listed):
    with strongsolve.solve(GAMES / "pegs.py") as database:
        assert start_of(database) == ("win", 13)


@pytest.mark.parametrize("jumps", [6, slow(10)])
def test_english_pegs_fold_into_the_published_numbers(jumps):
    game = load(GAMES / "pegs.py:size=0").game
    level = [game.start]
    for due in published.ENGLISH_PEGS_BY_JUMPS[1 : jumps + 1]:
        children = {game.do_move(pegs, jump) for pegs in level for jump in game.moves(pegs)}
        level = {game.hash(child) & slot_mask(game): child for child in children}.values()
        assert len(level) == due


def random_texts(game, chance, plies):
    """The positions of a game of random moves."""
    position = game.start
    for _ in range(plies):
        yield game.position_text(position)
        if not (moves := legal_moves(game, position)):
            return
        position = game.do_move(position, chance.choice(moves))


def rules_at(game, text):
    position = parse_position(game, text)
    moves = {
        game.move_text(position, move): game.position_text(game.do_move(position, move))
        for move in legal_moves(game, position)
    }
    return game.position_text(position), game.primitive(position), moves


def test_declared_teeko_has_the_built_in_rules_and_notation():
    declared, built_in, chance = load(TEEKO).game, load("teeko").game, random.Random(3)
    values = set()
    for text in (text for _ in range(5) for text in random_texts(built_in, chance, 60)):
        due = rules_at(built_in, text)
        assert rules_at(declared, text) == due
        values.add(due[1])
    assert len(values) == 2


@pytest.mark.slow
def test_declared_teeko_has_the_built_in_answers(solved):
    game, chance = load("teeko").game, random.Random(4)
    boards = (game.unhash(chance.randrange(game.size)) for _ in range(50_000))
    texts = [game.position_text(board) for board in boards if game.legal(board)]
    texts += [text for _ in range(1000) for text in random_texts(game, chance, 12)]
    with (
        strongsolve.open_database(solved(TEEKO), TEEKO) as declared,
        strongsolve.open_database(solved("teeko")) as built_in,
    ):
        ours, theirs = declared.probe_many(texts), built_in.probe_many(texts)
    assert (ours.value == theirs.value).all()
    assert (ours.remoteness == theirs.remoteness).all()
    assert len(set(ours.remoteness.tolist())) > 20
