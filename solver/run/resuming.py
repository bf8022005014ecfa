"""Which of the pieces in a work folder a solve may go on from."""

from typing import Literal, TypeAlias

from strongsolve.kit.literals import literal
from strongsolve.kit.version import VERSION
from strongsolve.loading.fingerprint import RULE_FIELDS, code_fingerprint
from strongsolve.solver.run.job import Job
from strongsolve.solver.run.session import Session
from strongsolve.solver.run.workdir import WorkDir

# What a solve runs: the kernels, compiled or not, or the rules alone, for a listed graph.
Route: TypeAlias = Literal["compiled", "interpreted", "graph"]

_FORCED, _UNCOMPILED = "forced", "uncompiled"  # pieces that say how the solve was begun
_PIECES = 4  # the version of what pieces hold


def has_begun(job: Job, work: WorkDir, route: Route) -> bool:
    return any(work.folder.glob(f"{_mark(job, route)}-*.piece"))


def why_uncompiled(job: Job, work: WorkDir) -> str:
    """A solve that has had to give up compiling goes on as it was, and so keeps its pieces."""
    for route in ("graph", "interpreted"):
        if notes := WorkDir(work.folder, _mark(job, route)).notes(_UNCOMPILED):
            return str(notes["cause"])
    return ""


def take_over(session: Session, route: Route, force: bool) -> None:
    """With `force`, only the work of a forced solve is kept, so that the same command goes on."""
    work = session.work
    session.pool.finish_background()
    work.adopt(_mark(session.job, route))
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


def _mark(job: Job, route: Route) -> str:
    loaded = job.loaded
    fields = (getattr(loaded.game, name) for name in RULE_FIELDS)
    rules, start = loaded.fingerprint or [loaded.spec, *fields], literal(job.custom_start)
    return code_fingerprint(VERSION, _PIECES, rules, start, job.digits, route).digest[:16]
