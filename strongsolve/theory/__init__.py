"""Game theory: the values of short games and their sums, and Grundy values."""

from strongsolve.theory.analysis import analyse_sum as analyse_sum
from strongsolve.theory.grundy import grundy_values as grundy_values
from strongsolve.theory.limits import TheoryError as TheoryError
from strongsolve.theory.values import ShortGame as ShortGame
