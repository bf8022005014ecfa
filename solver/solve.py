"""A whole solve: check and compile, find the positions, solve the tiers, join, prove, publish."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from strongsolve.db import writer
from strongsolve.kit.errors import CutShortError, GameError
from strongsolve.solver.checks import faults, preflight
from strongsolve.solver.checks.audit import audit
from strongsolve.solver.passes.backward import solve_tiers
from strongsolve.solver.passes.discovery import discover
from strongsolve.solver.passes.join import Cost, join
from strongsolve.solver.passes.reach import Reach
from strongsolve.solver.run import pieces, resuming
from strongsolve.solver.run.job import Job
from strongsolve.solver.run.members import Members
from strongsolve.solver.run.pool import Pool
from strongsolve.solver.run.session import REACH_SHARE, Progress, Session
from strongsolve.solver.run.workdir import WorkDir
from strongsolve.solver.second_opinion import prove_draft
from strongsolve.solver.table.budget import Budget
from strongsolve.solver.table.choice import Tables
from strongsolve.solver.table.tiers import Tiers
from strongsolve.solver.verify import Prover, Verdict
from strongsolve.solver.workspace import Workspace

_DISK_FULL = (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)


class Executor:
    """Does the work on this process's threads. A `Cluster` does it on Dask's workers."""

    def draft(self, session: Session) -> Path:
        """Make every piece, and join them into a file in the work folder."""
        job, work, share = session.job, session.work, REACH_SHARE * session.job.marked
        with faults.explained(session), session.saving_before_a_signal():
            hashes = discover(session) if job.discovered else None
            tiers = Tiers.of(job.game, None if hashes is None else len(hashes))
            members, finished = Members(session), partial(pieces.read_records, work)
            if not all(pieces.are_finished(work, tiers, tiers.whole(n)) for n in tiers.order):
                if job.marked:
                    Reach(session, members, session.reporter("finding positions", 0, share)).run()
                given = job.game, session.program, session.pool, session.budget, finished, hashes
                report = session.reporter("solving", share, 1)
                Tables(*given).use(lambda store: solve_tiers(session, store, audit, report))
            members.clear()
        session.report("writing the file", 1)
        return join(session, tiers, hashes, Cost(session.seconds(), session.budget.threads))

    def prove_all(self, space: Workspace) -> Verdict:
        return Prover(space).check_all()


def solve(
    job: Job,
    budget: Budget,
    executor: Executor,
    work: WorkDir,
    output: Path,
    *,
    checkpoint: float,
    force: bool,
    in_full: bool,
    progress: Progress,
) -> None:
    """Solve into `output`, going on from what `work` holds if it is of this very job."""
    with _clearing_up(work), Pool(budget.threads) as pool:
        progress("checking and compiling", None)
        cause = resuming.why_uncompiled(job, work)
        program = preflight.uncompiled(job, cause) if cause else preflight.prepare(job, pool)
        session = Session(job, program, pool, budget, progress, work, checkpoint)
        try:
            draft = _take_over(session, executor, force, in_full)
        except faults.Miscompiled as error:
            session.program, draft = preflight.uncompiled(job, str(error)), None
        writer.publish(draft or _take_over(session, executor, force, in_full), output)


def _take_over(session: Session, executor: Executor, force: bool, in_full: bool) -> Path:
    """Pieces that may be of other rules are tried, but then all of the result must be proved."""
    resuming.take_over(session, force)
    if session.job.loaded.unseen and resuming.has_progress(session.work):
        with suppress(GameError, faults.Miscompiled):
            return _proved_draft(session, executor, in_full=True)
        resuming.drop_progress(session)
    return _proved_draft(session, executor, in_full)


def _proved_draft(session: Session, executor: Executor, in_full: bool) -> Path:
    draft = executor.draft(session)
    try:
        prove_draft(session, draft, in_full, executor.prove_all)
    except BaseException:
        draft.unlink(missing_ok=True)
        raise
    return draft


@contextmanager
def _clearing_up(work: WorkDir) -> Iterator[None]:
    """The pieces go, unless another run could use them."""
    try:
        yield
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
