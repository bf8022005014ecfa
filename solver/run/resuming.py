"""Which of the pieces in a work folder a solve may go on from."""

from strongsolve.kit.version import VERSION
from strongsolve.loading.fingerprint import RULE_FIELDS, code_fingerprint
from strongsolve.solver.run.job import Job
from strongsolve.solver.run.session import Session
from strongsolve.solver.run.workdir import WorkDir

_FORCED, _UNCOMPILED = "forced", "uncompiled"  # pieces that say how the solve was begun
_PIECES = 2  # the version of what pieces hold


def why_uncompiled(job: Job, work: WorkDir) -> str:
    """A solve that has had to give up compiling goes on as it was, and so keeps its pieces."""
    notes = WorkDir(work.folder, _mark(job, compiled=False)).notes(_UNCOMPILED)
    return str(notes["cause"]) if notes else ""


def take_over(session: Session, force: bool) -> None:
    """With `force`, only the work of a forced solve is kept, so that the same command goes on."""
    work = session.work
    session.pool.finish_background()
    work.adopt(_mark(session.job, session.program.compiled))
    if force and not work.has(_FORCED):
        work.clear()
        work.save(_FORCED, {}, [])
    if cause := session.program.why_uncompiled:
        work.save(_UNCOMPILED, {"cause": cause}, [])
    session.resume_clock()


def has_progress(work: WorkDir) -> bool:
    return work.count() > work.has(_FORCED) + work.has(_UNCOMPILED)


def drop_progress(session: Session) -> None:
    session.pool.finish_background()
    session.work.keep_only([_FORCED, _UNCOMPILED])


def _mark(job: Job, compiled: bool) -> str:
    loaded = job.loaded
    rules = loaded.fingerprint or [loaded.spec, *(getattr(job.game, name) for name in RULE_FIELDS)]
    return code_fingerprint(VERSION, _PIECES, rules, job.custom_start, compiled).digest[:16]
