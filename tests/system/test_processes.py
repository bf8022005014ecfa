"""Where no process can be forked or signalled, workers and batches do the same work."""

import threading
import time
from dataclasses import dataclass
from pathlib import Path

import pytest

import strongsolve
from strongsolve import Game, Value, system
from strongsolve.kit.errors import GameError
from strongsolve.solver.graph.workers import Workers

PILES = """
from dataclasses import dataclass
from strongsolve import Game, Value

@dataclass(frozen=True)
class Table:
    piles: tuple
    names: frozenset = frozenset({"left", "right"})

def game(trap=-1):
    def do_move(table, move):
        piles = list(table.piles)
        piles[move[0]] -= move[1]
        return Table(tuple(piles)) if 1 / (sum(piles) - trap) else None

    return Game(
        start=Table((9, 8, 7)),
        moves=lambda table: [(n, k) for n in range(3) for k in (1, 3) if k <= table.piles[n]],
        do_move=do_move,
        primitive=lambda table: Value.UNDECIDED if any(table.piles) else Value.LOSE,
    )
"""

STALLING = """
import os, time
from strongsolve import Game, Value

def game():
    def primitive(heap):
        time.sleep(0.01 * os.path.exists("night/batch.log") * os.path.exists("slow"))
        return Value.UNDECIDED if heap else Value.LOSE

    return Game(start=9000, moves=lambda heap: [1], do_move=lambda heap, n: heap - n,
                primitive=primitive)
"""


@pytest.fixture
def as_on_windows(monkeypatch):
    monkeypatch.setenv("STRONGSOLVE_COMPILE", "0")
    for name in ("system.CAN_FORK", "system.CAN_SIGNAL", "system.processes.CAN_FORK"):
        monkeypatch.setattr(f"strongsolve.{name}", False)


@pytest.fixture
def tasks_given(as_on_windows, monkeypatch):
    """The solve waits for its workers, as a longer one would come to have them."""
    given, begin, give = [], Workers.__init__, Workers.give

    def waiting(workers, *arguments):
        begin(workers, *arguments)
        while workers._starting:
            time.sleep(0.01)
            workers.collect()

    monkeypatch.setattr("strongsolve.solver.graph.exploration.ALONE_SECONDS", 0)
    monkeypatch.setattr("strongsolve.solver.graph.exploration.SHARED_SECONDS", 0)
    monkeypatch.setattr(Workers, "__init__", waiting)
    monkeypatch.setattr(Workers, "give", lambda *call: given.append(1) or give(*call))
    return given


def digest(game, threads):
    with strongsolve.solve(game, threads=threads) as database:
        return database.info()["digest"]


def notebook_game(**unseen):
    @dataclass(frozen=True)
    class Heaps:
        first: int
        second: int

    def moves(heaps):
        return [(1, 0)] * (heaps.first > 0) + [(0, 1)] * (heaps.second > 0 or unseen == 1)

    return Game(
        start=Heaps(12, 13),
        moves=moves,
        do_move=lambda heaps, move: Heaps(heaps.first - move[0], heaps.second - move[1]),
        primitive=lambda heaps: Value.UNDECIDED if heaps.first + heaps.second else Value.LOSE,
    )


@pytest.mark.parametrize("game", ["./piles.py", "tictactoe", notebook_game()], ids=range(3))
def test_new_processes_build_the_game_and_give_the_same_file(game, tasks_given, run):
    Path("piles.py").write_text(PILES)
    assert digest(game, 2) == digest(game, 1)
    assert tasks_given


def test_game_that_cannot_be_sent_is_solved_alone(tasks_given):
    game = notebook_game(lock=threading.Lock())
    assert digest(game, 2) == digest(notebook_game(), 1)
    assert not tasks_given


def test_fault_in_a_new_process_is_blamed_on_the_game(tasks_given, run, monkeypatch):
    Path("piles.py").write_text(PILES)
    monkeypatch.setattr("strongsolve.solver.checks.preflight.check_briefly", lambda job: None)
    with pytest.raises(GameError, match="ZeroDivisionError"):
        digest("./piles.py:trap=3", 2)
    assert tasks_given


def test_process_that_cannot_begin_closes_its_line():
    helper = system.spawned(int)
    with pytest.raises((EOFError, OSError)):
        helper.line.recv()
    helper.end()


@pytest.mark.heavy
def test_job_that_times_out_saves_its_work_without_a_signal(as_on_windows, run):
    Path("stalling.py").write_text(STALLING)
    Path("slow").touch()
    Path("night.toml").write_text('[[job]]\ngame = "./stalling.py"\ntimeout = 20\nplay = false')
    assert "timed out" in run("batch", "night.toml").err
    assert list(Path("night").glob("*.work/*-graph-0.piece"))
    Path("slow").unlink()
    assert run("batch", "night.toml", "--json").json["jobs"][0]["remoteness"] == 9000
