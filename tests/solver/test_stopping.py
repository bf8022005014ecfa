"""A solve that is asked to stop saves first, and the same command goes on."""

import csv
import os
import signal
from pathlib import Path

import pytest
from processes import CTRL_C, POLITE, finish, not_on_windows, send, start, wait_until

import strongsolve
from strongsolve.solver.run.workdir import WorkDir

WANDER = Path(__file__).parents[2] / "benchmarks" / "wander.py"

# It notes each position that it settles, and dawdles over them while the file `slow` exists.
COUNTING = """
import os, time
from strongsolve import Game, Value

def game(tokens=3000):
    def primitive(heap):
        if os.path.exists("db.h5.work/lock") or os.path.exists("night/batch.log"):
            with open("seen", "a") as file:
                file.write(f"{heap}\\n")
            time.sleep(0.002 * os.path.exists("slow"))
        return Value.UNDECIDED if heap else Value.LOSE

    return Game(start=tokens, moves=lambda heap: [1], do_move=lambda heap, n: heap - n,
                primitive=primitive, size=tokens + 1, legal=lambda heap: True)
"""


@pytest.fixture
def counting(run, plain):
    Path("counting.py").write_text(COUNTING)
    Path("slow").touch()
    return "./counting.py"


def until_it_is_solving():
    """Only the solver's passes come to the heap of 500 from that of 499."""
    wait_until(lambda: Path("seen").exists() and "\n499\n500\n" in Path("seen").read_text())


def saved_records(folder):
    (file,) = Path().glob(f"{folder}/*-checkpoint-0.piece")
    with WorkDir(file.parent, file.name.partition("-")[0]).open("checkpoint-0") as piece:
        return int((piece.array("records") != 0).sum())


@pytest.mark.parametrize("number", POLITE)
def test_signal_saves_what_no_checkpoint_has(number, counting):
    process = start("solve", counting, "-o", "db.h5")
    until_it_is_solving()
    send(process, number)
    errors = process.communicate(timeout=60)[1]
    assert (process.returncode, "Traceback" in errors) == (130, False)
    assert saved_records("db.h5.work") >= 499
    Path("slow").unlink()
    assert "lose in 3000" in finish("solve", counting, "-o", "db.h5").stdout


def test_second_ctrl_c_does_not_wait_for_the_saving(plain, tmp_path, monkeypatch):
    def progress(stage, done):
        if stage == "finding positions":
            signal.raise_signal(signal.SIGINT)
        if stage.startswith("saving"):
            signal.raise_signal(signal.SIGINT)
            went_on.append(stage)

    went_on = []
    monkeypatch.setattr("strongsolve.solver.run.held_signals._ECHO_SECONDS", -1)
    with pytest.raises(KeyboardInterrupt):
        strongsolve.solve("tictactoe", tmp_path / "db.h5", progress=progress)
    assert (went_on, list(tmp_path.glob("*/*reach*"))) == ([], [])
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


@pytest.fixture
def saves(monkeypatch):
    """The names of the pieces that are saved."""
    names, save = [], WorkDir.save
    monkeypatch.setattr(WorkDir, "save", lambda *a, **k: names.append(a[1]) or save(*a, **k))
    return names


def interrupt_at(stage, times):
    def progress(now, done):
        if now.startswith(stage) and next(count, None) == times - 1:
            signal.raise_signal(signal.SIGINT)

    count = iter(range(times))
    return progress


@pytest.mark.parametrize(
    ("spec", "stage", "piece"),
    [
        ("tictactoe", "finding", "reach"),
        ("tictactoe", "solving", "records-"),
        (f"{WANDER}:positions=2000", "found", "discovery"),
    ],
    ids=["reach", "tiers", "discovery"],
)
def test_ctrl_c_in_python_saves_each_pass(spec, stage, piece, plain, saves, tmp_path, monkeypatch):
    monkeypatch.setattr("strongsolve.solver.passes.discovery._QUEUE", 16)
    with pytest.raises(KeyboardInterrupt):
        strongsolve.solve(spec, tmp_path / "db.h5", progress=interrupt_at(stage, 4))
    assert any(name.startswith(piece) for name in saves)
    with strongsolve.solve(spec, tmp_path / "db.h5") as again, strongsolve.solve(spec) as once:
        assert again.info()["digest"] == once.info()["digest"]


@pytest.mark.parametrize(("first_forced", "tiers_left"), [(True, range(1, 8)), (False, [10])])
def test_forced_solve_goes_on_from_forced_work_only(
    first_forced, tiers_left, plain, saves, tmp_path
):
    path = tmp_path / "db.h5"
    if first_forced:
        strongsolve.solve("nim", path).close()
    with pytest.raises(KeyboardInterrupt):
        strongsolve.solve(
            "tictactoe", path, force=first_forced, progress=interrupt_at("solving", 5)
        )
    saves.clear()
    with strongsolve.solve("tictactoe", path, force=True) as database:
        assert database.info()["positions"] == 5478
    assert sum(name.startswith("records-") for name in saves) in tiers_left


def statuses():
    with Path("night/summary.csv").open(newline="") as file:
        return [row["status"] for row in csv.DictReader(file)]


@pytest.mark.parametrize(
    "number", [CTRL_C, pytest.param(signal.SIGTERM, marks=[pytest.mark.heavy, not_on_windows])]
)
def test_forced_batch_saves_its_job_and_does_not_redo_those_before_it(number, counting):
    Path("night.toml").write_text(f'[[job]]\ngame = "nim"\n[[job]]\ngame = "{counting}"')
    batch = start("batch", "night.toml", "--force")
    until_it_is_solving()
    send(batch, number)
    batch.communicate(timeout=60)
    assert (batch.returncode, statuses()) == (130, ["solved", "interrupted"])
    assert saved_records("night/*.work") >= 499
    Path("slow").unlink()
    assert finish("batch", "night.toml", "--force").stderr.count("skipped") == 1
    assert statuses() == ["solved", "solved"]
    assert not Path("night/forced.json").exists()


@not_on_windows
def test_batch_outlives_its_terminal(counting):
    Path("night.toml").write_text(f'[[job]]\ngame = "{counting}"\n[[job]]\ngame = "nim"')
    ours, theirs = os.openpty()
    batch = start("batch", "night.toml", stdout=theirs, stderr=theirs, start_new_session=True)
    os.close(theirs)
    until_it_is_solving()
    os.close(ours)
    os.killpg(batch.pid, signal.SIGHUP)
    Path("slow").unlink()
    batch.wait(60)
    assert statuses() == ["solved", "solved"]
