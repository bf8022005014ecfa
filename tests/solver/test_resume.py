"""However a solve is stopped, the same command goes on to the same digest."""

import itertools
import json
import os
import random
import shutil
import time
from pathlib import Path

import psutil
import pytest
import tiny
from graphs import game_of, random_graph
from processes import CTRL_C, KILL, POLITE, finish, not_on_windows, send, start, wait_until

import strongsolve
from strongsolve import open_database
from strongsolve.solver.run.pieces import read_records
from strongsolve.solver.run.workdir import WorkDir

WANDER = Path(__file__).parents[2] / "benchmarks" / "wander.py"
QUIXO, CONNECT4 = "quixo:size=4", "connect4:width=5,height=5"


class Stop(BaseException):
    pass


def digest(path):
    with open_database(path) as database:
        return database.info()["digest"]


@pytest.fixture
def tiny_pieces(monkeypatch, plain):
    tiny.shrink(monkeypatch)
    monkeypatch.setattr("strongsolve.solver.run.pool._SMALLEST_BLOCK", 30)
    monkeypatch.setattr("strongsolve.solver.run.pool._BLOCKS_PER_THREAD", 1)
    monkeypatch.setattr("strongsolve.solver.checks.preflight._QUICK_GAMES", 1)


def stopped_after(saves, game, path):
    """Whether a solve that checkpoints all the time was stopped before its end."""
    save, count = WorkDir.save, iter(range(saves))

    def saving(*given, **named):
        if next(count, None) is None:
            raise Stop
        save(*given, **named)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(WorkDir, "save", saving)
        try:
            strongsolve.solve(game, path, checkpoint=0, threads=2).close()
        except Stop:
            return True
    return False


@pytest.mark.parametrize("table", ["dense", "compact"])
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "form",
    [
        {"slots": "reachable", "tiers": True, "mirror": True},
        {"slots": "legal", "parents": True, "mirror": True},
        {"slots": "discovered"},
        {"slots": "reachable", "kind": "scoring"},
    ],
    ids=str,
)
def test_solve_stopped_again_and_again_gets_to_the_end(
    form, seed, table, tiny_pieces, tmp_path, monkeypatch
):
    """The runs grow longer until one ends, and now and then a piece is cut."""
    chance = random.Random(seed)
    game = game_of(random_graph(chance, 90, seed == 2, loops="kind" not in form), **form)
    strongsolve.solve(game, tmp_path / "unbroken.h5").close()
    if table == "compact":
        tiny.compact(monkeypatch)
    for run in range(200):
        if not stopped_after(chance.randint(1, 2 + 8 * run), game, tmp_path / "db.h5"):
            break
        assert not (tmp_path / "db.h5").exists()
        if run in (2, 5):
            piece = chance.choice(sorted((tmp_path / "db.h5.work").glob("*.piece")))
            piece.write_bytes(piece.read_bytes()[:-30])
    assert run > 0
    with (
        open_database(tmp_path / "db.h5") as again,
        open_database(tmp_path / "unbroken.h5") as once,
    ):
        for fact in ("digest", "positions", "win", "unique_positions"):
            assert again.info()[fact] == once.info()[fact]
    assert not (tmp_path / "db.h5.work").exists()


def test_pieces_made_under_other_rules_are_not_used(tiny_pieces, tmp_path):
    spec = "tictactoe:width=3,height=2,line=2"
    saves = itertools.count(8, 4)
    while not list(tmp_path.glob("db.h5.work/*-records-*")):
        assert stopped_after(next(saves), spec, tmp_path / "db.h5")
    strongsolve.solve(f"{spec},misere=true", tmp_path / "db.h5").close()
    strongsolve.solve(f"{spec},misere=true", tmp_path / "clean.h5").close()
    assert digest(tmp_path / "db.h5") == digest(tmp_path / "clean.h5")


def pieces(output):
    try:
        files = list(os.scandir(f"{output}.work"))
    except FileNotFoundError:
        return set()
    return {(file.name, file.inode()) for file in files if file.name.endswith(".piece")}


def kill_while_solving(spec, output, chance, number):
    """Signal a solve soon after it has saved something new. False if it finished first."""
    before = pieces(output)
    process = start("solve", spec, "-o", output, "--checkpoint", "0.05")
    wait_until(lambda: pieces(output) - before or process.poll() is not None)
    time.sleep(chance.uniform(0, 0.4))
    send(process, number)
    errors = process.communicate()[1]
    assert "Traceback" not in errors
    if output.exists():
        return False
    assert process.returncode in ((-KILL, 1) if number == KILL else (130,))
    return True


@pytest.mark.heavy
@pytest.mark.parametrize("spec", [QUIXO, f"{WANDER}:positions=1500000"], ids=["tiers", "discovery"])
def test_killed_processes_resume(spec, solved, tmp_path):
    expected, chance, output = digest(solved(spec)), random.Random(0), tmp_path / "db.h5"
    signals = (KILL, CTRL_C, POLITE[-1], KILL)
    killed = [kill_while_solving(spec, output, chance, number) for number in signals]
    assert any(killed)
    assert json.loads(finish("solve", spec, "-o", output, "--json").stdout)["digest"] == expected
    assert list(tmp_path.iterdir()) == [output]


@pytest.mark.heavy
@pytest.mark.parametrize(
    "spec",
    [
        QUIXO,
        CONNECT4,
        *(
            pytest.param(spec, marks=pytest.mark.slow)
            for spec in (f"{WANDER}:positions=4000000", "hanoi:discs=14", "teeko")
        ),
    ],
)
def test_a_hundred_random_kills(spec, solved, tmp_path):
    expected, chance, output = digest(solved(spec)), random.Random(1), tmp_path / "db.h5"
    kills = 0
    while kills < 20:
        if kill_while_solving(spec, output, chance, KILL):
            kills += 1
        else:
            assert digest(output) == expected
            output.unlink()
    assert json.loads(finish("solve", spec, "-o", output, "--json").stdout)["digest"] == expected


@not_on_windows
@pytest.mark.parametrize(
    "limit",
    [20_000, pytest.param(1_000_000, marks=pytest.mark.heavy)],
    ids=["in a piece", "in the file"],
)
def test_full_disk_is_reported_and_the_solve_resumes(limit, solved, tmp_path):
    import resource

    expected, output = digest(solved(QUIXO)), tmp_path / "db.h5"

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    result = finish("solve", QUIXO, "-o", output, preexec_fn=small_disk)
    assert (result.returncode, "the disk is full" in result.stderr) == (1, True)
    assert "Traceback" not in result.stderr
    assert not output.exists()
    assert pieces(output)
    assert json.loads(finish("solve", QUIXO, "-o", output, "--json").stdout)["digest"] == expected


def test_second_solve_is_refused_and_readers_keep_the_old_file(solved, tmp_path, run):
    expected, output = (
        digest(solved(QUIXO)),
        Path(shutil.copy(solved("tictactoe"), tmp_path / "db.h5")),
    )
    with open_database(output) as old:
        process = start("solve", QUIXO, "-o", output, "--force")
        wait_until(lambda: pieces(output))
        psutil.Process(process.pid).suspend()
        second = run("solve", QUIXO, "-o", output, "--force")
        psutil.Process(process.pid).resume()
        process.communicate()
        assert (second.status, "another solve" in second.err) == (2, True)
        assert digest(output) == expected
        assert old.probe("XX./OO./... X").remoteness == 1


def test_tiers_that_do_not_fit_together_are_read_back(plain, monkeypatch, solved):
    spec = "quixo:size=3"
    expected = digest(solved(spec, compiled=False))
    monkeypatch.setattr("strongsolve.solver.table.budget.Budget.room", 7400)
    reads, read = [], read_records
    monkeypatch.setattr(
        "strongsolve.solver.run.pieces.read_records", lambda *given: reads.append(1) or read(*given)
    )
    with strongsolve.solve(spec) as database:
        assert (database.info()["digest"], bool(reads)) == (expected, True)
        assert database.verify()


@pytest.mark.heavy
def test_connect4_6x4_is_solved_and_verified_in_400_megabytes(tmp_path):
    output = tmp_path / "db.h5"
    assert (
        finish("solve", "connect4:width=6,height=4", "-o", output, "--memory", "400M").returncode
        == 0
    )
    assert finish("verify", output, "--memory", "400M").returncode == 0
    with open_database(output) as database:
        assert database.info()["positions"] == 94_910_577  # John Tromp's count


def test_endless_game_stops_at_the_budget(run, plain, monkeypatch):
    monkeypatch.setattr("strongsolve.solver.passes.discovery._QUEUE", 512)
    monkeypatch.setattr("strongsolve.solver.table.budget.Budget.room", 200_000)
    result = run("solve", f"{WANDER}:positions={1 << 40}")
    assert (result.status, "stopped at the memory budget" in result.err) == (2, True)
