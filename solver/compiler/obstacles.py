"""What keeps a game from compiling, found from its source alone and without Numba."""

from strongsolve.kit.game import Game
from strongsolve.kit.view import View, may_compile
from strongsolve.positions.numbering import for_kernels
from strongsolve.positions.packing import digits_for
from strongsolve.solver.compiler import rules
from strongsolve.solver.compiler.direct.survey import Survey, in_order
from strongsolve.solver.compiler.errors import Obstacle


def obstacles_in(game: Game, doubtful_too: bool = False) -> list[Obstacle]:
    """By file and line. The doubtful ones, such as floats and NumPy, compile in some code.

    A game whose positions cannot be compiled at all has none.
    """
    numbered = game if isinstance(game, View) else for_kernels(game, digits_for(game))
    if not numbered or not may_compile(numbered):
        return []
    survey = Survey(rules.bind(numbered))
    found = (one for name in survey.functions for one in survey.usual(name).obstacles)
    return in_order(one for one in found if doubtful_too or not one.numba_may)
