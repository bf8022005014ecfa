"""Finds faults that random play missed, and explains those that stopped a kernel."""

import random
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import numpy as np

from strongsolve.games._behaviour import canonical_hash
from strongsolve.kit import text
from strongsolve.kit.errors import GameError
from strongsolve.kit.game import Position, identity
from strongsolve.solver.compiler.program import CompileError
from strongsolve.solver.contract import CYCLE, Checker, Fault
from strongsolve.solver.kernels import examine, signals
from strongsolve.solver.pages import Pages
from strongsolve.solver.plan import Part
from strongsolve.solver.pool import GameFailure
from strongsolve.solver.preflight import DISAGREEMENT, explain, first_disagreement, inexact_text
from strongsolve.solver.session import Session
from strongsolve.solver.spot_check import Unproved
from strongsolve.solver.store import Store, bare_table

# A user's game is audited for this long, plus this share of the time that solving takes.
AUDIT_SECONDS, AUDIT_SHARE = 2.0, 0.1

_AUDIT_BLOCK = 1 << 12
_COMPARED = 200
_MOST_TRACED = 1 << 25
_LONGEST_REPLAY = 1_000_000


class Miscompiled(Exception):
    """A solve met a position that plain Python handles and compiled code does not."""


def audit(session: Session, store: Store, part: Part, seconds_solving: float) -> None:
    """Check a solved part in random order: all of it, or as much as its time allows."""
    game, pool, table = session.job.game, session.pool, store.table
    share = (part.last - part.first) / store.tiers.slots
    starts = range(part.first, part.last, _AUDIT_BLOCK)
    order = random.Random(0).sample(starts, min(len(starts), 1 << 16))
    blocks = [(start, min(start + _AUDIT_BLOCK, part.last)) for start in order]
    if session.program.compiled:
        _compare_members(
            session, store, [(starts[-1], part.last), *blocks], 1 + int(_COMPARED * share)
        )
    if game.hash is identity and not (game.symmetries or game.parents or game.legal):
        return
    kernel = session.program(examine.audit)
    pool.run(lambda _: pool.compute(kernel, table, 0, 0), [None])  # compiling is not auditing
    deadline = time.monotonic() + AUDIT_SECONDS * max(share, 0.02) + AUDIT_SHARE * seconds_solving

    def check(block: tuple[int, int]) -> None:
        for first in range(*block, 64):
            if time.monotonic() < deadline:
                pool.compute(kernel, table, first, min(first + 64, block[1]))

    pool.run(check, (block for block in blocks if time.monotonic() < deadline))


def _compare_members(
    session: Session, store: Store, blocks: list[tuple[int, int]], most: int
) -> None:
    """The greatest hashes, where overflow is likeliest, and some at random."""
    table, job = store.table, session.job
    found = [store.members.slots(*block)[::-1] for block in blocks[: most + 1]]
    slots = np.concatenate([some[:: 1 + len(some) * len(found) // most] for some in found])
    hashes = table.hashes[slots] if job.discovered else slots
    number = first_disagreement(job.game, session.program, job.discovered, session.pool, hashes)
    if number is not None:
        raise GameFailure(number)


@contextmanager
def explained(session: Session) -> Iterator[None]:
    """Turn a kernel's failure into a `GameError` that says what is wrong, or `Miscompiled`."""
    try:
        yield
    except CompileError as error:
        raise Miscompiled(explain(error)) from error
    except GameFailure as failure:
        raise _diagnose(session, failure) from None


def _diagnose(session: Session, failure: GameFailure) -> GameError | Miscompiled:
    """What is wrong with the game at the position where a kernel failed."""
    job, game = session.job, session.job.game
    checker = Checker(game, job.start)
    try:
        position, moves = _route(session, failure.number)
        suspects = [(position, moves), (game.unhash(failure.number), moves)]
    except Exception:
        return GameError(f"{job.loaded.spec} cannot unhash {failure.number}, which is below `size`")
    if isinstance(failure.__cause__, signals.Cycle):
        return _broken(session, Fault("cycle", CYCLE, checker.shown(position), moves))
    with suppress(Exception):
        for parent, _ in suspects[:]:
            for move in text.legal_moves(game, parent):
                route = None if moves is None else [*moves, text.move_text(game, parent, move)]
                suspects.append((game.do_move(parent, move), route))
    for suspect in suspects:
        if faults := checker.faults_at(*suspect):
            return _broken(session, faults[0])
    shown = checker.shown(position)
    if (back := game.hash(suspects[1][0])) != failure.number:
        cause = f"unhash({failure.number}) gives this position, whose hash is {back}"
        return _broken(session, Fault("hash round trip", cause, shown, moves))
    if isinstance(failure.__cause__, signals.Inexact):
        return Miscompiled(inexact_text(failure.__cause__, shown))
    if isinstance(failure.__cause__, Unproved) and not _is_miscompiled(session, suspects):
        return GameError(
            f"the result failed its proof, so no file was written: the record of {shown} does not "
            "follow from its moves. The game's functions must give the same each time, and "
            "`parents` and `symmetries` must be whole. If they are, please report this"
        )
    if session.program.compiled:
        return Miscompiled(str(Fault("compiled", DISAGREEMENT, shown, moves)))
    cause = "points must stay below 2**60, and the game's functions must give the same each time"
    return _broken(session, Fault("fault", cause, shown, moves))


def _is_miscompiled(session: Session, suspects: list[tuple[Position, list[str] | None]]) -> bool:
    if not session.program.compiled:
        return False
    job = session.job
    hashes = [int(job.game.hash(position)) for position, _ in suspects]
    try:
        found = first_disagreement(job.game, session.program, job.discovered, session.pool, hashes)
    except GameFailure:
        return True
    return found is not None


def _broken(session: Session, fault: Fault) -> GameError:
    return GameError(f"{session.job.loaded.spec} breaks the contract:\n{fault}")


def _route(session: Session, number: int) -> tuple[Position, list[str] | None]:
    """A position with a hash, or an image of it, and the fewest moves that reach it."""
    game, position = session.job.game, session.job.start
    with suppress(Exception):
        moves = []
        for step in _trace(session, canonical_hash(game, game.unhash(number)))[1:]:
            children = ((move, game.do_move(position, move)) for move in game.moves(position))
            move, child = next(pair for pair in children if canonical_hash(game, pair[1]) == step)
            moves.append(text.move_text(game, position, move))
            position = child
        return position, moves
    return game.unhash(number), None


def _trace(session: Session, goal: int) -> list[int]:
    job, pool = session.job, session.pool
    length = 1 << min(_MOST_TRACED, max(session.budget.room // 32, 2)).bit_length() - 1
    queue, origins = Pages(length, np.int64, False).array, Pages(length, np.int32, False).array
    arguments = canonical_hash(job.game, job.start), goal, queue, origins
    seen, table = Pages(2 * length, np.int32, False).array, bare_table(job.game, pool.stop)
    kernel = session.program(examine.trace)
    place = pool.run(lambda _: pool.call(kernel, table, *arguments, seen), [None])[0]
    route: list[int] = []
    while place >= 0 and len(route) < _LONGEST_REPLAY:
        route.append(int(queue[place]))
        place = int(origins[place])
    if not route or place >= 0:
        raise LookupError("no route was found")
    return route[::-1]
