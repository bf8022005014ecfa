"""Where the work of a solve is done."""

from functools import partial
from pathlib import Path

from strongsolve.solver.checks import faults
from strongsolve.solver.checks.audit import audit
from strongsolve.solver.compiler.policy import Trial
from strongsolve.solver.graph.drafting import draft_by_graph
from strongsolve.solver.passes.backward import solve_tiers
from strongsolve.solver.passes.discovery import discover
from strongsolve.solver.passes.join import Cost, join
from strongsolve.solver.passes.reach import Reach
from strongsolve.solver.run import pieces
from strongsolve.solver.run.members import Members
from strongsolve.solver.run.session import REACH_SHARE, Session
from strongsolve.solver.run.workdir import WorkDir
from strongsolve.solver.table.choice import Tables
from strongsolve.solver.table.tiers import Tiers
from strongsolve.solver.verify import Prover, Verdict
from strongsolve.solver.workspace import Workspace


class Executor:
    """Does the work on this process's threads. A `Cluster` does it on Dask's workers."""

    is_local = True

    def draft(self, session: Session) -> Path:
        """Make every piece, and join them into a file in the work folder."""
        job, work, share = session.job, session.work, REACH_SHARE * session.job.marked
        with faults.explained(session), session.saving_before_a_signal():
            hashes = discover(session) if job.discovered else None
            tiers = Tiers.of(job.game, None if hashes is None else len(hashes))
            members, finished = Members(session), partial(pieces.read_records, work)
            if not pieces.are_all_finished(work, tiers):
                if job.marked:
                    Reach(session, members, session.reporter("finding positions", 0, share)).run()
                given = job.game, session.program, session.pool, session.budget, finished, hashes
                report = session.reporter("solving", share, 1)
                Tables(*given).use(lambda store: solve_tiers(session, store, audit, report))
            members.clear()
        session.report("writing the file", 1)
        cost = Cost(session.seconds(), session.budget.threads)
        return join(session, tiers, hashes, cost, {"digits": job.digits} if job.digits else None)

    def draft_by_graph(self, session: Session, trial: Trial | None = None) -> Path:
        return draft_by_graph(session, trial)

    def prove_all(self, space: Workspace, work: WorkDir) -> Verdict:
        return Prover(space).check_all()
