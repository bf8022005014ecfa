"""Which of a cluster's workers a job can use, as they come and go."""

import os
import warnings
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from strongsolve.kit.errors import ResourceError, StrongsolveError
from strongsolve.solver.run import dask_client

WHOLE_WORKER = "strongsolve"  # a resource that each worker is given, and that starts a task's key


class Worker(NamedTuple):
    threads: int
    memory: int  # its limit, if it has one
    is_paused: bool  # or on its way in or out
    is_taken: bool  # by another job


class Roster:
    """Workers must see the file `token`. The keys of this job's tasks hold the word `job`.

    If it `is_strict`, a worker that is there at first and cannot be used is an error. One that
    comes in the night is left out, since it must not end the work.
    """

    def __init__(self, client: Any, job: str, token: Path, is_strict: bool) -> None:
        self._client, self._job, self._token, self._is_strict = client, job, token, is_strict
        self.workers: dict[str, Worker] = {}
        self.left_out: dict[str, StrongsolveError] = {}
        self._unsaid: set[StrongsolveError] = set()

    def usable(self) -> list[str]:
        return [name for name, one in self.workers.items() if not (one.is_paused or one.is_taken)]

    def refresh(self) -> None:
        if self._client.status != "running":
            raise dask_client.lost()
        present = self._present()
        self.left_out = {name: error for name, error in self.left_out.items() if name in present}
        new = [name for name in present if name not in self.workers and name not in self.left_out]
        faults = self._faults_of(new) if new else {}
        for name, fault in faults.items():
            if fault and self._is_strict:
                raise StrongsolveError(fault)
            if fault:
                self._leave_out(name, StrongsolveError(fault))
        admitted = self.workers.keys() | {name for name, fault in faults.items() if not fault}
        self.workers = {name: one for name, one in present.items() if name in admitted}
        self._is_strict = False
        self._require_one()

    def leave_out_the_small(self, error: ResourceError, limit: int) -> None:
        for name, worker in list(self.workers.items()):
            if 0 < worker.memory <= limit:
                self._leave_out(name, error)
        self._require_one()

    def name_those_left_out(self) -> None:
        """Once some work is done, since until then all might turn out to be unfit."""
        while self._unsaid:
            warnings.warn(f"a worker is left out, since {self._unsaid.pop()}", stacklevel=1)

    def _present(self) -> dict[str, Worker]:
        taken = {
            name: any(WHOLE_WORKER in key and self._job not in key for key in map(str, keys))
            for name, keys in self._client.processing().items()
        }
        return {
            name: Worker(
                threads=worker["nthreads"],
                memory=worker["memory_limit"] or 0,
                is_paused=worker["status"] != "running",
                is_taken=taken.get(name, False),
            )
            for name, worker in dask_client.workers_of(self._client).items()
        }

    def _faults_of(self, new: list[str]) -> dict[str, str]:
        """Those that do not answer are left for the next time."""
        installed = dask_client.installations(self._client)["workers"]
        faults = {
            name: dask_client.mismatch(installed[name], f"the worker {name}")
            for name in new
            if name in installed
        }
        sound = [name for name, fault in faults.items() if not fault]
        ask = partial(self._client.run, _enlist, self._token, on_error="return")
        seen = ask(workers=sound) if sound else {}
        for name in sound:
            if isinstance(sees := seen.get(name), OSError | None):
                del faults[name]
            elif isinstance(sees, Exception):
                faults[name] = f"strongsolve fails to start on the worker {name}: {sees}"
            elif not sees:
                faults[name] = (
                    f"the worker {name} cannot see {self._token.parent}: that must be a folder "
                    "which is shared by all workers, under the same path"
                )
        return faults

    def _leave_out(self, worker: str, error: StrongsolveError) -> None:
        self.left_out[worker] = error
        self.workers.pop(worker, None)
        self._unsaid.add(error)

    def _require_one(self) -> None:
        if self.left_out and not self.workers:
            raise [*self.left_out.values()][-1]


async def _enlist(token: Path, dask_worker: Any) -> bool:
    """Runs on a worker, and says whether it sees the token."""
    if WHOLE_WORKER not in dask_worker.state.total_resources:
        await dask_worker.set_resources(**{WHOLE_WORKER: 1})
    return os.access(token, os.R_OK)
