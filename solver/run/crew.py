"""Hands a job's tasks to a cluster's workers, as these come, go and fall idle.

A task uses all of a worker, but Dask would count it as one thread, and queue dozens where one fits.
So each worker has a resource that a task takes whole, and is given a task only when it is free.
"""

import threading
import time
import uuid
import warnings
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from strongsolve.kit.errors import CutShortError, ResourceError, StrongsolveError
from strongsolve.solver.run import dask_client

WHOLE_WORKER = "strongsolve"  # the resource
PAUSED_SECONDS = 60.0  # for so long all workers may be paused, in case they recover
_LOOK_SECONDS, _FETCH_SECONDS = 0.25, 5
_BUSY_LOOK_SECONDS = 1.0  # each look costs the scheduler some work
_MOST_DEATHS = 3


class Unfit(ResourceError):
    """A message, and a worker's limit of memory that is too low for the job. Others may do."""


@dataclass
class Task:
    call: Callable[..., Any]
    arguments: tuple[Any, ...]
    finished: Callable[[Any], None]
    deaths: int = 0


class Tasks(Protocol):
    @property
    def is_done(self) -> bool: ...

    def take(self, worker: str, threads: int, workers: int) -> Task | None:
        """A task for a free worker, which is one of so many, if there is one now."""


class _Seen(NamedTuple):
    threads: int = 1
    memory: int = 0  # its limit, if it has one
    is_paused: bool = False  # or on its way in or out
    is_taken: bool = False  # by another job


@dataclass
class Crew:
    """Each task is called with the `brief` first. Its workers must all see the file `token`."""

    client: Any
    brief: Any
    token: Path
    free_memory: Callable[[], None]  # on a worker
    waiting: Callable[[], None]  # is called while there is no worker to be had
    is_strict: bool  # whether a worker that is there at first and cannot be used is an error
    _name: str = field(default_factory=lambda: uuid.uuid4().hex[:16])
    _workers: dict[str, _Seen] = field(default_factory=dict)
    _unfit: dict[str, StrongsolveError] = field(default_factory=dict)
    _unsaid: set[StrongsolveError] = field(default_factory=set)
    _running: dict[Any, tuple[Task, list[str]]] = field(default_factory=dict)
    _again: deque[Task] = field(default_factory=deque)
    _news: threading.Event = field(default_factory=threading.Event)
    _looked_at: float = 0.0
    _paused_since: float = 0.0

    @property
    def threads(self) -> int:
        return sum(seen.threads for seen in self._workers.values())

    def count(self) -> int:
        """How many workers there are now."""
        self._look_round()
        return len(self._workers)

    def run(self, tasks: Tasks, tick: Callable[[], None]) -> None:
        try:
            while not tasks.is_done:
                self._look_round()
                busy = {worker for _, workers in self._running.values() for worker in workers}
                for worker in [worker for worker in self._usable() if worker not in busy]:
                    given = worker, self._workers[worker].threads, len(self._workers)
                    if task := self._again.popleft() if self._again else tasks.take(*given):
                        self._submit(task, [worker])
                self._wait(tick)
        finally:
            self._cancel()

    def call(self, call: Callable[..., Any], *arguments: Any) -> Any:
        """One task, on the worker that Dask finds the least busy."""
        results: list[Any] = []
        self._again.append(Task(call, arguments, results.append))
        try:
            while not results:
                self._look_round()
                if self._again and (usable := self._usable()):
                    self._submit(self._again.popleft(), usable)
                self._wait(lambda: None)
        finally:
            self._cancel()
        return results[0]

    def dismiss(self) -> None:
        """Have the workers stop, and free the job's memory."""
        if self._workers and self.client.status == "running":
            with suppress(OSError, KeyError):
                self.client.run(self.free_memory, workers=[*self._workers], on_error="ignore")

    def _usable(self) -> list[str]:
        return [name for name, seen in self._workers.items() if not seen.is_paused | seen.is_taken]

    def _submit(self, task: Task, workers: list[str]) -> None:
        key = f"{WHOLE_WORKER}.{task.call.__name__}-{self._name}{uuid.uuid4().hex[:16]}"
        where = {"workers": workers, "resources": {WHOLE_WORKER: 1}}
        future = self.client.submit(task.call, self.brief, *task.arguments, key=key, **where)
        future.add_done_callback(lambda _: self._news.set())
        self._running[future] = task, workers

    def _wait(self, tick: Callable[[], None]) -> None:
        (tick if self._running else self.waiting)()
        self._news.wait(_LOOK_SECONDS)
        self._news.clear()
        for future in [future for future in self._running if future.done()]:
            task, _ = self._running[future]
            try:
                result = future.result(timeout=_FETCH_SECONDS)
            except TimeoutError:  # its worker has just died, as the next look will show
                continue
            except Unfit as error:
                self._leave_out_the_small(ResourceError(error.args[0]), error.args[1])
                self._again.append(task)
            else:
                while self._unsaid:  # until now, all might have turned out to be unfit
                    warnings.warn(f"a worker is left out, since {self._unsaid.pop()}", stacklevel=1)
                task.finished(result)
            del self._running[future]

    def _cancel(self) -> None:
        """Dask drops a task when its future goes."""
        for future in self._running:
            future.release()
        self._running.clear()
        self._again.clear()

    def _look_round(self) -> None:
        is_settled = self._workers and len(self._usable()) == len(self._workers)
        if time.monotonic() - self._looked_at < (
            _BUSY_LOOK_SECONDS if is_settled else _LOOK_SECONDS
        ):
            return
        if self.client.status != "running":
            raise dask_client.lost()
        present = self._present()
        self._unfit = {name: error for name, error in self._unfit.items() if name in present}
        if new := [name for name in present if name not in {*self._workers, *self._unfit}]:
            self._admit(new, refuses=self.is_strict and not self._looked_at)
        self._workers = {name: present[name] for name in self._workers if name in present}
        if self._unfit and not self._workers:
            raise next(iter(self._unfit.values()))
        for future, (task, workers) in list(self._running.items()):
            if self._is_stranded(future, workers):
                del self._running[future]
                future.release()
                self._retry(task, has_died=not any(name in present for name in workers))
        self._mind_pauses()
        self._looked_at = time.monotonic()

    def _present(self) -> dict[str, _Seen]:
        taken = {
            name: any(WHOLE_WORKER in key and self._name not in key for key in map(str, keys))
            for name, keys in self.client.processing().items()
        }
        return {
            name: _Seen(
                threads=worker["nthreads"],
                memory=worker["memory_limit"] or 0,
                is_paused=worker["status"] != "running",
                is_taken=taken.get(name, False),
            )
            for name, worker in dask_client.workers_of(self.client).items()
        }

    def _is_stranded(self, future: Any, workers: list[str]) -> bool:
        """A paused worker finishes the task in hand, but starts no other."""
        present = [name for name in workers if name in self._workers]
        if not all(self._workers[name].is_paused for name in present):
            return False
        return not present or not (future.done() or self.client.call_stack([future]))

    def _retry(self, task: Task, has_died: bool) -> None:
        task.deaths += has_died
        if task.deaths == _MOST_DEATHS:
            raise CutShortError(dask_client.KILLS_WORKERS)
        self._again.append(task)

    def _admit(self, new: list[str], refuses: bool) -> None:
        """A fault at the start is an error. One that comes in the night must not end the work."""
        installed = dask_client.installations(self.client)["workers"]
        faults = {
            name: dask_client.mismatch(installed[name], f"the worker {name}")
            for name in new
            if name in installed
        }
        if sound := [name for name, fault in faults.items() if not fault]:
            seeing = self.client.run(_enlist, self.token, workers=sound, on_error="ignore")
            self._workers |= {name: _Seen() for name, sees in seeing.items() if sees}
            for name in (name for name, sees in seeing.items() if not sees):
                faults[name] = (
                    f"the worker {name} cannot see {self.token.parent}: that must be a folder "
                    "which is shared by all workers, under the same path"
                )
        for name, fault in faults.items():
            if fault and refuses:
                raise StrongsolveError(fault)
            if fault:
                self._leave_out(name, StrongsolveError(fault))

    def _leave_out_the_small(self, error: ResourceError, limit: int) -> None:
        for name, seen in list(self._workers.items()):
            if 0 < seen.memory <= limit:
                self._leave_out(name, error)
        if not self._workers:
            raise error

    def _leave_out(self, worker: str, error: StrongsolveError) -> None:
        self._unfit[worker] = error
        self._workers.pop(worker, None)
        self._unsaid.add(error)

    def _mind_pauses(self) -> None:
        """A worker that Dask has paused for its memory stays so until something frees that."""
        busy = {worker for _, workers in self._running.values() for worker in workers}
        idle = [name for name, seen in self._workers.items() if seen.is_paused and name not in busy]
        if idle:
            self.client.run(self.free_memory, workers=idle, on_error="ignore")
        if not idle or len(idle) < len(self._workers):
            self._paused_since = 0.0
        elif not self._paused_since:
            self._paused_since = time.monotonic()
        elif time.monotonic() - self._paused_since > PAUSED_SECONDS:
            raise CutShortError(
                "Dask has paused every worker for want of memory. The work so far is kept: raise "
                "their --memory-limit, and run the same command again"
            )


async def _enlist(token: Path, dask_worker: Any) -> bool:
    """Runs on a worker, and says whether it sees the token."""
    if WHOLE_WORKER not in dask_worker.state.total_resources:
        await dask_worker.set_resources(**{WHOLE_WORKER: 1})
    return token.exists()
