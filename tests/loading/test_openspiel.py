"""OpenSpiel's games agree with ours, or are refused."""

from collections import Counter

import naive
import pytest

import strongsolve
from strongsolve import Game, Value
from strongsolve.kit.errors import GameError, SpecError

pytest.importorskip("pyspiel")
pytestmark = pytest.mark.usefixtures("as_usual")


def outline(spec):
    with strongsolve.solve(spec) as database:
        answer = database.probe()
        return answer.value, answer.remoteness, database.stats("all").remoteness


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        ("tic_tac_toe", "tictactoe"),
        ("hex(board_size=2)", "hex:size=2"),
        pytest.param("hex(board_size=3)", "hex:size=3", marks=pytest.mark.heavy),
    ],
)
def test_the_same_game_has_the_same_values(theirs, ours):
    assert outline(f"openspiel:game={theirs}") == outline(ours)


@pytest.mark.parametrize("misere", [False, True])
def test_nim(misere):
    theirs = outline(f"openspiel:game=nim(pile_sizes=2;3;4,is_misere={misere})")
    assert theirs[:2] == outline(f"nim:heaps=2,3,4,misere={misere}")[:2]


def test_clobber():
    def moves(position):
        own, other = position
        return [(a, b) for a in own for b in other if abs(a[0] - b[0]) + abs(a[1] - b[1]) == 1]

    cells = {(row, column) for row in range(3) for column in range(3)}
    even = frozenset(cell for cell in cells if sum(cell) % 2 == 0)
    ours = Game(
        start=(even, frozenset(cells - even)),
        moves=moves,
        do_move=lambda at, move: (at[1] - {move[1]}, at[0] - {move[0]} | {move[1]}),
        primitive=lambda at: Value.UNDECIDED if moves(at) else Value.LOSE,
    )
    value, remoteness, counts = outline("openspiel:game=clobber(rows=3,columns=3)")
    due = naive.solve(ours)
    assert (value, remoteness) == due[ours.start][:2]
    found = {(name, plies): n for name in counts for plies, n in counts[name].items()}
    assert found == Counter((str(value), plies) for value, plies, _ in due.values())


def test_a_position_is_found_by_its_text(run):
    run("solve", spec := "openspiel:game=hex(board_size=2)")
    move = run("query", spec, "--json").json["moves"][-1]
    assert (
        run("query", spec, move["position"], "--json").json["remoteness"] == move["remoteness"] - 1
    )


@pytest.mark.parametrize(
    "name",
    [
        "dots_and_boxes(num_rows=2,num_cols=2)",
        "breakthrough(rows=4,columns=2)",
        "quoridor(board_size=3,wall_count=0)",
    ],
)
def test_a_text_that_leaves_out_state_is_refused(name):
    with pytest.raises(GameError, match="hidden state"):
        strongsolve.solve(f"openspiel:game={name}")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("pig", "chance"),
        ("phantom_ttt", "hidden information"),
        ("matrix_rps", "same time"),
        ("tictactoe", "Did you mean 'tic_tac_toe'"),
        ("hex(sizes=3)", "cannot load"),
    ],
)
def test_an_unfit_game_is_refused(name, cause):
    with pytest.raises(SpecError, match=cause):
        strongsolve.solve(f"openspiel:game={name}")
