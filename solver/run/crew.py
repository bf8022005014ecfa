"""Hands a job's tasks to a cluster's workers, as these fall idle, and again if they are lost.

A task uses all of a worker, but Dask would count it as one thread, and queue dozens where one fits.
So each worker has a resource that a task takes whole, and is given a task only when it is free.
"""

import math
import threading
import time
import uuid
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from strongsolve.kit.errors import CutShortError, ResourceError
from strongsolve.solver.run import dask_client
from strongsolve.solver.run.roster import WHOLE_WORKER, Roster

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


class Crew:
    """Each task is called with the `brief` first. `Roster` explains `token` and `is_strict`.

    `free_memory` runs on a worker. `waiting` is called here while there is no worker to be had.
    """

    def __init__(
        self,
        client: Any,
        brief: Any,
        token: Path,
        is_strict: bool,
        free_memory: Callable[[], None],
        waiting: Callable[[], None],
    ) -> None:
        self.brief, self._client, self._name = brief, client, uuid.uuid4().hex[:16]
        self._roster = Roster(client, self._name, token, is_strict)
        self._free_memory, self._waiting = free_memory, waiting
        self._running: dict[Any, tuple[Task, list[str]]] = {}
        self._again, self._news = deque[Task](), threading.Event()
        self._looked_at = -math.inf
        self._paused_since: float | None = None

    @property
    def threads(self) -> int:
        return sum(worker.threads for worker in self._roster.workers.values())

    def count(self) -> int:
        """How many workers there are now."""
        self._look_round()
        return len(self._roster.workers)

    def run(self, tasks: Tasks, tick: Callable[[], None]) -> None:
        try:
            while not tasks.is_done:
                self._look_round()
                workers, busy = self._roster.workers, self._busy()
                for worker in [name for name in self._roster.usable() if name not in busy]:
                    given = worker, workers[worker].threads, len(workers)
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
                if self._again and (usable := self._roster.usable()):
                    self._submit(self._again.popleft(), usable)
                self._wait(lambda: None)
        finally:
            self._cancel()
        return results[0]

    def dismiss(self) -> None:
        """Have the workers stop, and free the job's memory."""
        if self._client.status == "running":
            with suppress(OSError, KeyError):
                self._free([*self._roster.workers])

    def _free(self, workers: list[str]) -> None:
        if workers:
            self._client.run(self._free_memory, workers=workers, on_error="ignore")

    def _busy(self) -> set[str]:
        return {worker for _, workers in self._running.values() for worker in workers}

    def _submit(self, task: Task, workers: list[str]) -> None:
        key = f"{WHOLE_WORKER}.{task.call.__name__}-{self._name}{uuid.uuid4().hex[:16]}"
        where = {"workers": workers, "resources": {WHOLE_WORKER: 1}}
        future = self._client.submit(task.call, self.brief, *task.arguments, key=key, **where)
        future.add_done_callback(lambda _: self._news.set())
        self._running[future] = task, workers

    def _wait(self, tick: Callable[[], None]) -> None:
        (tick if self._running else self._waiting)()
        self._news.wait(_LOOK_SECONDS)
        self._news.clear()
        for future in [future for future in self._running if future.done()]:
            task, _ = self._running[future]
            try:
                result = future.result(timeout=_FETCH_SECONDS)
            except TimeoutError:  # its worker has just died, as the next look will show
                continue
            except Unfit as error:
                self._roster.leave_out_the_small(ResourceError(error.args[0]), error.args[1])
                self._again.append(task)
            else:
                self._roster.name_those_left_out()
                task.finished(result)
            del self._running[future]

    def _cancel(self) -> None:
        """Dask drops a task when its future goes."""
        for future in self._running:
            future.release()
        self._running.clear()
        self._again.clear()

    def _look_round(self) -> None:
        roster = self._roster
        is_settled = 0 < len(roster.usable()) == len(roster.workers)
        pause = _BUSY_LOOK_SECONDS if is_settled else _LOOK_SECONDS
        if time.monotonic() - self._looked_at < pause:
            return
        roster.refresh()
        for future, (task, workers) in list(self._running.items()):
            if self._is_stranded(future, workers):
                del self._running[future]
                future.release()
                task.deaths += {*roster.workers, *roster.left_out}.isdisjoint(workers)
                if task.deaths == _MOST_DEATHS:
                    raise CutShortError(dask_client.KILLS_WORKERS)
                self._again.append(task)
        self._mind_pauses()
        self._looked_at = time.monotonic()

    def _is_stranded(self, future: Any, names: list[str]) -> bool:
        """A paused worker finishes the task in hand, but starts no other."""
        present = [*filter(None, map(self._roster.workers.get, names))]
        if not all(worker.is_paused for worker in present):
            return False
        return not present or not (future.done() or self._client.call_stack([future]))

    def _mind_pauses(self) -> None:
        """A worker that Dask has paused for its memory stays so until something frees that."""
        workers, busy = self._roster.workers, self._busy()
        self._free(idle := [name for name in workers.keys() - busy if workers[name].is_paused])
        if not idle or len(idle) < len(workers):
            self._paused_since = None
        elif self._paused_since is None:
            self._paused_since = time.monotonic()
        elif time.monotonic() - self._paused_since > PAUSED_SECONDS:
            raise CutShortError(
                "Dask has paused every worker for want of memory. The work so far is kept: raise "
                "their --memory-limit, and run the same command again"
            )
