"""Connects to a Dask cluster, checks its workers, and names what goes wrong with it."""

from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from distributed import Client, KilledWorker

from strongsolve.kit.errors import CutShortError, StrongsolveError
from strongsolve.kit.version import VERSION
from strongsolve.solver.run.workdir import WorkDir

CONNECT_SECONDS = 10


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


def check_workers(client: Any, work: WorkDir) -> None:
    token = work.draft()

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
def naming_failures() -> Iterator[None]:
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
