"""What every game in the catalogue must do."""

import pytest

from strongsolve.loading.catalogue import game_names, load
from strongsolve.positions.numbering import on_integers
from strongsolve.solver.checks import preflight
from strongsolve.solver.checks.checker import Checker
from strongsolve.solver.run.pool import Pool


@pytest.mark.parametrize("name", game_names())
def test_game_keeps_the_contract_compiled_and_plain(name):
    loaded = load(name)
    assert loaded.rules
    assert load(loaded.spec).spec == loaded.spec
    game = on_integers(loaded.game) if loaded.game.setup else loaded.game
    checker = Checker(game, game.start)
    assert checker.random_play(seconds=1, games=30) == []
    assert len(checker.visited) > 3
    with Pool(1) as pool:
        assert preflight.compare(checker, loaded.game.size is None, pool)[1] is None
