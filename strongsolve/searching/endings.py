"""A database as the search uses it: its positions' hashes in order, and their records."""

import numpy as np

from strongsolve.db import identity
from strongsolve.db.identity import Match
from strongsolve.db.reader import Reader
from strongsolve.kit.errors import DatabaseError, quoted
from strongsolve.loading.catalogue import LoadedGame
from strongsolve.solver.compiler.machine import Array
from strongsolve.solver.request import proves
from strongsolve.solver.table.budget import Budget


def require_same_game(reader: Reader, loaded: LoadedGame) -> None:
    found = identity.match(reader, loaded)
    if found is Match.NO or (found is Match.UNSURE and not proves(reader, loaded)):
        stale = identity.is_namesake(reader.header, loaded)
        held = "a stale solution" if stale else quoted(reader.header.game)
        raise DatabaseError(
            f"{reader.path} holds {held}, not endings of {loaded.spec}: make those with "
            f"`strongsolve solve {loaded.spec} --start POSITION`"
        )


def read_endings(reader: Reader | None, budget: Budget) -> tuple[Array, Array]:
    """Both arrays are empty if there is no database."""
    count = reader.header.unique_positions if reader else 0
    budget.require(24 * count, f"holding {count:,} endings" if count else "searching")
    return reader.held() if reader else (np.zeros(0, np.int64), np.zeros(0, np.int64))
