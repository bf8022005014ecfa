import random
from dataclasses import replace

import census
import graphs
import published
import pytest
import reference

import strongsolve
from strongsolve import Game, StrongsolveError, Value, system
from strongsolve.kit.errors import ResourceError
from strongsolve.loading.catalogue import load
from strongsolve.solver.passes import discovery, reach
from strongsolve.solver.table.budget import Budget

pytestmark = pytest.mark.usefixtures("plain")


def discovered(spec):
    return replace(load(spec).game, size=None, tiers=(), legal=None, parents=None)


def test_tictactoe_has_its_published_counts(solved):
    due = published.TICTACTOE
    with strongsolve.open_database(solved("tictactoe", compiled=False)) as database:
        stats, merged = database.stats(), database.stats(unique=True)
    assert (stats.positions, stats.merged) == (due["reachable"], due["unique"])
    assert stats.values == due["values"] | {"draw": 0}
    assert stats.games == merged.games == due["games"]
    assert merged.by_ply.sum(axis=1).tolist() == due["unique_by_ply"]


@pytest.mark.parametrize(
    "spec",
    [
        "connect4:width=3,height=3,line=3,misere=true",
        "quixo:size=2",
        "subtraction:take=2,6,tokens=700",
        "nim:heaps=2,2,3",
        "chips:values=1.5,-2,3,0.25",
        "kalah:pits=2,seeds=2",
        "dots:width=2,height=1",
        "hanoi:discs=3,pegs=4",
        "domineering:width=3,height=3",
        "hex:size=2",
    ],
)
def test_counts_equal_a_naive_walk(spec):
    with strongsolve.solve(spec) as database:
        census.assert_counts(database)


@pytest.mark.parametrize("game", [load("tictactoe").game, discovered("tictactoe")])
def test_images_that_a_lopsided_start_cannot_reach_are_not_counted(game):
    start = game.parse("XO./.../... X")
    with strongsolve.solve(game, start=start) as database:
        census.assert_counts(database, start)
        assert database.stats("all").positions > database.stats().positions


@pytest.mark.parametrize("size", [64, None])
def test_symmetries_that_only_some_positions_have_say_nothing_of_plies(size):
    def swapped(position):
        if max(divmod(position, 8)) <= 2:
            yield position % 8 * 8 + position // 8

    game = Game(
        start=5 * 8 + 2,
        moves=lambda position: [step for step in (8, 1) if position // step % 8],
        do_move=lambda position, step: position - step,
        primitive=lambda position: Value.UNDECIDED if position else Value.LOSE,
        symmetries=swapped,
        size=size,
    )
    with strongsolve.solve(game) as database:
        census.assert_counts(database)


@pytest.mark.parametrize("seed", range(18))
def test_random_graphs_are_counted_alike_by_scans_and_by_a_queue(seed, monkeypatch):
    chance = random.Random(seed)
    monkeypatch.setattr(reach, "FOLLOWED", chance.choice([1, 4, 64]))
    monkeypatch.setattr(reach, "SEEDS", chance.choice([3, 16, 64]))
    monkeypatch.setattr(discovery, "_QUEUE", chance.choice([8, 128]))
    slots = ("legal", "reachable", "discovered")[seed % 3]
    graph = graphs.random_graph(chance, 120, moving_again=True, loops=seed % 2)
    game = graphs.game_of(graph, slots=slots, tiers=slots != "discovered", mirror=seed % 4 < 2)
    with strongsolve.solve(game) as database:
        census.assert_counts(database, threads=2)


def test_distinct_games_are_exact_past_64_bits():
    counts = [1, 1, 2]
    while len(counts) <= 300:
        counts.append(sum(counts[-3:]))
    with strongsolve.solve("subtraction:tokens=300") as database:
        assert database.stats().games == counts[300] > 1 << 250


def test_walk_takes_what_its_marks_need_and_stops_at_the_budget(solved, monkeypatch):
    with strongsolve.open_database(solved("tictactoe", compiled=False)) as database:
        expected = database.stats().plies
        monkeypatch.setattr(Budget, "room", property(lambda _: 1500))
        monkeypatch.setattr(system, "resident", lambda: 0)
        stats = database.stats()
        assert stats.plies == expected
        assert stats.games is None and "memory" in stats.games_note
        resident = iter([0])
        monkeypatch.setattr(system, "resident", lambda: next(resident, 1 << 40))
        with pytest.raises(ResourceError, match=r"walking.*--memory"):
            database.stats(memory="1G")


def test_a_game_with_no_start_has_only_the_scope_all():
    with strongsolve.solve("sliding:width=2,height=2") as database:
        stats = database.stats(full=True)
        assert (stats.scope, stats.values["win"], stats.values["lose"]) == ("all", 12, 12)
        assert (stats.primitive, stats.moves, stats.remoteness["lose"]) == (1, 46, {})
        with pytest.raises(StrongsolveError, match="no start"):
            database.stats("reachable")


def test_the_scope_all_needs_no_game(tmp_path):
    strongsolve.solve(discovered("tictactoe:width=2,line=2"), tmp_path / "own.h5").close()
    with strongsolve.open_database(tmp_path / "own.h5") as database:
        assert database.stats("all").positions == database.info()["positions"]
        with pytest.raises(StrongsolveError, match="name it"):
            database.stats()


@pytest.mark.heavy
def test_compiled_kernels_walk_a_discovered_game_from_a_lopsided_start(monkeypatch):
    game = discovered("connect4:width=3,height=3,line=3")
    with strongsolve.solve(game, start="1") as database:
        monkeypatch.setenv("STRONGSOLVE_COMPILE", "1")
        monkeypatch.setattr("strongsolve.solver.compiler.policy.KERNEL_SECONDS", 1)
        census.assert_counts(database, game.parse("1"))


def test_compiled_kernels_give_connect_four_its_published_count(solved, monkeypatch):
    monkeypatch.setenv("STRONGSOLVE_COMPILE", "1")
    with strongsolve.open_database(solved("connect4:width=4,height=4")) as database:
        stats, stored = database.stats(), database.stats("all")
    assert stats.positions == published.CONNECT4_POSITIONS["4x4"]
    assert (stats.remoteness, stats.tiers) == (stored.remoteness, stored.tiers)


@pytest.mark.heavy
def test_connect_four_by_ply_is_as_published(solved, monkeypatch):
    monkeypatch.setenv("STRONGSOLVE_COMPILE", "1")
    rows = reference.rows("connect4_by_ply.tsv")
    expected = [
        {name: int(row[name]) for name in ("ply", "win", "lose", "tie")} | {"draw": 0}
        for row in rows
        if (row["width"], row["height"]) == ("5", "5")
    ]
    with strongsolve.open_database(solved("connect4:width=5,height=5")) as database:
        assert database.stats().plies == expected
