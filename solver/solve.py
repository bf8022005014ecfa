"""A whole solve: check, compile, find the positions, solve the tiers, write the file, prove it."""

import errno
from contextlib import suppress
from functools import partial
from pathlib import Path

from strongsolve.db import writer
from strongsolve.games._fingerprint import RULE_FIELDS, code_fingerprint
from strongsolve.kit.errors import CutShortError, GameError
from strongsolve.kit.version import VERSION
from strongsolve.solver import faults, preflight
from strongsolve.solver.backward import solve_tiers
from strongsolve.solver.compiler.program import Program
from strongsolve.solver.discovery import discover
from strongsolve.solver.joining import Cost, join
from strongsolve.solver.plan import Job, Tiers
from strongsolve.solver.pool import Pool
from strongsolve.solver.request import Request
from strongsolve.solver.second_opinion import prove_draft
from strongsolve.solver.session import SURVEY_SHARE, Progress, Session
from strongsolve.solver.store import Store
from strongsolve.solver.survey import Survey
from strongsolve.solver.workdir import WorkDir

_DISK_FULL = (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)
_FORCED, _UNCOMPILED = "forced", "uncompiled"  # pieces that say how the solve was begun


def solve(request: Request, output: Path, work: WorkDir, force: bool, progress: Progress) -> None:
    """Solve into `output`, going on from what `work` holds if it is of this very job.

    With `force`, only the work of a forced solve is kept, so that the same command goes on.
    """
    job, budget = request.job, request.budget
    try:
        with Pool(budget.threads) as pool:
            progress("checking and compiling", None)
            program = _program(job, pool, work)
            session = Session(job, program, pool, budget, work, request.checkpoint, progress)
            try:
                _take_over(session, force)
                draft = _proved_draft(session, request)
            except faults.Miscompiled as error:
                session.program, draft = preflight.uncompiled(job, str(error)), None
                _take_over(session, force)
            writer.publish(draft or _proved_draft(session, request), output)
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
    with faults.explained(session), session.saving_before_a_signal():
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


def _mark(job: Job, compiled: bool) -> str:
    loaded = job.loaded
    rules = loaded.fingerprint or [loaded.spec, *(getattr(job.game, name) for name in RULE_FIELDS)]
    return code_fingerprint(VERSION, rules, job.custom_start, compiled).digest[:16]


def _program(job: Job, pool: Pool, work: WorkDir) -> Program:
    """A solve that has had to give up compiling goes on as it was, and so keeps its pieces."""
    if notes := WorkDir(work.folder, _mark(job, compiled=False)).notes(_UNCOMPILED):
        return preflight.uncompiled(job, notes["cause"])
    return preflight.prepare(job, pool)


def _take_over(session: Session, force: bool) -> None:
    work = session.work
    session.pool.finish_background()
    work.adopt(_mark(session.job, session.program.compiled))
    if force and not work.has(_FORCED):
        work.clear()
        work.save(_FORCED, {}, [])
    if cause := session.program.why_uncompiled:
        work.save(_UNCOMPILED, {"cause": cause}, [])
    session.resume_clock()


def _proved_draft(session: Session, request: Request) -> Path:
    """Pieces that may be of other rules are tried, but then all of the result must be proved."""
    notes = [name for name in (_FORCED, _UNCOMPILED) if session.work.has(name)]
    if session.job.loaded.unseen and session.work.count() > len(notes):
        with suppress(GameError, faults.Miscompiled):
            return _draft(session, request, in_full=True)
        session.pool.finish_background()
        session.work.keep_only(notes)
    return _draft(session, request, request.verify)


def _draft(session: Session, request: Request, in_full: bool) -> Path:
    if request.scheduler is None:
        draft, elsewhere = solve_here(session), None
    else:
        from strongsolve.solver.cluster.client import solve_on_cluster, verify_on_cluster

        draft, elsewhere = solve_on_cluster(session, request), partial(verify_on_cluster, request)
    try:
        prove_draft(session, draft, in_full, elsewhere)
    except BaseException:
        draft.unlink(missing_ok=True)
        raise
    return draft
