"""What keeps a game from compiling, found from its source alone and without Numba."""

from strongsolve.kit.game import Game
from strongsolve.solver.compiler import rules
from strongsolve.solver.compiler.direct.survey import Survey, in_order
from strongsolve.solver.compiler.errors import Obstacle


def obstacles_in(game: Game, doubtful_too: bool = False) -> list[Obstacle]:
    """By file and line. The doubtful ones, such as floats and NumPy, compile in some code."""
    survey = Survey(rules.bind(game))
    found = (one for name in survey.functions for one in survey.usual(name).obstacles)
    return in_order(one for one in found if doubtful_too or not one.numba_may)
