"""A whole solve: check, compile, find the positions, solve the tiers, and write the file."""

import errno
from pathlib import Path

from strongsolve.db import writer
from strongsolve.games._fingerprint import RULE_FIELDS, code_fingerprint
from strongsolve.kit.errors import CutShortError, GameError
from strongsolve.kit.version import VERSION
from strongsolve.solver import faults, preflight
from strongsolve.solver.backward import solve_tiers
from strongsolve.solver.discovery import discover
from strongsolve.solver.joining import Cost, join
from strongsolve.solver.plan import Tiers
from strongsolve.solver.pool import Pool
from strongsolve.solver.request import Request
from strongsolve.solver.session import SURVEY_SHARE, Progress, Session
from strongsolve.solver.store import Store
from strongsolve.solver.survey import Survey
from strongsolve.solver.workdir import WorkDir

_DISK_FULL = (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)


def solve(request: Request, output: Path, work: WorkDir, progress: Progress) -> None:
    """Solve into `output`, going on from what `work` holds if it is of this very job."""
    job, budget = request.job, request.budget
    try:
        with Pool(budget.threads) as pool:
            progress("checking and compiling", None)
            session = Session(
                job, preflight.prepare(job, pool), pool, budget, work, request.checkpoint, progress
            )
            try:
                draft = _make_draft(session, request)
            except faults.Miscompiled as error:
                session.program, draft = preflight.uncompiled(job, str(error)), None
            writer.publish(draft or _make_draft(session, request), output)
    except GameError:
        work.clear()
        raise
    except OSError as error:
        if error.errno not in _DISK_FULL:
            raise
        raise CutShortError(
            f"the disk is full ({error.strerror}). The work so far is kept in {work.folder}: "
            "make room, and run the same command again"
        ) from None
    work.clear()


def solve_here(session: Session) -> Path:
    """Make every piece on this process's threads, and join them into a draft."""
    job = session.job
    with session.saving_before_a_signal(), faults.explained(session):
        hashes = discover(session) if job.discovered else None
        tiers = Tiers.of(job.game, None if hashes is None else len(hashes))
        store = Store(job.game, tiers, session.program, session.pool, session.budget, hashes)
        share = SURVEY_SHARE if job.surveyed else 0
        if job.surveyed:
            Survey(
                session, store, lambda done: session.report("finding positions", share * done)
            ).run()
        solve_tiers(
            session, store, lambda done: session.report("solving", share + (1 - share) * done)
        )
    session.report("writing the file", 1)
    return join(session, tiers, hashes, Cost(session.seconds(), session.budget.threads))


def _make_draft(session: Session, request: Request) -> Path:
    job = session.job
    rules = job.loaded.fingerprint or [getattr(job.game, name) for name in RULE_FIELDS]
    session.resume(
        code_fingerprint(VERSION, rules, job.custom_start, session.program.compiled)[:16]
    )
    if request.scheduler is None:
        return solve_here(session)
    from strongsolve.solver.cluster.client import solve_on_cluster

    return solve_on_cluster(session, request)
