"""Proves a finished draft before it becomes a database, and notes in it how much was proved."""

import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import NoReturn

from strongsolve.db import writer
from strongsolve.db.reader import Reader
from strongsolve.games._behaviour import canonical_hash
from strongsolve.kit.errors import GameError
from strongsolve.kit.text import parse_position
from strongsolve.solver import faults, pieces
from strongsolve.solver.pool import GameFailure
from strongsolve.solver.session import Session
from strongsolve.solver.spot_check import SHARE, SpotCheck, Unproved
from strongsolve.solver.verify import Prover, Verdict

QUICK_SECONDS = 2.0  # a proof that takes less is always made in full

_LEAST_PLAIN_SECONDS = 0.05
_SECONDS_TO_READ_A_SLOT = 2e-9
# A full proof also reads the records back, and finds the reachable positions again.
_READING_COST, _REACHING_COST = 1.6, 0.9


def prove_draft(
    session: Session, draft: Path, in_full: bool, elsewhere: Callable[[Path], Verdict] | None
) -> None:
    """`elsewhere` makes a full proof on another machine."""
    began = time.monotonic()
    with closing(Reader(draft)) as reader, faults.explained(session):
        header, spots = reader.header, _spot_checks(session, reader)
        prover = Prover(reader, session.job, session.pool, session.budget, session.progress)
        if in_full or _seconds_for_all(session, reader, spots) < QUICK_SECONDS:
            verdict = elsewhere(draft) if elsewhere else prover.check_all(lambda: session.program)
            header = replace(header, proof="full", proved=verdict.checked)
        else:
            session.progress("proving a sample in plain Python", None)
            verdict = prover.check_some(max(SHARE / 5 * session.seconds(), _LEAST_PLAIN_SECONDS))
            header = replace(header, proof="sample", proved=sum(spot.records for spot in spots))
        if not verdict:
            _fail(session, verdict)
    seconds = round(header.seconds + time.monotonic() - began, 3)
    writer.rewrite_header(draft, replace(header, proved_plain=verdict.plain, seconds=seconds))


def _spot_checks(session: Session, reader: Reader) -> list[SpotCheck]:
    spots = []
    for segment in reader.segments():
        with session.work.open(pieces.name_of("records", segment)) as piece:
            spots.append(SpotCheck(*piece.notes["spot check"]))
    return spots


def _seconds_for_all(session: Session, reader: Reader, spots: list[SpotCheck]) -> float:
    cost = _READING_COST + _REACHING_COST * (not session.job.every_legal_slot)
    checking = sum(spot.seconds_for_all for spot in spots)
    return cost * checking + _SECONDS_TO_READ_A_SLOT * reader.header.slots


def _fail(session: Session, verdict: Verdict) -> NoReturn:
    if verdict.wrong:
        game = session.job.game
        position = parse_position(game, verdict.wrong[0].position)
        raise GameFailure(canonical_hash(game, position)) from Unproved()
    raise GameError(f"the result failed its proof, so no file was written: {verdict.damage[0]}")
