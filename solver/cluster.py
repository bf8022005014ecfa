"""A solve on a Dask cluster: its tasks and what each waits for. Records stay in the work folder."""

import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from distributed import as_completed

from strongsolve.kit.version import VERSION
from strongsolve.loading.catalogue import LoadedGame
from strongsolve.solver import worker
from strongsolve.solver.compiler.policy import Trial
from strongsolve.solver.executor import Executor
from strongsolve.solver.passes.join import Cost
from strongsolve.solver.run.dask_client import check_workers, connected, naming_failures
from strongsolve.solver.run.parcel import Parcel
from strongsolve.solver.run.session import REACH_SHARE, Session
from strongsolve.solver.table.tiers import Tiers
from strongsolve.solver.verify import Verdict
from strongsolve.solver.workspace import Workspace

PARTS_PER_WORKER = 5


@dataclass(frozen=True)
class Cluster(Executor):
    scheduler: Any
    memory: str | int | None  # as it was given, since each worker has its own default

    is_local = False

    def draft_by_graph(self, session: Session, trial: Trial | None = None) -> Path:
        return self.draft(session, by_graph=True)

    def draft(self, session: Session, by_graph: bool = False) -> Path:
        job, work = session.job, session.work
        with connected(self.scheduler) as client, naming_failures():
            while not (workers := client.nthreads()):
                session.progress("waiting for workers", None)
                time.sleep(0.2)
            # Pieces of the forward pass are named by their parts, so a resumed solve cuts alike.
            cut = work.notes("cut") or {"most_parts": PARTS_PER_WORKER * max(len(workers), 2)}
            work.folder = work.folder.absolute()
            brief = worker.Brief(
                run=uuid.uuid4().hex,
                version=VERSION,
                parcel=Parcel.of(job.loaded),
                custom_start=job.custom_start,
                compiled=session.program.compiled,
                by_graph=by_graph,
                work=work,
                memory=self.memory,
                checkpoint=session.checkpoint_seconds,
                most_parts=cut["most_parts"],
            )
            check_workers(client, work)
            try:
                return _run(client, session, brief, list(workers))
            finally:
                with suppress(OSError):
                    client.run(worker.forget, brief.run, on_error="ignore")

    def prove_all(self, space: Workspace) -> Verdict:
        return self.verify(space.job.loaded, space.reader.path)

    def verify(self, loaded: LoadedGame, path: Path) -> Verdict:
        """Have one worker verify a file."""
        with connected(self.scheduler) as client, naming_failures():
            arguments = Parcel.of(loaded), path.absolute(), self.memory
            verdict: Verdict = client.submit(worker.verify_file, *arguments, pure=False).result()
            return verdict


def _run(client: Any, session: Session, brief: worker.Brief, workers: list[str]) -> Path:
    # As a task's result, the brief travels once to each worker, and is made again if it is lost.
    shared = client.submit(_unchanged, brief, pure=False)

    def submit(task: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        return client.submit(task, shared, *arguments, pure=False, **options)

    client.gather(
        [submit(worker.check_fit, workers=[name], allow_other_workers=True) for name in workers]
    )
    session.work.save("cut", {"most_parts": brief.most_parts}, [])
    if session.job.discovered or brief.by_graph:
        session.report("solving on one worker", None)
        return Path(submit(worker.solve_whole).result())
    shares = _submit_tiers(client, session, brief.most_parts, submit)
    done = 0.0
    for future in as_completed(shares, loop=client.loop):
        future.result()
        done += shares[future]
        session.report("solving", done)
    session.report("writing the file", 1)
    cost = Cost(session.seconds(), sum(client.nthreads().values()))
    return Path(submit(worker.join_pieces, cost).result())


def _submit_tiers(
    client: Any, session: Session, most_parts: int, submit: Callable[..., Any]
) -> dict[Any, float]:
    """Each task's future, and its share of the work."""
    tiers, shares = Tiers.of(session.job.game), {}
    reach_share = REACH_SHARE if session.job.marked else 0

    def stage(task: Callable[..., None], tier: int, after: list[Any], share: float) -> Any:
        futures = {
            submit(task, part, *after): share * part.size / tiers.slots
            for part in worker.parts_of(tiers, tier, most_parts)
        }
        shares.update(futures)
        return client.submit(worker.passed, *futures, pure=False)

    before: dict[int, list[Any]] = {tier: [] for tier in tiers.order}
    for tier in reversed(tiers.order if reach_share else []):
        before[tier] = [stage(worker.reach_part, tier, before[tier], reach_share)]
        for child in tiers.children(tier):
            before[child] += before[tier]
    solved: dict[int, Any] = {}
    for tier in tiers.order:
        after = before[tier] + [solved[child] for child in tiers.children(tier)]
        solved[tier] = stage(worker.solve_part, tier, after, 1 - reach_share)
    return shares


def _unchanged(brief: worker.Brief) -> worker.Brief:
    return brief
