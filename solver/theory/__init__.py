"""Game theory: the values of short games and their sums, and Grundy values."""

from strongsolve.solver.theory.analysis import analyse_sum as analyse_sum
from strongsolve.solver.theory.grundy import grundy_values as grundy_values
from strongsolve.solver.theory.limits import TheoryError as TheoryError
from strongsolve.solver.theory.values import ShortGame as ShortGame
