"""Games that are written the ordinary way compile, and are solved as plain Python solves them."""

from pathlib import Path
from typing import NamedTuple

import naive
import numpy as np
import pytest

import strongsolve
from strongsolve import Game, Value, kit
from strongsolve.loading import catalogue
from strongsolve.loading.misere import misere
from strongsolve.solver.checks import preflight
from strongsolve.solver.compiler.direct.results import ROOM_WORDS

CASES = Path(__file__).parents[2].parent / "shared/cases/python"
STEPS = np.array([[1, 2], [1, 3]], np.uint8)


class Stacks(NamedTuple):
    rows: tuple[tuple[int, ...], ...]
    player: int = 1
    has_passed: bool = False


def drop_three():
    """Three in a row or a column of a board of 3 by 3, with one pass in the game."""

    def moves(state):
        free = [column for column in range(3) if not state.rows[0][column]]
        return free if state.has_passed else [*free, None]

    def do_move(state, column):
        rows, player = state.rows, state.player
        if column is None:
            return state._replace(player=3 - player, has_passed=True)
        n = max(n for n, row in enumerate(rows) if not row[column])
        row = (*rows[n][:column], player, *rows[n][column + 1 :])
        return Stacks(rows[:n] + (row,) + rows[n + 1 :], 3 - player, state.has_passed)  # noqa: RUF005

    def primitive(state):
        if (3 - state.player,) * 3 in [*state.rows, *zip(*state.rows, strict=False)]:
            return Value.LOSE
        if all(map(all, state.rows)):
            return Value.TIE

    return Game(start=Stacks(((0,) * 3,) * 3), moves=moves, do_move=do_move, primitive=primitive)


def slide_two():
    """Place two men each on a ring of five, then slide or pass. Having both side by side wins."""
    beside = {cell: [(cell - 1) % 5, (cell + 1) % 5] for cell in range(5)}
    rank, unrank, size = kit.mixed_radix([3] * 5 + [2])

    def moves(state):
        *cells, turn = state
        own = [cell for cell in beside if cells[cell] == turn + 1]
        if len(own) < 2:
            return [("place", (cell,)) for cell in beside if not cells[cell]]
        slides = [("slide", (a, b)) for a in own for b in beside[a] if not cells[b]]
        return slides or [("pass", ())]

    def do_move(state, move):
        (*cells, turn), (name, path) = state, move
        if name == "slide":
            cells[path[0]] = 0
        if path:
            cells[path[-1]] = turn + 1
        return (*cells, 1 - turn)

    def primitive(state):
        last = {cell for cell in range(5) if state[cell] == 2 - state[-1]}
        has_won = state.count(0) < 3 and any(not last.isdisjoint(beside[cell]) for cell in last)
        return Value.LOSE if has_won else None

    rules = {"moves": moves, "do_move": do_move, "primitive": primitive}
    return Game(start=(0,) * 6, hash=rank, unhash=unrank, size=size, **rules)


def take_steps():
    """Its tables are left to Numba."""

    def moves(heap):
        for step in STEPS[heap % 2]:
            if step <= heap:
                yield int(step)

    def primitive(heap):
        if heap < STEPS[0].min():
            return Value.LOSE

    return Game(start=30, moves=moves, do_move=lambda heap, step: heap - step, primitive=primitive)


@pytest.fixture(autouse=True)
def compiled(monkeypatch):
    monkeypatch.setenv("STRONGSOLVE_COMPILE", "1")


@pytest.mark.parametrize("make", [drop_three, slide_two, take_steps])
def test_misere_form_compiles_with_none_for_undecided(make):
    report = preflight.check(misere(make()), seconds=0.1, seed=0)
    assert (report.faults, report.not_compiled) == ([], None)


def take_a_square():
    """Far more moves than fit the room that a kernel lends, and the good ones come last."""

    def moves(heap):
        idle = [(None, n) for n in range(ROOM_WORDS * (heap % 3))]
        return idle + [(root, 0) for root in range(1, 7) if root * root <= heap]

    return Game(
        start=40,
        moves=moves,
        do_move=lambda heap, move: heap - (1 if move[0] is None else move[0] ** 2),
        primitive=lambda heap: Value.UNDECIDED if heap else Value.LOSE,
    )


@pytest.mark.heavy
@pytest.mark.parametrize("make", [drop_three, slide_two, take_a_square])
def test_solve_agrees_with_the_naive_solver(make, tmp_path):
    with strongsolve.solve(game := make(), tmp_path / "game.h5") as database:
        for position, expected in naive.solve(game).items():
            answer = database.probe(position)
            assert (answer.value, answer.remoteness, answer.margin) == expected, position


@pytest.mark.heavy
@pytest.mark.skipif(not CASES.is_dir(), reason="the shared cases are absent")
@pytest.mark.parametrize(
    "name", ["hare_dict", "morris_lists", "neutreeko_tuple", "teeko_tuple", "gobblers_nested"]
)
def test_users_file_compiles_as_it_stands(name):
    report = preflight.check(catalogue.load(f"{CASES / name}.py").game, seconds=0.3, seed=0)
    assert (report.faults, report.not_compiled) == ([], None)
