"""Solves the graph below a position outright, if it is small.

No depth of search can prove a draw, since that is a claim about endless play. This can.
"""

import heapq
import time
from collections import defaultdict
from collections.abc import Callable

from strongsolve.db.records import ABSENT, DRAW, LOSE, PLY, TIE, WIN
from strongsolve.games._behaviour import canonical_hash, keeps_turn
from strongsolve.kit.errors import GameError
from strongsolve.kit.game import Game, Position
from strongsolve.kit.text import position_text
from strongsolve.solver.kernels.judge import after_move, merit

MOST_POSITIONS = 300_000

_Moves = dict[int, list[tuple[int, bool]]]  # each child's hash, and whether the turn is kept


def solve_below(
    game: Game, root: Position, known: Callable[[Position], int], deadline: float
) -> tuple[int, int] | None:
    """The root's record and the number of a best move. None if the graph is too large.

    `known` gives the record of a position at which to stop, and `ABSENT` for any other.
    """
    top = canonical_hash(game, root)
    moves: _Moves = {}
    ends: dict[int, int] = {}
    waiting, seen = [(top, root)], {top}
    while waiting:
        if len(seen) > MOST_POSITIONS or time.monotonic() > deadline:
            return None
        key, position = waiting.pop()
        if (record := known(position)) != ABSENT:
            ends[key] = record
            continue
        moves[key] = []
        for move in game.moves(position):
            child = game.do_move(position, move)
            number = canonical_hash(game, child)
            moves[key].append((number, keeps_turn(game, position, move)))
            if number not in seen:
                seen.add(number)
                waiting.append((number, child))
        if not moves[key]:
            shown = position_text(game, position)
            raise GameError(f"the position {shown} has no move, but `primitive` says UNDECIDED")
    records = _step_back(moves, ends)
    worths = [after_move(records.get(child, DRAW), again) for child, again in moves[top]]
    best = max(worths, key=merit)
    return best, worths.index(best)


def _step_back(moves: _Moves, ends: dict[int, int]) -> dict[int, int]:
    """Wins and losses, nearest first, and then ties. Draws are left out."""
    parents = defaultdict(list)
    for key, children in moves.items():
        for child, again in children:
            parents[child].append((key, again))
    escapes = {key: len(children) for key, children in moves.items()}
    records = dict(ends)
    for values in ((WIN, LOSE), (TIE,)):
        queue = sorted((r // PLY, key) for key, r in ends.items() if r & 3 in values)
        while queue:
            child = heapq.heappop(queue)[1]
            for parent, again in parents[child]:
                record = after_move(records[child], again)
                escapes[parent] -= record & 3 == LOSE
                if parent not in records and (record & 3 != LOSE or not escapes[parent]):
                    records[parent] = record
                    heapq.heappush(queue, (record // PLY, parent))
    return records
