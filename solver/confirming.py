"""Checks many positions against their own moves at once, so that a long list stays quick."""

import numpy as np

from strongsolve.db.records import ABSENT, margin_of, margin_record
from strongsolve.solver.compiler.program import Program, general
from strongsolve.solver.finding import Finder
from strongsolve.solver.kernels import rules
from strongsolve.solver.kernels.judge import after_move, merit, primitive_record
from strongsolve.solver.kernels.machine import Array, as_int
from strongsolve.solver.kernels.positions import (
    CHILDREN,
    GAINS,
    keeps_turn,
    least_hash,
    list_child_keys,
    visit_hash,
)
from strongsolve.solver.kernels.table import Table
from strongsolve.solver.pool import Pool

_CHILD, _AGAIN, _GAIN = range(3)  # the rows of `moves`
_MOST_MOVES = 1 << 20  # in hand at once


def confirmed(
    keys: Array, scoring: bool, table: Table, program: Program, finder: Finder, pool: Pool
) -> Array:
    """Whether each canonical hash is shown to have the record that its moves call for."""
    due, done = np.zeros_like(keys), 0
    moves, counts = np.zeros((3, _MOST_MOVES), np.int64), np.zeros_like(keys)
    kernel = program(_list_moves)
    while taken := pool.compute(kernel, table, keys[done:], due[done:], counts, moves):
        listed = moves[_CHILD, : counts[:taken].sum()]
        listed[:] = finder.records(listed, pool)
        general()(_judge_moves)(moves, counts[:taken], scoring, due[done:])
        done += taken
    return np.asarray(due == finder.records(keys, pool))


def _list_moves(
    table: Table, scratch: Array, keys: Array, due: Array, counts: Array, moves: Array
) -> int:
    """Returns how many positions' moves fit. One that is primitive gets its record in `due`."""
    given = 0
    for taken in range(len(keys)):
        position = visit_hash(table, scratch, as_int(keys[taken]))
        end = primitive_record(position)
        count = 0 if end else list_child_keys(table, scratch, position)
        if given + count > moves.shape[1]:
            return taken
        for n in range(count):
            key = as_int(scratch[CHILDREN, n])
            if rules.SYMMETRIC and not rules.DISCOVERED:
                key = least_hash(table, rules.unhash(key), key)
            moves[_CHILD, given + n], moves[_GAIN, given + n] = key, scratch[GAINS, n]
            moves[_AGAIN, given + n] = keeps_turn(scratch, n)
        due[taken], counts[taken] = end, count
        given += count
    return len(keys)


def _judge_moves(moves: Array, counts: Array, scoring: bool, due: Array) -> None:
    """Once the children's hashes have become records. With a child missing, nothing is due."""
    first = 0
    for row in range(len(counts)):
        most = 0
        for n in range(first, first + as_int(counts[row])):
            child, again = as_int(moves[_CHILD, n]), bool(moves[_AGAIN, n])
            if child == ABSENT:
                due[row] = ABSENT
                break
            margin = as_int(moves[_GAIN, n]) + margin_of(child) * (1 if again else -1)
            record = margin_record(margin) if scoring else after_move(child, again)
            worth = margin if scoring else merit(record)
            if n == first or worth > most:
                due[row], most = record, worth
        first += as_int(counts[row])
