"""The client's side: checks the workers, and gives Dask the tasks with what each waits for."""

import time
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from distributed import Client, KilledWorker, as_completed

from strongsolve.kit.errors import CutShortError, StrongsolveError
from strongsolve.kit.version import VERSION
from strongsolve.solver.cluster import tasks
from strongsolve.solver.cluster.parcel import Parcel
from strongsolve.solver.joining import Cost
from strongsolve.solver.plan import Tiers
from strongsolve.solver.request import Request
from strongsolve.solver.session import SURVEY_SHARE, Session
from strongsolve.solver.verify import Verdict

CONNECT_SECONDS = 10
PARTS_PER_WORKER = 5


@contextmanager
def connected(scheduler: Any) -> Iterator[Any]:
    """A Dask client for an address or a scheduler file; or the user's own, left open."""
    if isinstance(scheduler, Client):
        yield scheduler
        return
    where = str(scheduler)
    if ":" not in where and not Path(where).is_file():
        raise StrongsolveError(f"there is no scheduler file {where}, and it is not HOST:PORT")
    named = {"scheduler_file" if Path(where).is_file() else "address": where}
    try:
        client = Client(**named, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise StrongsolveError(f"cannot reach the Dask scheduler {where}: {error}") from None
    try:
        yield client
    finally:
        client.close()


def solve_on_cluster(session: Session, request: Request) -> Path:
    """Have the workers make every piece and join them. Returns the draft."""
    job, work = session.job, session.work
    with connected(request.scheduler) as client, _naming_failures():
        while not (workers := client.nthreads()):
            session.progress("waiting for workers", None)
            time.sleep(0.2)
        # Pieces of the forward pass are named by their parts, so a resumed solve cuts alike.
        cut = work.notes("cut") or {"most_parts": PARTS_PER_WORKER * max(len(workers), 2)}
        work.folder = work.folder.absolute()
        brief = tasks.Brief(
            run=uuid.uuid4().hex,
            version=VERSION,
            parcel=Parcel.of(job.loaded),
            custom_start=job.custom_start,
            compiled=session.program.compiled,
            work=work,
            memory=request.memory,
            checkpoint=request.checkpoint,
            most_parts=cut["most_parts"],
        )
        _check_workers(client, brief)
        try:
            return _run(client, session, brief, list(workers))
        finally:
            with suppress(OSError):
                client.run(tasks.forget, brief.run, on_error="ignore")


def verify_on_cluster(request: Request, path: Path) -> Verdict:
    """Have one worker verify a job's file."""
    with connected(request.scheduler) as client, _naming_failures():
        arguments = Parcel.of(request.job.loaded), path.absolute(), request.memory
        verdict: Verdict = client.submit(tasks.verify_file, *arguments, pure=False).result()
        return verdict


def _run(client: Any, session: Session, brief: tasks.Brief, workers: list[str]) -> Path:
    # As a task's result, the brief travels once to each worker, and is made again if it is lost.
    shared = client.submit(_unchanged, brief, pure=False)

    def submit(task: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        return client.submit(task, shared, *arguments, pure=False, **options)

    client.gather(
        [submit(tasks.check_fit, workers=[name], allow_other_workers=True) for name in workers]
    )
    session.work.save("cut", {"most_parts": brief.most_parts}, [])
    if session.job.discovered:
        session.report("solving on one worker", None)
        return Path(submit(tasks.solve_whole).result())
    shares = _submit_tiers(client, session, brief.most_parts, submit)
    done = 0.0
    for future in as_completed(shares, loop=client.loop):
        future.result()
        done += shares[future]
        session.report("solving", done)
    session.report("writing the file", 1)
    cost = Cost(session.seconds(), sum(client.nthreads().values()))
    return Path(submit(tasks.join_pieces, cost).result())


def _submit_tiers(
    client: Any, session: Session, most_parts: int, submit: Callable[..., Any]
) -> dict[Any, float]:
    """Each task's future, and its share of the work."""
    tiers, shares = Tiers.of(session.job.game), {}
    survey_share = SURVEY_SHARE if session.job.surveyed else 0

    def stage(task: Callable[..., None], tier: int, after: list[Any], share: float) -> Any:
        futures = {
            submit(task, part, *after): share * (part.last - part.first) / tiers.slots
            for part in tiers.parts(tier, most_parts)
        }
        shares.update(futures)
        return client.submit(tasks.passed, *futures, pure=False)

    before: dict[int, list[Any]] = {tier: [] for tier in tiers.order}
    for tier in reversed(tiers.order if survey_share else []):
        before[tier] = [stage(tasks.survey_part, tier, before[tier], survey_share)]
        for child in tiers.children(tier):
            before[child] += before[tier]
    solved: dict[int, Any] = {}
    for tier in tiers.order:
        after = before[tier] + [solved[child] for child in tiers.children(tier)]
        solved[tier] = stage(tasks.solve_part, tier, after, 1 - survey_share)
        # Counting reads the tier in, which the worker then needs for the tiers above it.
        shares[submit(tasks.count_tier, tier, solved[tier], priority=1)] = 0
    return shares


def _check_workers(client: Any, brief: tasks.Brief) -> None:
    token = brief.work.draft()

    # A nested function is sent as code, so it runs even where strongsolve is not installed.
    def look(path: str) -> tuple[str, bool]:
        import importlib
        import pathlib

        try:
            version = importlib.import_module("strongsolve").__version__
        except (ImportError, AttributeError):
            version = "missing"
        return version, pathlib.Path(path).exists()

    token.touch()
    try:
        answers = client.run(look, str(token))
    finally:
        token.unlink(missing_ok=True)
    for worker, (version, sees_folder) in answers.items():
        if version != VERSION:
            raise StrongsolveError(
                f"strongsolve's version is {version} on the worker {worker}, and {VERSION} here: "
                "install the same one everywhere"
            )
        if not sees_folder:
            raise StrongsolveError(
                f"the worker {worker} cannot see {token.parent}: the output must be in a folder "
                "that is shared by all workers, under the same path"
            )


@contextmanager
def _naming_failures() -> Iterator[None]:
    try:
        yield
    except KilledWorker:
        raise CutShortError(
            "one task killed several workers, most likely for lack of memory. The work so far is "
            "kept: give the workers more, and run the same command again"
        ) from None
    except CancelledError:
        raise CutShortError(
            "the cluster was lost. The work so far is kept: run the same command again"
        ) from None


def _unchanged(brief: tasks.Brief) -> tasks.Brief:
    return brief
