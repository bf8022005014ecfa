"""Whichever table the budget allows, the file is the same, and every command reads it."""

import random
from dataclasses import replace

import naive
import pytest
import tiny
from graphs import game_of, random_graph
from processes import finish

import strongsolve
from strongsolve import Game, Tier, Value
from strongsolve.kit.errors import ResourceError
from strongsolve.solver.table import compact
from strongsolve.solver.table.access import WIDE
from strongsolve.solver.table.budget import Budget
from strongsolve.solver.table.store import Store

FACTS = ("digest", "positions", "unique_positions", "win", "lose", "tie", "draw")
WIDTH = 2000
ENDS = (Value.UNDECIDED, Value.WIN, Value.LOSE, Value.TIE)


def facts(game, **options):
    with strongsolve.solve(game, threads=2, **options) as database:
        return [database.info()[fact] for fact in FACTS]


@pytest.fixture
def room(monkeypatch):
    """Sets the bytes for tables, with segments of 40 slots."""
    monkeypatch.setattr("strongsolve.db.layout.SEGMENT_SLOTS", 40)
    monkeypatch.setattr("strongsolve.solver.run.pool._SMALLEST_BLOCK", 20)
    monkeypatch.setattr("strongsolve.system.resident", lambda: 0)
    return lambda size: monkeypatch.setattr(Budget, "room", size)


@pytest.fixture
def opened(monkeypatch):
    """Each store and part that is opened."""
    seen, real = [], Store.open
    monkeypatch.setattr(Store, "open", lambda *given: seen.append(given) or real(*given))
    return seen


def layers(step):
    """Three tiers with no move inside them. A move goes to the next, about `step` places on."""
    return Game(
        start=0,
        moves=lambda n: [1, 2, 3],
        do_move=lambda n, move: (n // WIDTH + 1) * WIDTH + (n + move * move * step) % WIDTH,
        primitive=lambda n: ENDS[1 + n * n // 7 % 3 if n >= 2 * WIDTH or n % 11 == 5 else 0],
        tiers=[Tier(WIDTH, [1]), Tier(WIDTH, [2]), Tier(WIDTH)],
        legal=lambda n: True,
    )


@pytest.mark.parametrize("compiled", [False, pytest.param(True, marks=pytest.mark.heavy)])
def test_tiers_larger_than_the_budget_are_paged(compiled, room, monkeypatch):
    monkeypatch.setenv("STRONGSOLVE_COMPILE", "1" if compiled else "interpret")
    monkeypatch.setattr("strongsolve.solver.compiler.policy.WARM_SECONDS", 0)
    game, missed, real = layers(7), [], compact.segment_at
    with strongsolve.solve(game) as database:
        expected = [database.info()[fact] for fact in FACTS]
        forced = list(database.find(only_move=True))
    room(WIDTH // 2)
    monkeypatch.setattr(compact, "segment_at", lambda *given: missed.append(1) or real(*given))
    with strongsolve.solve(game, threads=2) as database:
        assert ([database.info()[fact] for fact in FACTS], bool(missed)) == (expected, True)
        naive.assert_agrees(database, range(0, WIDTH, 13))
        assert database.verify(threads=2).checked == 3 * WIDTH
        assert list(database.find(only_move=True, threads=2)) == forced != []


def test_paging_that_gets_nowhere_stops_and_keeps_its_work(plain, room, opened, tmp_path):
    game = replace(layers(1), do_move=lambda n, m: (n // WIDTH + 1) * WIDTH + (n * m * 377) % WIDTH)
    expected = facts(game)
    room(WIDTH * 2 // 5)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(compact, "MOST_READS", 1)
        with pytest.raises(ResourceError, match=r"tier 1 lead all over.*--memory"):
            facts(game, path=tmp_path / "db.h5")
    room(10 * WIDTH)
    opened.clear()
    assert facts(game, path=tmp_path / "db.h5") == expected
    assert [part.tier for _, part in opened][:2] == [1, 0]


def ring(size, images, ends=40):
    """One looping tier, in which a position's images are its neighbours, so no page is empty."""

    def turned(position):
        return (position - position % images + (position + n) % images for n in range(1, images))

    return Game(
        start=0,
        moves=lambda n: [1, 3],
        do_move=lambda n, move: (n + move * images) % size,
        primitive=lambda n: Value.LOSE if n // images % ends == ends - 1 else Value.UNDECIDED,
        parents=lambda n: [(n - move * images) % size for move in (1, 3)],
        symmetries=turned,
        size=size,
        legal=lambda n: True,
    )


def test_images_that_do_not_fit_are_left_out(plain, room, opened):
    game = ring(3200, 8)
    expected = facts(game)
    assert not opened[-1][0].compact
    room(1600)
    assert facts(game) == expected
    assert opened[-1][0].compact


def test_dense_table_that_widens_past_the_budget_becomes_compact(plain, room, opened):
    game = ring(4800, 8, ends=600)
    expected = facts(game)
    room(6000)
    opened.clear()
    assert facts(game) == expected
    assert [store.compact for store, _ in opened][:2] == [False, True]


def long_ending(length, size):
    """A line of `length` positions, and a large tier whose moves lead to a few places on it."""
    return Game(
        start=length,
        moves=lambda n: [0],
        do_move=lambda n, _: n - 1 if n < length else length - 1 - n % 9,
        primitive=lambda n: Value.UNDECIDED if n else Value.LOSE,
        tiers=[Tier(length, [0]), Tier(size, [0])],
        legal=lambda n: True,
    )


@pytest.mark.parametrize("length", [255, 600], ids=["fills a book", "outgrows a book"])
def test_long_ending_leaves_other_tiers_a_byte_a_slot(length, plain, room, opened, monkeypatch):
    monkeypatch.setattr("strongsolve.solver.table.books.WORTH_A_BOOK", 1000)
    game = long_ending(length, 3000)
    room(2 * length + 3400)
    with strongsolve.solve(game) as database:
        naive.assert_agrees(database, range(length, length + 3000, 50))
        assert database.verify()
    for store, _ in opened:
        assert not store.compact
        assert WIDE != store.view(1).book != store.view(0).book


@pytest.mark.parametrize("seed", range(6))
def test_solve_may_change_its_table_between_runs(seed, plain, monkeypatch, tmp_path):
    """The two count a segment's images differently, and the totals must not mix them."""
    tiny.shrink(monkeypatch)
    chance = random.Random(seed)
    game = game_of(random_graph(chance, 150, loops=seed % 2), tiers=True, mirror=True)
    expected, packed = facts(game), Store.packed
    for run in range(200):
        left = iter(range(1 + run // 2))

        def stopping(*given, left=left, **named):
            if next(left, None) is None:
                raise KeyboardInterrupt
            return packed(*given, **named)

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(Store, "packed", stopping)
            if run % 2:
                tiny.compact(patch)
            try:
                assert facts(game, path=tmp_path / "db.h5") == expected
                break
            except KeyboardInterrupt:
                continue
    assert 1 < run < 199


@pytest.mark.parametrize(
    ("spec", "memory", "positions"),
    [
        pytest.param("connect4:width=6,height=4", 340, 94_910_577, marks=pytest.mark.heavy),
        pytest.param("connect4:width=6,height=5", 1024, 2_818_972_642, marks=pytest.mark.slow),
        pytest.param("connect4:width=5,height=7", 8192, 14_171_315_454, marks=pytest.mark.slow),
        pytest.param("dobutsu", 700, 493_573_043, marks=pytest.mark.slow),
    ],
)
def test_compact_table_gives_the_published_count(spec, memory, positions, tmp_path):
    output, limits = tmp_path / "db.h5", ["--memory", f"{memory}M", "--threads", "2"]
    assert finish("solve", spec, "-o", output, "--verify", *limits, timeout=7200).returncode == 0
    with strongsolve.open_database(output) as database:
        assert database.info()["positions"] == positions
