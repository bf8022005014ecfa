"""A listed graph gives the naive solver's answers, and the very files that the kernels write."""

import itertools
import os
import random
from collections import Counter

import naive
import pytest
import tiny
from graphs import TRAPS, game_of, random_graph, union
from hypothesis import given, settings
from hypothesis import strategies as st
from processes import not_on_windows
from values import DISGUISES, disguised

import strongsolve
from strongsolve import Game, PositionError, Value
from strongsolve.kit.errors import CutShortError, GameError, ResourceError
from strongsolve.solver.compiler import policy
from strongsolve.solver.graph import key_set, values
from strongsolve.solver.graph.log import Log

KINDS = ["values", "again", "puzzle", "scoring"]


@pytest.fixture(autouse=True)
def never_compiled(monkeypatch):
    monkeypatch.setenv("STRONGSOLVE_COMPILE", "0")


def graph_of(chance, size, kind):
    return random_graph(chance, size, kind in ("again", "scoring"), loops=kind != "scoring")


def facts(database):
    names = ("digest", "format", "positions", "unique_positions", "win", "lose", "tie", "draw")
    return [database.info()[name] for name in names]


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=18)
@given(
    chance=st.randoms(use_true_random=True),
    size=st.integers(1, 40),
    slots=st.sampled_from(["legal", "reachable", "discovered"]),
    flags=st.tuples(*[st.booleans()] * 4),
    threads=st.sampled_from([1, 2]),
)
def test_a_game_with_a_hash_gets_the_kernels_file(kind, chance, size, slots, flags, threads):
    tiers, parents, mirror, is_tiny = flags
    form = {"slots": slots, "tiers": tiers, "parents": parents, "mirror": mirror, "kind": kind}
    game = game_of(graph_of(chance, size, kind), **form)
    with pytest.MonkeyPatch.context() as patch:
        if is_tiny:
            tiny.shrink(patch)
        with strongsolve.solve(game, threads=threads) as listed:
            naive.assert_agrees(listed, naive.legal_positions(game) if game.legal else None)
            patch.setenv("STRONGSOLVE_COMPILE", "interpret")
            with strongsolve.solve(game, threads=1) as by_kernels:
                assert facts(listed) == facts(by_kernels)
                assert listed.stats("all").tiers == by_kernels.stats("all").tiers


def check_disguised(game, name, threads):
    dress, expected = DISGUISES[name][0], naive.solve(game, [0, 1][: 1 + bool(game.symmetries)])
    with strongsolve.solve(disguised(game, name), threads=threads) as database:
        for number, due in expected.items():
            answer = database.probe(dress(number))
            assert (answer.value, answer.remoteness, answer.margin) == due
            assert database.probe(answer.position) == answer
        totals = Counter(str(value) for value, _, _ in expected.values())
        assert totals == +Counter({value: database.info()[value] for value in totals})
        assert database.info()["positions"] == len(expected)
        with pytest.raises(PositionError):
            database.probe(dress(next(n for n in itertools.count() if n not in expected)))
        assert database.verify(threads=threads)
        assert len(list(database.find())) == len(expected)
        return database.info()["digest"]


@pytest.mark.parametrize("name", DISGUISES)
@settings(max_examples=8)
@given(
    chance=st.randoms(use_true_random=True),
    size=st.integers(1, 30),
    kind=st.sampled_from(KINDS),
    mirror=st.booleans(),
)
def test_positions_of_any_type(name, chance, size, kind, mirror):
    game = game_of(graph_of(chance, size, kind), mirror=mirror, kind=kind)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("os.fsync", lambda descriptor: None)
        digest = check_disguised(game, name, threads=1)
        tiny.shrink(patch)
        assert check_disguised(game, name, threads=2) == digest


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("compiled", [False, pytest.param(True, marks=pytest.mark.heavy)])
def test_statistics_from_tables_of_moves_are_those_from_the_rules(kind, compiled, monkeypatch):
    def figures(database):
        stats = [
            database.stats(scope, unique=unique, full=True)
            for scope in ("all", "reachable")
            for unique in (False, True)
        ]
        names = ("positions", "values", "plies", "moves", "games", "reachable", "merged")
        found = sorted(
            (one.value, one.remoteness, one.margin) for one in database.find(only_move=True)
        )
        return found, [getattr(one, name) for one in stats for name in names]

    for seed in range(1 if compiled else 4):
        graph = union([graph_of(random.Random(seed + n), 12, kind) for n in range(3)])
        game = game_of(graph, mirror=seed % 2 == 0, kind=kind)
        with (
            strongsolve.solve(game) as hashed,
            strongsolve.solve(disguised(game, "lists")) as keyed,
        ):
            with monkeypatch.context() as patch:
                patch.setattr("strongsolve.solver.workspace.TABLED_FROM_SECONDS", 1000)
                due = figures(hashed)
                assert figures(keyed) == due
            with monkeypatch.context() as patch:
                patch.setattr("strongsolve.solver.workspace.TABLED_FROM_SECONDS", -1)
                patch.setattr(policy, "KERNEL_SECONDS", 1)
                patch.setenv("STRONGSOLVE_COMPILE", str(int(compiled)))
                assert figures(keyed) == due
                if not compiled:
                    assert figures(hashed) == due
                    assert hashed.verify()


@pytest.mark.parametrize("thin", [0, 3, 1000])
def test_traps(thin, monkeypatch):
    monkeypatch.setattr(values, "THIN", thin)
    check_disguised(game_of(union([graph for graph, _ in TRAPS.values()])), "string", 1)


def test_keys_whose_checksums_are_all_alike_are_told_apart(monkeypatch):
    monkeypatch.setattr(
        "zlib.crc32",
        lambda data, *more, real=key_set.zlib.crc32: real(data, *more) if more else len(data) % 2,
    )
    tiny.shrink(monkeypatch)
    game = game_of(union([random_graph(random.Random(seed), 20) for seed in range(4)]))
    assert check_disguised(game, "string", 1) == check_disguised(game, "string", 2)


def test_the_proof_stops_a_wrong_record(monkeypatch, tmp_path):
    real = values.records_of

    def spoilt(*given):
        records = real(*given)
        records[0] += 8
        return records

    monkeypatch.setattr(values, "records_of", spoilt)
    with pytest.raises(GameError, match="failed its proof"):
        strongsolve.solve(walk(5), tmp_path / "walk.h5")
    assert not list(tmp_path.iterdir())


def walk(side, note=lambda *_: None):
    """A king that goes left, down or both, on a position that is a string."""

    def moves(at):
        note("moves", at)
        x, y = map(int, at.split())
        return [f"{x - a} {y - b}" for a, b in ((1, 0), (0, 1), (1, 1)) if a <= x and b <= y]

    def do_move(at, to):
        note("do_move", at, to)
        return to

    def primitive(at):
        note("primitive", at)
        return Value.LOSE if at == "0 0" else None

    return Game(start=f"{side} {side}", moves=moves, do_move=do_move, primitive=primitive)


@pytest.fixture
def unchecked(monkeypatch):
    monkeypatch.setattr("strongsolve.solver.checks.preflight.check_briefly", lambda job: None)


@not_on_windows
def test_the_rules_are_called_once_for_each_position_and_move(monkeypatch, tmp_path, unchecked):
    tiny.shrink(monkeypatch)
    with (tmp_path / "calls").open("ab", 0) as calls:
        game = walk(30, lambda *call: calls.write(f"{os.getpid()}:{call}\n".encode()))
        with strongsolve.solve(game, threads=2) as database:
            assert database.info()["positions"] == 31 * 31
    lines = [line.split(":") for line in (tmp_path / "calls").read_text().splitlines()]
    assert len(lines) == len({call for _, call in lines}) == 31 * 31 * 2 - 1 + 30 * (3 * 30 + 2)
    assert len({process for process, _ in lines}) == 3


@pytest.mark.parametrize("damaged", [False, True])
def test_a_stopped_solve_goes_on_from_its_pieces(damaged, monkeypatch, tmp_path, unchecked):
    tiny.shrink(monkeypatch)
    with strongsolve.solve(walk(20)) as whole:
        digest = whole.info()["digest"]
    expanded, add, path = [], Log.add, tmp_path / "walk.h5"

    def counting(log, stretch):
        expanded.append(len(stretch.degrees))
        add(log, stretch)

    def stop(stage, done):
        if sum(expanded) > 300:
            raise KeyboardInterrupt

    monkeypatch.setattr(Log, "add", counting)
    with pytest.raises(KeyboardInterrupt):
        strongsolve.solve(walk(20), path, progress=stop)
    if damaged:
        next(tmp_path.glob("*.work/*-graph-3.piece")).write_bytes(b"torn")
    expanded.clear()
    with strongsolve.solve(walk(20), path, threads=1) as database:
        assert database.info()["digest"] == digest
    assert 300 < sum(expanded) < 441 if damaged else 0 < sum(expanded) < 160


def test_an_endless_game_stops_at_the_budget(monkeypatch):
    monkeypatch.setattr("strongsolve.system.resident", lambda: 0)
    game = Game(
        start="", moves=lambda _: "ab", do_move=lambda p, m: p + m * 9, primitive=lambda _: None
    )
    with pytest.raises(ResourceError, match=r"memory budget .* with more still coming"):
        strongsolve.solve(game, memory="75M", threads=2)


@not_on_windows
def test_a_worker_that_dies_is_reported(monkeypatch, unchecked):
    tiny.shrink(monkeypatch)
    here = os.getpid()
    with pytest.raises(CutShortError, match="has died"):
        strongsolve.solve(walk(60, lambda *_: os.getpid() == here or os._exit(9)), threads=2)


def test_verify_names_what_is_wrong(tmp_path):
    from strongsolve.db.reader import Reader
    from strongsolve.loading.catalogue import load
    from strongsolve.solver.verify import verify

    strongsolve.solve(game := walk(4), tmp_path / "walk.h5").close()

    def first_wrong(**changes):
        other = load(
            Game(
                **{name: getattr(game, name) for name in ("start", "moves", "do_move", "primitive")}
                | changes
            )
        )
        verdict = verify(Reader(tmp_path / "walk.h5"), other, None, 1, None, None)
        return verdict.errors, *vars(verdict.wrong[0]).values()

    tied = first_wrong(primitive=lambda at: Value.TIE if at == "0 0" else None)
    assert tied == (1, "0 0", "lose in 0", "tie in 0")
    assert first_wrong(start="4 2")[0] == 10
    further = first_wrong(moves=lambda at: [*game.moves(at), *["5 0"] * (at == "4 0")])
    assert further == (1, "5 0", "nothing", "a value")


def heaps(size):
    return Game(
        start=((size, size), False),
        moves=lambda at: [
            (heap, take) for heap in (0, 1) for take in (1, 2) if take <= at[0][heap]
        ],
        do_move=lambda at, m: ((at[0][0] - m[1] * (1 - m[0]), at[0][1] - m[1] * m[0]), not at[1]),
        primitive=lambda at: Value.LOSE if at[0][0] + at[0][1] == 0 else Value.UNDECIDED,
    )


def test_small_games_compile_nothing_and_large_ones_give_the_same_file(as_usual, monkeypatch):
    compiled = []
    monkeypatch.setattr(policy, "note_compiled", compiled.append)
    with strongsolve.solve(heaps(12)) as small:
        assert small.stats().positions == small.info()["positions"]
        assert small.verify()
        assert strongsolve.search(heaps(12)).value == small.probe().value
        assert not compiled
        monkeypatch.setattr(policy, "COLD_SECONDS", 1e-9)
        with strongsolve.solve(heaps(12)) as large:
            assert compiled
            assert facts(large) == facts(small)
            assert large.probe(((1, 0), False)).position == "((1, 0), False)"


def test_positions_that_outgrow_their_packing_are_solved_all_the_same(monkeypatch):
    monkeypatch.setenv("STRONGSOLVE_COMPILE", "interpret")
    game = Game(
        start=(0, 0),
        moves=lambda at: [1],
        do_move=lambda at, _: (at[0] + 1, 0 if at[0] < 900 else 1 << 70),
        primitive=lambda at: Value.LOSE if at[1] else None,
    )
    with strongsolve.solve(game) as database:
        assert (database.probe().value, database.probe().remoteness) == (Value.WIN, 901)
        assert database.probe((901, 1 << 70)).remoteness == 0
    assert strongsolve.search(game, (890, 0)).remoteness == 11
    assert strongsolve.search(game, (1 << 80, 0)).remoteness == 1


def test_a_slow_solve_names_the_slow_function_and_the_next_step(monkeypatch):
    monkeypatch.setattr("strongsolve.solver.advice.SLOW_SECONDS", 0)
    game = walk(3, lambda name, *_: name == "primitive" and sum(range(50_000)))
    with pytest.warns(UserWarning, match=r"spend most in `primitive` .*Next: .* tuple") as told:
        strongsolve.solve(game).close()
    assert len(told) == 1
