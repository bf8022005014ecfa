"""A solve or a proof on a Dask cluster: its passes in order. Records stay in the shared folder."""

import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial, reduce
from pathlib import Path
from typing import Any

from strongsolve.db import layout
from strongsolve.db.reader import Reader
from strongsolve.kit.errors import GameError, StrongsolveError
from strongsolve.kit.game import HASH_LIMIT
from strongsolve.loading.catalogue import LoadedGame
from strongsolve.solver import worker
from strongsolve.solver.checks.preflight import Miscompiled
from strongsolve.solver.compiler import policy
from strongsolve.solver.compiler.policy import Trial
from strongsolve.solver.compiler.program import Program
from strongsolve.solver.executor import Executor
from strongsolve.solver.passes.join import Cost
from strongsolve.solver.passes.prove import Proof
from strongsolve.solver.run import pieces
from strongsolve.solver.run.crew import Crew
from strongsolve.solver.run.dask_client import connected
from strongsolve.solver.run.members import Members
from strongsolve.solver.run.parcel import Parcel
from strongsolve.solver.run.session import REACH_SHARE, Progress, Session
from strongsolve.solver.run.shared_walk import SharedWalk, Walked
from strongsolve.solver.run.stages import Stages
from strongsolve.solver.run.workdir import NoWorkDir, WorkDir, locked
from strongsolve.solver.sampling import images_pay
from strongsolve.solver.table.tiers import Part, Tiers
from strongsolve.solver.verify import Prover, SegmentFacts, Verdict
from strongsolve.solver.workspace import Workspace, working_on


@dataclass
class Cluster(Executor):
    scheduler: Any
    memory: str | int | None  # as it was given, since each worker has its own default
    has_begun: bool = False

    is_local = False

    def draft_by_graph(self, session: Session, trial: Trial | None = None) -> Path:
        return self.draft(session, by_graph=True)

    def draft(self, session: Session, by_graph: bool = False) -> Path:
        job, work = session.job, session.work
        work.folder = work.folder.absolute()
        brief = worker.Brief(
            parcel=Parcel.of(job.loaded),
            start=None if job.custom_start is None else job.start_text,
            compiled=session.program.compiled,
            by_graph=by_graph,
            work=work,
            memory=self.memory,
            checkpoint=session.checkpoint_seconds,
        )
        with work.token() as token, self._crew(brief, token, session.progress) as crew:
            if job.discovered or by_graph:
                session.report("solving on one worker", None)
                return Path(crew.call(worker.solve_whole))
            if not pieces.are_all_finished(work, tiers := Tiers.of(job.game)):
                _solve(crew, session, tiers)
            Members(session).clear()
            session.report("writing the file", 1)
            return Path(crew.call(worker.join_pieces, Cost(session.seconds(), crew.threads)))

    def prove_all(self, space: Workspace, work: WorkDir | None) -> Verdict:
        """`work` is a folder that the workers share, if there is one to be written to."""
        brief = worker.Brief(
            parcel=Parcel.of(space.job.loaded),
            work=WorkDir(work.folder.absolute(), uuid.uuid4().hex) if work else NoWorkDir(),
            memory=self.memory,
            file=(path := space.reader.path.absolute(), space.reader.header.digest),
        )
        with self._crew(brief, path, space.progress) as crew:
            if _can_be_spread(space):
                images = images_pay(space.job, crew.count())
                crew.brief = replace(brief, compiled=space.program.compiled, images=images)
                # Only a whole proof can go on in plain Python, or say where a game fails.
                with suppress(GameError, Miscompiled), brief.work.for_now():
                    prover = _SpreadProver(space, crew)
                    return prover.check_claims(prover.check_all())
            space.progress("verifying on one worker", None)
            verdict: Verdict = crew.call(worker.verify_file)
            return verdict

    def verify(self, reader: Reader, loaded: LoadedGame, progress: Progress | None) -> Verdict:
        with ExitStack() as stack:
            space, work = stack.enter_context(working_on(reader, loaded, 1, None, progress)), None
            with suppress(OSError, StrongsolveError):
                work = stack.enter_context(locked(reader.path.with_suffix(".verify")))
                work.clear()
            space.work = HASH_LIMIT  # a file that is worth a cluster is worth compiling
            return self.prove_all(space, work)

    @contextmanager
    def _crew(self, brief: worker.Brief, token: Path, progress: Progress) -> Iterator[Crew]:
        with connected(self.scheduler) as client:
            waiting = partial(progress, "waiting for workers", None)
            forget, is_strict = partial(worker.forget, brief.run), not self.has_begun
            crew, self.has_begun = Crew(client, brief, token, is_strict, forget, waiting), True
            try:
                yield crew
            finally:
                crew.dismiss()


def _run(crew: Crew, stages: Stages, report: Callable[[float], None]) -> None:
    crew.run(stages, lambda: report(stages.share_done))


def _solve(crew: Crew, session: Session, tiers: Tiers) -> None:
    job, share, walked = session.job, REACH_SHARE * session.job.marked, Walked()
    if job.marked:
        walked = _reach(crew, session, session.reporter("finding positions", 0, share))
    crew.brief = replace(crew.brief, images=images_pay(job, crew.count()))
    stages = Stages(
        *(tiers, tiers.order, tiers.children, worker.solve_part),
        given=lambda part: (walked[part.tier] if job.marked else None,),
    )
    _run(crew, stages, session.reporter("solving", share, 1))


def _reach(crew: Crew, session: Session, report: Callable[[float], None]) -> Walked:
    walk = SharedWalk(session)
    _run(crew, walk.stages(worker.reach_part), report)
    return walk.parts


def _can_be_spread(space: Workspace) -> bool:
    """Rules that do not compile are proved on their listed graph, and a small file at once."""
    if space.job.discovered or space.tiers.slots <= layout.SEGMENT_SLOTS:
        return False
    return policy.mode() == "interpret" or space.program.compiled


def _total(proofs: list[Proof]) -> Proof:
    return reduce(Proof.plus, proofs)


class _SpreadProver(Prover):
    """The passes over the whole file run on the workers. The rest is quick, and is done here."""

    def __init__(self, space: Workspace, crew: Crew) -> None:
        super().__init__(space)
        self._crew, self._tiers = crew, space.tiers

    def _is_quick_in_plain_python(self, seconds: float) -> bool:
        return False

    def _segment_facts(self) -> list[SegmentFacts]:
        found = self._on_every_part("checking checksums", worker.read_part)
        return [facts for part in found for facts in part]

    def _prove_records(self, program: Program) -> Proof:
        return _total(self._on_every_part("verifying", worker.prove_part))

    def _find_unreached(self, program: Program, stage: str) -> Proof:
        work = self._crew.brief.work
        if isinstance(work, NoWorkDir):
            self._progress(stage, None)
            found: Proof = self._crew.call(worker.find_unreached_alone)
            return found
        session = replace(self._space.session(program, stage), work=work)
        walked = _reach(self._crew, session, partial(self._progress, stage))
        strays = self._on_every_part(stage, worker.compare_part, lambda part: (walked[part.tier],))
        return _total(strays)

    def _audit_claims(self, stage: str) -> None:
        self._on_every_part(stage, worker.audit_part)

    def _on_every_part(
        self,
        stage: str,
        call: Callable[..., Any],
        given: Callable[[Part], tuple[Any, ...]] = lambda part: (),
    ) -> list[Any]:
        """The results, in the order of the slots."""
        results: dict[Part, Any] = {}
        stages = Stages(
            self._tiers, self._tiers.order, lambda _: (), call, given, results.__setitem__
        )
        _run(self._crew, stages, partial(self._progress, stage))
        return [results[part] for part in sorted(results)]
