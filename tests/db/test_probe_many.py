import naive
import numpy as np
import pytest

from strongsolve import PositionError, open_database, solve
from strongsolve.kit.text import position_text


@pytest.mark.parametrize("count", [50, None])
@pytest.mark.parametrize("spec", ["tictactoe", "kalah:pits=2,seeds=3", "hex:size=3"])
def test_texts_rows_and_hashes_agree_with_the_naive_solver(spec, count, solved, monkeypatch):
    """Few positions go through plain look-ups, and many through a kernel."""
    monkeypatch.setattr("strongsolve.solver.compiler.policy.KERNEL_SECONDS", 0.015)
    monkeypatch.setenv("STRONGSOLVE_COMPILE", "1" if spec == "tictactoe" else "interpret")
    with open_database(solved(spec, compiled=False)) as database:
        game = database.game
        expected = list(naive.solve(game).items())[:count]
        positions = [position for position, _ in expected]
        forms = [[position_text(game, position) for position in positions], np.array(positions)]
        for answers in map(database.probe_many, forms):
            assert answers.value.tolist() == [due[0] for _, due in expected]
            if game.scoring:
                assert answers.margin.tolist() == [due[2] for _, due in expected]
            else:
                assert answers.remoteness.tolist() == [due[1] for _, due in expected]
        if not game.scoring:
            hashes = database.probe_many(list(map(game.hash, positions)), hashes=True)
            assert hashes.value.tolist() == answers.value.tolist()


@pytest.mark.parametrize("count", [1, 3000])
@pytest.mark.parametrize(
    "bad", ["XXX/.../... O", "XXX/OOO/X.. O", (1, 1, 0), (0, 1 << 40, 1), 6045, 6046, -1]
)
def test_one_bad_position_among_many_is_an_error(bad, count, solved):
    good = {str: ".../.../... X", tuple: (0, 0, 0), int: 0}[type(bad)]
    with open_database(solved("tictactoe")) as database:
        if bad == 6045:
            bad = database.game.hash((0b111000, 0b111, 0))
        with pytest.raises(PositionError):
            database.probe_many([good] * count + [bad])


def test_temporary_database_goes_when_it_is_closed(plain):
    with solve("subtraction") as database:
        assert database.probe_many([]).value.size == 0
        assert database.probe_many(np.arange(5)).remoteness.tolist() == [0, 1, 1, 1, 2]
    assert not database.path.parent.exists()
