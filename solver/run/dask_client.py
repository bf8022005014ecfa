"""Connects to a Dask cluster, says why a part of it cannot be used, and names what goes wrong."""

import inspect
import logging
import platform
import warnings
from collections.abc import Iterator, Mapping
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import distributed
from distributed import Client, KilledWorker
from distributed.comm import CommClosedError
from distributed.versions import VersionMismatchWarning

from strongsolve import system
from strongsolve.kit.errors import CutShortError, StrongsolveError
from strongsolve.kit.version import VERSION

CONNECT_SECONDS = 10
KILLS_WORKERS = (
    "one task killed several workers, most likely for lack of memory. The work so far is kept: "
    "give the workers more, and run the same command again"
)


@contextmanager
def connected(scheduler: Any) -> Iterator[Any]:
    """A Dask client for an address or a scheduler file; or the user's own, left open."""
    with ExitStack() as stack:
        is_theirs = isinstance(scheduler, Client)
        client = scheduler if is_theirs else stack.enter_context(_own_client(str(scheduler)))
        stack.enter_context(_naming_failures())
        installed = installations(client)["scheduler"]
        if fault := mismatch(installed, "the scheduler"):
            raise StrongsolveError(fault)
        if (dask := installed["packages"]["distributed"]) != distributed.__version__:
            message = f"Dask is {dask} on the scheduler, and {distributed.__version__} here"
            warnings.warn(message, stacklevel=1)
        yield client


@contextmanager
def _own_client(where: str) -> Iterator[Any]:
    if ":" not in system.without_drive(where) and not Path(where).is_file():
        raise StrongsolveError(f"there is no scheduler file {where}, and it is not HOST:PORT")
    named = {"scheduler_file" if Path(where).is_file() else "address": where}
    try:
        with warnings.catch_warnings(action="ignore", category=VersionMismatchWarning):
            client = Client(**named, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise StrongsolveError(f"cannot reach the Dask scheduler {where}: {error}") from None
    # A client that loses its scheduler logs tracebacks, where one line of ours will say it all.
    log = logging.getLogger("distributed.client")
    log.addFilter(silence := lambda record: False)
    try:
        yield client
    finally:
        client.close()
        log.removeFilter(silence)


def installations(client: Any) -> Mapping[str, Any]:
    """What the scheduler and each worker have. It sends no code, which may crash another Python."""
    found: Mapping[str, Any] = client.get_versions(packages=["strongsolve"])
    return found


def workers_of(client: Any) -> Mapping[str, Any]:
    """Newer versions of Dask describe only five, unless they are asked for all."""
    has_limit = "n_workers" in inspect.signature(client.scheduler_info).parameters
    # `scheduler_info` itself may give an answer that was fetched for another purpose.
    answer = client.sync(client.scheduler.identity, **{"n_workers": -1} if has_limit else {})
    return dict(answer["workers"])


def mismatch(installed: Mapping[str, Any], whose: str) -> str:
    """Why a scheduler or a worker cannot run this process's tasks."""
    python, ours = installed["host"]["python"].split("."), platform.python_version_tuple()
    if python[:2] != list(ours[:2]):
        return (
            f"Python is {'.'.join(python[:2])} on {whose}, and {'.'.join(ours[:2])} here: use the "
            "same one everywhere"
        )
    if (version := installed["packages"].get("strongsolve") or "missing") != VERSION:
        return (
            f"strongsolve is {version} on {whose}, and {VERSION} here: install the same one "
            "everywhere"
        )
    return ""


@contextmanager
def _naming_failures() -> Iterator[None]:
    try:
        yield
    except KilledWorker:
        raise CutShortError(KILLS_WORKERS) from None
    except (CancelledError, CommClosedError):
        raise lost() from None


def lost() -> CutShortError:
    return CutShortError(
        "the cluster was lost. The work so far is kept: run the same command again"
    )
