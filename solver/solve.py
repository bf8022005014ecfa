"""A whole solve: check, compile, find the positions, solve the tiers, and write the file."""

import errno
import time
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from strongsolve.db import records, writer
from strongsolve.db.header import Header, digest_of
from strongsolve.games._fingerprint import RULE_FIELDS, code_fingerprint
from strongsolve.kit.errors import GameError, ResourceError
from strongsolve.kit.game import Value
from strongsolve.kit.text import position_text
from strongsolve.kit.version import VERSION
from strongsolve.solver import faults, machine_limits, pieces, preflight
from strongsolve.solver.backward import solve_tiers
from strongsolve.solver.compiler.program import CompileError
from strongsolve.solver.discovery import discover
from strongsolve.solver.kernels.machine import Array
from strongsolve.solver.plan import Tiers
from strongsolve.solver.pool import GameFailure, Pool
from strongsolve.solver.request import Request
from strongsolve.solver.session import Progress, Session
from strongsolve.solver.store import Store
from strongsolve.solver.survey import survey
from strongsolve.solver.workdir import WorkDir

_SURVEY_SHARE = 0.4  # of the work, for the progress bar
_DISK_FULL = (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)


def solve(request: Request, output: Path, work: WorkDir, progress: Progress) -> None:
    """Solve into `output`, going on from what `work` holds if it is of this very job."""
    began, job, budget = time.monotonic(), request.job, request.budget
    try:
        with Pool(budget.threads) as pool:
            progress("checking and compiling", None)
            program = preflight.prepare(job, pool)
            session = Session(job, program, pool, budget, work, request.checkpoint, progress)
            while not (solved := _attempt(session)):
                work.clear()
            progress("writing the file", 1)
            _join(session, output, *solved, began)
    except GameError:
        work.clear()
        raise
    except OSError as error:
        if error.errno not in _DISK_FULL:
            raise
        full = ResourceError(
            f"the disk is full ({error.strerror}). The work so far is kept in {work.folder}: "
            "make room, and run the same command again"
        )
        full.exit_status = 1
        raise full from None
    work.clear()


def _attempt(session: Session) -> tuple[Tiers, Array | None] | None:
    """Make every piece. None if the game must be solved again, uncompiled."""
    try:
        _adopt_pieces(session)
        return _make_pieces(session)
    except CompileError as error:
        if not session.program.compiled:
            raise
        cause = preflight.explain(error)
    except GameFailure as failure:
        # Without its frames, the failure no longer holds the table's memory.
        failure.__traceback__ = None
        verdict = faults.diagnose(session, failure)
        if isinstance(verdict, GameError):
            raise verdict from None
        cause = str(verdict)
    session.program = preflight.uncompiled(session.job, cause)
    return None


def _adopt_pieces(session: Session) -> None:
    """Keep the pieces that are there only if they were made under the same rules."""
    job = session.job
    rules = [getattr(job.game, name) for name in RULE_FIELDS]
    made_by = [VERSION, job.loaded.fingerprint or code_fingerprint(rules), session.program.compiled]
    identity = {"made_by": made_by, "start": repr(job.custom_start)}
    if session.work.notes("job") != identity:
        session.work.clear()
        session.work.save("job", identity, [], durable=True)


def _make_pieces(session: Session) -> tuple[Tiers, Array | None]:
    job, progress = session.job, session.progress
    hashes = discover(session) if job.discovered else None
    tiers = Tiers.of(job.game, None if hashes is None else len(hashes))
    store = Store(job.game, tiers, session.program, session.pool, session.budget, hashes)
    share = 0.0
    if not job.discovered and not job.every_legal_slot:
        share = _SURVEY_SHARE
        survey(session, store, lambda done: progress("finding positions", share * done))
    solve_tiers(session, store, lambda done: progress("solving", share + (1 - share) * done))
    return tiers, hashes


def _join(session: Session, output: Path, tiers: Tiers, hashes: Array | None, began: float) -> None:
    job, work = session.job, session.work
    kind = records.kind_of(job.game)
    digests, totals, unique = [], np.zeros(len(Value), np.int64), 0
    with writer.create(output, work.draft("database")) as file:
        file.add_layout(tiers.bounds, hashes)
        for segment in (part for tier in range(len(tiers.tiers)) for part in tiers.segments(tier)):
            with work.open(pieces.piece_name(segment)) as piece:
                file.add_segment(segment, piece.dtype("records"), piece.chunks("records"))
                digests.append(bytes.fromhex(piece.notes["digest"]))
                for counts in pieces.read_counts(piece):
                    file.add_counts(counts)
                    _, held, positions, canonical = counts.T
                    np.add.at(totals, records.decode_many(kind, held)[0], positions)
                    unique += int(canonical.sum())
        header = Header(
            game=job.loaded.spec,
            start="" if job.start is None else position_text(job.game, job.start),
            custom_start=job.custom_start is not None,
            rules_version=job.game.version,
            fingerprint=job.loaded.fingerprint,
            code_fingerprint=job.loaded.code_fingerprint,
            kind=kind,
            decimals=job.game.decimals,
            discovered=job.discovered,
            every_legal_slot=job.every_legal_slot,
            slots=tiers.slots,
            digest=digest_of(hashes, digests),
            positions=int(totals.sum()),
            unique_positions=unique,
            win=int(totals[Value.WIN]),
            lose=int(totals[Value.LOSE]),
            tie=int(totals[Value.TIE]),
            draw=int(totals[Value.DRAW]),
            program_version=VERSION,
            created=datetime.now(UTC).isoformat(timespec="seconds"),
            seconds=round(time.monotonic() - began, 3),
            peak_memory=machine_limits.peak_resident(),
            threads=session.budget.threads,
            hardware=machine_limits.hardware(),
        )
        file.add_header(header, job.loaded.sources)
