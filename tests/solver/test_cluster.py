"""Solves on a real cluster of local processes give a local solve's digest."""

import json
import os
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from clusters import two_workers
from processes import KILL, finish, start, wait_until

import strongsolve
from strongsolve import Game, StrongsolveError, Value, open_database
from strongsolve.loading.catalogue import load

CONNECT4 = "connect4:width=5,height=5"
FACTS = ("digest", "positions", "unique_positions", "win", "lose")


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with two_workers(tmp_path_factory.mktemp("dask"), threads=1) as client:
        yield client


def facts(path):
    with open_database(path) as database:
        return [database.info()[fact] for fact in FACTS]


@pytest.mark.heavy
def test_looping_tiers_of_every_legal_slot(client, solved, tmp_path):
    expected = facts(solved("quixo:size=4"))
    with strongsolve.solve("quixo:size=4", tmp_path / "db.h5", scheduler=client) as database:
        assert database.verify(scheduler=client).checked == database.info()["unique_positions"]
    assert facts(tmp_path / "db.h5") == expected


@pytest.mark.heavy
def test_split_tiers_survive_a_killed_client_a_killed_worker_and_a_new_one(
    client, solved, tmp_path
):
    expected, output, work = facts(solved(CONNECT4)), tmp_path / "db.h5", tmp_path / "db.h5.work"
    command = "solve", CONNECT4, "-o", output, "--scheduler", client.scheduler.address, "--json"
    first = start(*command)
    wait_until(lambda: len(list(work.glob("*-walked-*"))) > 18)
    first.kill()
    first.communicate()
    victim = next(iter(client.run(os.getpid).values()))
    second = start(*command)
    wait_until(lambda: len(list(work.glob("*-records-*"))) > 8)
    os.kill(victim, KILL)
    client.cluster.scale(3)
    out, errors = second.communicate(timeout=300)
    client.cluster.scale(2)
    assert json.loads(out or "{}").get("value") == "tie", errors
    assert facts(output) == expected
    assert json.loads(finish("verify", output, *command[4:]).stdout)["ok"]
    wait_until(lambda: len(client.nthreads()) == 2)


def test_users_file_and_helper_reach_workers_that_cannot_see_them(client, run, plain):
    Path("helper.py").write_text("def take():\n    return (1, 4)\n")
    Path("mine.py").write_text(
        "import helper\nfrom strongsolve import Game, Value\n"
        "def game():\n"
        "    return Game(start=50, moves=lambda n: [m for m in helper.take() if m <= n],\n"
        "        do_move=lambda n, m: n - m, primitive=lambda n: Value(0 if n else 2))\n"
    )
    loaded = load("./mine.py")
    strongsolve.solve(loaded, "local.h5").close()
    assert "helper" in sys.modules
    Path("mine.py").unlink()
    Path("helper.py").unlink()
    for name, game in (("file.h5", loaded), ("object.h5", loaded.game)):
        strongsolve.solve(game, name, scheduler=client).close()
        assert facts(name) == facts("local.h5")


@pytest.mark.parametrize("start", ["'x' * 40", "((40,), 0)"])
def test_game_with_no_hash_is_solved_by_one_worker(start, client, run, plain):
    Path("any.py").write_text(
        "from strongsolve import Game, Value\n"
        "def left(at): return len(at) if isinstance(at, str) else at[0][0]\n"
        "def take(at, n): return at[n:] if isinstance(at, str) else ((at[0][0] - n,), n)\n"
        "def game():\n"
        f"    return Game(start={start}, moves=lambda at: [n for n in (1, 4) if n <= left(at)],\n"
        "        do_move=take, primitive=lambda at: None if left(at) else Value.LOSE)\n"
    )
    strongsolve.solve("./any.py", "local.h5").close()
    strongsolve.solve("./any.py", "remote.h5", scheduler=client, verify=True).close()
    assert facts("remote.h5") == facts("local.h5")


@dataclass(frozen=True)
class Heap:
    tokens: int


def test_notebooks_dataclass_from_a_start_of_ones_own(client, run, plain):
    game = Game(
        start=Heap(50),
        moves=lambda heap: [n for n in (1, 4) if n <= heap.tokens],
        do_move=lambda heap, n: Heap(heap.tokens - n),
        primitive=lambda heap: Value.UNDECIDED if heap.tokens else Value.LOSE,
    )
    strongsolve.solve(game, "local.h5", start=Heap(30)).close()
    with strongsolve.solve(game, "remote.h5", start=Heap(30), scheduler=client) as database:
        assert database.probe(Heap(7)).value == Value.LOSE
        assert database.verify(scheduler=client)
    assert facts("remote.h5") == facts("local.h5")


def test_batch_spreads_its_jobs_by_a_scheduler_file(client, run, plain):
    Path("scheduler.json").write_text(json.dumps({"address": client.scheduler.address}))
    Path("night.toml").write_text('[[job]]\ngame = "subtraction"\nsweep = { tokens = [8, 9] }')
    jobs = run("batch", "night.toml", "--scheduler", "scheduler.json", "--json").json["jobs"]
    assert [(job["value"], job["verified"]) for job in jobs] == [("lose", True), ("win", True)]


def test_unfit_workers_are_refused_at_the_start(client, tmp_path, plain, monkeypatch):
    def solve(spec="nim", **options):
        strongsolve.solve(spec, tmp_path / "db.h5", scheduler=client, **options)

    with pytest.raises(StrongsolveError, match=r"too large.*budget of 1\.5 GB.*limit is 2"):
        solve("quixo:size=5", memory="1T")
    with monkeypatch.context() as patch:
        patch.setattr("strongsolve.solver.run.dask_client.VERSION", "99")
        with pytest.raises(
            StrongsolveError, match="on the scheduler, and 99 here: install the same"
        ):
            solve()
    with monkeypatch.context() as patch:
        patch.setattr("platform.python_version_tuple", lambda: ("3", "99", "0"))
        with pytest.raises(StrongsolveError, match=r"on the scheduler, and 3\.99 here"):
            solve()
    # The workers look for a file that the client has made, as one with another disk would.
    monkeypatch.setattr(Path, "touch", lambda path: None)
    with pytest.raises(StrongsolveError, match="cannot see"):
        solve()
    assert not list(tmp_path.iterdir())


def test_missing_scheduler_or_extra_is_named(run, plain, monkeypatch):
    assert "no scheduler file" in run("solve", "nim", "--scheduler", "absent.json").err
    monkeypatch.setattr("strongsolve.kit.extras.find_spec", lambda name: None)
    assert "'.[cluster]'" in run("solve", "nim", "--scheduler", "absent.json").err
