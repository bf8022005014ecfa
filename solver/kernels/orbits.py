"""A position's orbit: its own hash and those of its symmetric images."""

from strongsolve.kit.game import Position
from strongsolve.solver.kernels import rules
from strongsolve.solver.kernels.machine import Array, as_int
from strongsolve.solver.kernels.positions import PARENTS, hash_of
from strongsolve.solver.kernels.signals import ScratchFull
from strongsolve.solver.kernels.table import Table

ORBIT = PARENTS  # no kernel lists both, so they share a row of the scratch


def list_orbit(table: Table, scratch: Array, position: Position, number: int) -> int:
    """Fill ORBIT with the different hashes in rising order, and say how many there are."""
    scratch[ORBIT, 0] = number
    size = 1
    for image in rules.symmetries(position):
        if size == scratch.shape[1]:
            raise ScratchFull
        other, place, seen = hash_of(table, image), 0, 0
        for n in range(size):
            place += 1 if as_int(scratch[ORBIT, n]) < other else 0
            seen += 1 if as_int(scratch[ORBIT, n]) == other else 0
        if not seen:
            for n in range(size - place):
                scratch[ORBIT, size - n] = scratch[ORBIT, size - n - 1]
            scratch[ORBIT, place] = other
            size += 1
    return size
