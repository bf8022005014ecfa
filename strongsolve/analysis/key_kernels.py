"""From rows of numbers to the canonical hashes under which a database has them."""

from strongsolve.solver.compiler import rules
from strongsolve.solver.compiler.machine import Array, as_int, from_row
from strongsolve.solver.table.access import Table
from strongsolve.solver.table.positions import hash_of, least_hash, visit_hash

# What the rows are: hashes, positions that a parser has accepted, or any numbers.
HASHES, VETTED, UNVETTED = range(3)
DOUBTFUL = -2


def find_keys(
    table: Table, scratch: Array, rows: Array, form: int, keys: Array, leads: Array
) -> None:
    """Fill in each row's key and lead. A row that may be no position is left as it is."""
    for n in range(len(rows)):
        number = as_int(rows[n, 0])
        if form == HASHES:
            if number < 0 or number > table.most_hash:
                continue
            position = visit_hash(table, scratch, number)
            if hash_of(table, position) != number:
                continue
        else:
            position = from_row(rules.SHAPE, rows, n)
            if not rules.legal(position):
                continue
            number = hash_of(table, position)
            if form == UNVETTED and not rules.HAS_LEGAL and rules.unhash(number) != position:
                continue
        leads[n] = rules.lead(position)
        keys[n] = least_hash(table, position, number)
