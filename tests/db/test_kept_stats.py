"""The statistics that a batch keeps beside a database, and a report then uses."""

from dataclasses import fields
from pathlib import Path

import numpy as np
import pytest

import strongsolve
from strongsolve.solver.run.session import no_progress

pytestmark = pytest.mark.usefixtures("plain")

HEAP = """
from strongsolve import Game, Value

def game():
    return Game(start=4, moves=lambda n: range(1, n + 1), do_move=lambda n, move: n - move,
                primitive=lambda n: Value.UNDECIDED if n else Value.LOSE, sides=("A", "B"))
"""


@pytest.fixture
def kept(run):
    Path("heap.py").write_text(HEAP)
    with strongsolve.solve("heap.py", "heap.h5") as database:
        database._keep_stats(None, None, no_progress)


def is_found(memory=None):
    with strongsolve.open_database("heap.h5", game="heap.py") as database:
        return database._kept_stats(memory) is not None


@pytest.mark.parametrize("spec", ["nim:heaps=1,2", "dots:width=1,height=1", "mutorere"])
def test_they_come_back_as_they_were(spec, tmp_path, monkeypatch):
    monkeypatch.setattr("strongsolve.analysis.playouts.MOST_PLIES", 12)
    with strongsolve.solve(spec, tmp_path / "db.h5") as database:
        database._keep_stats(None, None, no_progress)
        found, due = database._kept_stats(None), database.stats(play=True)
    for name in (field.name for field in fields(due)):
        ours, theirs = getattr(found, name), getattr(due, name)
        np.testing.assert_equal(ours, theirs, name)
        assert repr(ours) == repr(theirs), name


def test_they_are_not_found_once_anything_differs(kept, monkeypatch):
    assert is_found() and not is_found("1GB")
    with monkeypatch.context() as patch:
        patch.setattr("strongsolve.db.kept_stats.BASIS", "another release")
        assert not is_found()
    body = (file := Path(".heap.played")).read_bytes()
    for damaged in (body.replace(b'"positions": 5', b'"positions": 6'), body[:-9], b""):
        file.write_bytes(damaged)
        assert not is_found()
    file.write_bytes(body)
    assert is_found()
    Path("heap.py").write_text(HEAP.replace("range(1, n + 1)", "sorted({1, n})"))
    strongsolve.solve("heap.py", "heap.h5", force=True).close()
    assert not is_found()


@pytest.mark.parametrize(
    ("flags", "then"),
    [
        ([], "strongsolve: counted"),
        (["--seed=1"], "listing the moves"),
        (["--unique"], "listing the moves"),
        (["--no-play"], "walking from the start"),
    ],
)
def test_a_report_uses_them_only_with_the_usual_options(kept, run, monkeypatch, flags, then):
    def stop(_):
        raise strongsolve.StrongsolveError("counted")

    monkeypatch.setattr("strongsolve.scripts.report.require_allowed_name", stop)
    said = run("report", "heap.h5", "--game", "heap.py", "-o", "paper", *flags).err
    assert said.startswith("opening the databases\n") and "counted" in said
    assert said.splitlines()[1] == then
