"""Processes that run the rules on the other cores.

They are forked, so any game reaches them. Where that cannot be done, each builds the game anew.
"""

import gc
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection, wait
from typing import Any, Generic, TypeAlias, TypeVar

from strongsolve import system
from strongsolve.kit.errors import CutShortError

Task = TypeVar("Task")
Result = TypeVar("Result")
Recipe: TypeAlias = Callable[[], Callable[[Any], Any]]  # it can be pickled

_PATIENCE = 0.05
_BETWEEN_COLLECTIONS = 50_000  # new objects


class Workers(Generic[Task, Result]):
    """Results come in the order of their tasks. What `work` raises is raised in its turn."""

    def __init__(
        self, count: int, work: Callable[[Task], Result], recipe: Callable[[], Recipe | None]
    ) -> None:
        """`recipe` says how a new process makes `work`, if it can. Until one has, none has room."""
        self._helpers: list[system.Helper] = []
        self._ready: list[Connection] = []
        self._starting: list[Connection] = []
        self._busy: dict[Connection, list[Any]] = {}
        self._turns: deque[list[Any]] = deque()  # each holds its result, once that has come
        _flush()
        try:
            if system.CAN_FORK:
                self._start(count, partial(system.forked, partial(_serve, work)), self._ready)
            elif make := recipe():
                self._start(count, partial(system.spawned, partial(_make, make)), self._starting)
        except BaseException:
            self.close()
            raise

    @property
    def has_room(self) -> bool:
        return len(self._busy) < len(self._ready) and len(self._turns) < 3 * len(self._ready)

    @property
    def pending(self) -> int:
        return len(self._turns)

    def give(self, task: Task) -> None:
        line = next(line for line in self._ready if line not in self._busy)
        self._busy[line] = []
        self._turns.append(self._busy[line])
        with suppress(OSError):  # which `collect` reports
            line.send(task)

    def collect(self) -> None:
        """Wait a moment for workers to finish, which makes room for more tasks."""
        self._take_on_those_ready()
        is_waiting = bool(self._turns) and not self._turns[0]
        for line in _answering(list(self._busy), _PATIENCE if is_waiting else 0):
            try:
                self._busy.pop(line).append(line.recv())
            except (EOFError, OSError):
                raise CutShortError(
                    "a process that ran the game's rules has died, by a crash or for want of "
                    "memory. The same command goes on from here, and --threads 1 uses no other "
                    "process"
                ) from None

    def results(self) -> Iterator[Result]:
        """The next, if it has come."""
        if self._turns and self._turns[0]:
            (result,) = self._turns.popleft()
            if isinstance(result, Exception):
                raise result
            yield result

    def close(self) -> None:
        for helper in self._helpers:
            helper.end()
            helper.line.close()
        self._helpers, self._ready, self._starting = [], [], []

    def _start(self, count: int, start: Callable[[], system.Helper], lines: list[Any]) -> None:
        for _ in range(count):
            self._helpers.append(start())
            lines.append(self._helpers[-1].line)

    def _take_on_those_ready(self) -> None:
        for line in _answering(self._starting, 0):
            self._starting.remove(line)
            with suppress(EOFError, OSError):  # it could not make the game, so it is left out
                line.recv()
                self._ready.append(line)


def _answering(lines: list[Connection], seconds: float) -> list[Any]:
    return wait(lines, seconds) if lines else []


def _make(make: Recipe, line: Connection) -> None:
    system.print_anything()
    work = make()
    line.send("ready")
    _serve(work, line)


def _serve(work: Callable[[Any], Any], line: Connection) -> None:
    gc.freeze()  # or collecting would copy every page that is shared with the parent
    gc.set_threshold(_BETWEEN_COLLECTIONS)
    while True:
        task = line.recv()
        try:
            result = work(task)
        except Exception as error:
            result = error
        _flush()
        line.send(result)


def _flush() -> None:
    """The rules may print."""
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError, AttributeError):
            stream.flush()
