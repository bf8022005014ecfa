"""Workers of many threads share a job's tasks, as they come and go. All sizes are tiny."""

import random
import shutil
from collections import Counter
from contextlib import ExitStack, contextmanager
from pathlib import Path

import naive
import pytest
import tiny
from clusters import two_workers
from distributed import Nanny
from graphs import game_of, random_graph
from processes import wait_until
from tampering import tamper

import strongsolve
from strongsolve import StrongsolveError, Tier
from strongsolve.db import layout
from strongsolve.kit.errors import CutShortError
from strongsolve.loading.catalogue import load
from strongsolve.solver.run.crew import Crew
from strongsolve.solver.run.job import Job
from strongsolve.solver.run.stages import Stages
from strongsolve.solver.sampling import images_pay
from strongsolve.solver.table.tiers import Part, Tiers

SHRINK = f"""
import sys, pytest
sys.path.insert(0, {str(Path(tiny.__file__).parent)!r})
import tiny
tiny.shrink(pytest.MonkeyPatch())
"""
SPEC = "tictactoe:width=3,height=2,line=3"


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with two_workers(tmp_path_factory.mktemp("dask"), threads=8, preload=[SHRINK]) as client:
        yield client


@pytest.fixture
def given_to(plain, run, monkeypatch):
    """The kind of each task that is handed out, and its worker."""
    tiny.shrink(monkeypatch)
    given, submit = [], Crew._submit

    def noting(crew, task, workers):
        given.append((task.call.__name__, workers[0]))
        submit(crew, task, workers)

    monkeypatch.setattr(Crew, "_submit", noting)
    return given


@contextmanager
def another_worker(client, preload="", **options):
    async def start():
        options.update(host="127.0.0.1", nthreads=8, preload=[SHRINK + preload])
        return await Nanny(client.scheduler.address, local_directory=".", **options)

    nanny = client.sync(start)
    try:
        yield (address := nanny.worker_address)
    finally:
        client.sync(nanny.close)
        wait_until(lambda: address not in client.nthreads())


@pytest.mark.parametrize(
    "form",
    [
        {"slots": "reachable", "tiers": True, "mirror": True},
        {"slots": "legal", "tiers": True, "parents": True, "mirror": True},
        {"slots": "reachable", "tiers": True, "kind": "scoring"},
    ],
    ids=str,
)
@pytest.mark.heavy
def test_random_graphs_are_solved_and_proved_in_parts(form, client, given_to):
    game = game_of(random_graph(random.Random(1), 90, False, loops="kind" not in form), **form)
    with strongsolve.solve(game, "db.h5", scheduler=client, verify=True) as database:
        naive.assert_agrees(database, naive.legal_positions(game) if game.legal else None)
        assert database.info()["proved"] == database.info()["unique_positions"]
    assert {"solve_part", "prove_part"} <= {kind for kind, _ in given_to}
    assert list(Path().iterdir()) == [Path("db.h5")]


@pytest.mark.parametrize("images", [True, False])
@pytest.mark.heavy
def test_both_workers_take_a_fair_share(images, client, given_to, monkeypatch):
    monkeypatch.setattr("strongsolve.solver.cluster.images_pay", lambda *_: images)
    with (
        strongsolve.solve("tictactoe", scheduler=client, verify=True) as spread,
        strongsolve.solve("tictactoe") as here,
    ):
        assert spread.info()["digest"] == here.info()["digest"]
        assert spread.stats("all").tiers == here.stats("all").tiers
    for kind in ("reach_part", "solve_part", "prove_part"):
        shares = Counter(worker for name, worker in given_to if name == kind)
        assert len(shares) == 2 and min(shares.values()) >= 2


@pytest.mark.parametrize("can_write", [True, False])
@pytest.mark.heavy
def test_verify_names_wrong_and_stray_records(can_write, client, given_to, run, monkeypatch):
    run("solve", "tictactoe", "-o", "db.h5")
    if not can_write:
        Path("db.verify.work").touch()
    before, address = set(Path().iterdir()), client.scheduler.address
    assert run("verify", "db.h5", "--scheduler", address, "--json").json["checked"] == 765
    assert set(Path().iterdir()) == before
    assert ("compare_part" in dict(given_to)) == can_write
    monkeypatch.setattr("strongsolve.solver.verify._PLAIN_SAMPLE_SECONDS", 0)
    both_lines = 0b000_000_111, 0b000_111_000, 0
    for position, record, said in ((".../OX./... X", 29, "win in 5"), (both_lines, 2, "nothing")):
        shutil.copy("db.h5", "bad.h5")
        tamper("bad.h5", "tictactoe", position, lambda _, record=record: record)
        result = run("verify", "bad.h5", "--scheduler", address)
        assert (result.status, f"due {said}" in result.out) == (1, True)


@pytest.mark.heavy
def test_worker_that_joins_late_gets_tasks_and_an_unfit_one_gets_none(client, given_to):
    other_python = (
        "import distributed.versions as v\n"
        "v.get_system_info = lambda real=v.get_system_info: real() | {'python': '3.99.0.final.0'}\n"
    )
    with ExitStack() as joined:

        def progress(stage, done):
            if stage == "finding positions" and not late:
                late.extend(joined.enter_context(another_worker(client, p)) for p in preloads)

        late, preloads = [], ["", other_python]
        with pytest.warns(UserWarning, match=r"left out, since Python is 3\.99"):
            strongsolve.solve("tictactoe", scheduler=client, progress=progress).close()
        shares = Counter(worker for _, worker in given_to)
        assert (shares[late[0]] > 0, shares[late[1]]) == (True, 0)
        with pytest.raises(StrongsolveError, match=r"Python is 3\.99 on the worker"):
            strongsolve.solve("tictactoe", scheduler=client)


@pytest.mark.heavy
def test_worker_with_too_little_memory_leaves_solving_and_proving_to_the_others(client, given_to):
    never_pauses = "dask_setup = lambda w: vars(w.memory_manager).update(memory_pause_fraction=99)"
    with (
        another_worker(client, never_pauses, memory_limit="300MiB") as small,
        pytest.warns(UserWarning, match="left out.*limit is 300 MB"),
        strongsolve.solve("tictactoe", scheduler=client, memory="1T", verify=True) as database,
    ):
        assert (database.info()["positions"], database.info()["proved"]) == (5478, 765)
    assert [given_to.count((kind, small)) for kind in ("reach_part", "solve_part")] == [1, 0]


@pytest.mark.heavy
def test_paused_workers_are_passed_over_or_named(client, given_to, monkeypatch):
    def pause_at(share, dask_worker):
        dask_worker.memory_manager.memory_pause_fraction = share

    def pause(workers, share, status):
        client.run(pause_at, share, workers=workers)
        seen = client.cluster.scheduler.workers
        wait_until(lambda: all(seen[name].status.name == status for name in workers))

    first, second = client.nthreads()
    monkeypatch.setattr("strongsolve.solver.run.crew.PAUSED_SECONDS", 0.3)
    try:
        pause([first], 1e-6, "paused")
        strongsolve.solve(SPEC, scheduler=client).close()
        assert {worker for _, worker in given_to} == {second}
        pause([second], 1e-6, "paused")
        with pytest.raises(CutShortError, match="paused every worker"):
            strongsolve.solve(SPEC, scheduler=client)
    finally:
        pause([first, second], 0.8, "running")


@pytest.mark.parametrize("lost", ["marks", "members"])
@pytest.mark.heavy
def test_stopped_forward_pass_goes_on_with_other_parts(lost, client, given_to, monkeypatch):
    def progress(stage, done):
        if len(given_to) > 14:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        strongsolve.solve("tictactoe", "db.h5", scheduler=client, progress=progress)
    assert list(Path().glob("db.h5.work/*-walked-*"))
    for piece in Path().glob(f"db.h5.work/*-{lost}-*"):
        piece.unlink()
    monkeypatch.setattr("strongsolve.solver.run.stages.SHARES_PER_WORKER", 1)
    with strongsolve.solve("tictactoe", "db.h5", scheduler=client) as database:
        assert database.info()["positions"] == 5478


@pytest.mark.parametrize(
    ("spec", "workers", "pays"),
    [("connect4", 2, False), ("tictactoe:width=5,height=5", 2, True), ("quixo:size=4", 64, True)],
)
def test_few_workers_hold_images_where_they_are_many_or_tiers_loop(spec, workers, pays):
    assert images_pay(Job(load(spec)), workers) == pays


@pytest.mark.parametrize("workers", [1, 8, 100])
def test_parts_cover_each_tier_once_and_only_after_its_children(workers):
    sizes = [n * layout.SEGMENT_SLOTS + 5 for n in (300, 40, 40, 0)]
    tiers = Tiers(tuple(map(Tier, sizes, ([1, 2], [1, 3], [3], []))))
    begun = Part(0, 8 * layout.SEGMENT_SLOTS, 9 * layout.SEGMENT_SLOTS)
    stages = Stages(tiers, tiers.order, tiers.children, print, begun=[begun])
    chance, running, done, most_at_once = random.Random(0), {}, [], 0
    while not stages.is_done:
        for worker in set(range(workers)) - set(running):
            if task := stages.take(worker, 2, workers):
                running[worker], (part,) = task, task.arguments
                children = tiers.children(part.tier)
                assert sum(one.size for one in done if one.tier in children) == tiers.size(children)
        most_at_once = max(most_at_once, len(running))
        (task := running.pop(chance.choice(list(running)))).finished(None)
        done += task.arguments
    done.sort()
    assert [part.first for part in done] == [0, *(part.last for part in done[:-1])]
    assert (done[-1].last, most_at_once, stages.share_done) == (tiers.slots, workers, 1)
    assert begun in done and tiers.whole(1) in done
