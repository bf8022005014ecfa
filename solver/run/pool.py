"""Runs kernels over blocks on threads, while the main thread stays free to answer Ctrl-C.

A kernel that is short of something stops, and is never run again from here. Its whole pass starts
again, by `restarting`.
"""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import Any, Self, TypeAlias, TypeVar

import numpy as np

from strongsolve.kit.errors import StrongsolveError
from strongsolve.solver.compiler import stops
from strongsolve.solver.compiler.errors import CompileError
from strongsolve.solver.compiler.machine import Array
from strongsolve.solver.table.positions import AT, NOTES, ROWS, WANTED

Item = TypeVar("Item")
Result = TypeVar("Result")
Supply: TypeAlias = Callable[[stops.Short], None]

MOST_MOVES = 1 << 24
_FIRST_SCRATCH, _SCRATCH_GROWTH = 256, 4
_SMALLEST_BLOCK, _LARGEST_BLOCK = 1 << 12, 1 << 21
_BLOCKS_PER_THREAD = 8
_TICK_SECONDS = 0.05
_PASSED_ON = (stops.TooNarrow, stops.TooDeep, stops.Stopped, CompileError, StrongsolveError)


class GameFailure(Exception):
    """A kernel failed at the position with hash `number`. What it raised is the cause."""

    def __init__(self, number: int) -> None:
        super().__init__(number)
        self.number = number


class Pool:
    """`tick` is called on the main thread now and then, also while blocks are running."""

    def __init__(self, threads: int) -> None:
        self.threads = threads
        self.stop = np.zeros(1, np.uint8)
        self.tick: Callable[[], None] = lambda: None
        self._executor = ThreadPoolExecutor(threads, thread_name_prefix="strongsolve")
        self._local = threading.local()
        self._scratch_length = _FIRST_SCRATCH
        self._background: set[Future[Any]] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        # A thread may be inside the compiler, which cannot be stopped.
        self.close(wait=kind is not KeyboardInterrupt)

    def close(self, wait: bool = True) -> None:
        self.stop[0] = 1
        self._executor.shutdown(wait=wait, cancel_futures=True)

    def blocks(self, first: int, last: int) -> list[tuple[int, int]]:
        """Slots cut so that each thread gets several blocks."""
        size = (last - first) // (self.threads * _BLOCKS_PER_THREAD)
        size = min(max(size, _SMALLEST_BLOCK), _LARGEST_BLOCK)
        return [(start, min(start + size, last)) for start in range(first, last, size)]

    def call(self, kernel: Callable[..., Result], table: Any, *arguments: Any) -> Result:
        """Call a kernel that takes a table, then this thread's scratch, then `arguments`."""
        scratch: Array | None = getattr(self._local, "scratch", None)
        if scratch is None or scratch.shape[1] != self._scratch_length:
            scratch = self._local.scratch = np.zeros((ROWS, self._scratch_length), np.int64)
        try:
            return kernel(table, scratch, *arguments)
        except stops.ScratchFull as full:
            if scratch.shape[1] >= MOST_MOVES:
                raise GameFailure(int(scratch[NOTES, AT])) from full
            self._scratch_length = max(self._scratch_length, _SCRATCH_GROWTH * scratch.shape[1])
            raise
        except stops.NotLoaded:
            raise stops.NotLoaded(int(scratch[NOTES, WANTED])) from None
        except (*_PASSED_ON, MemoryError):
            raise
        except Exception as error:
            raise GameFailure(int(scratch[NOTES, AT])) from error

    def restarting(self, attempt: Callable[[], Result], supply: Supply | None = None) -> Result:
        """Run a pass, and again each time that a kernel is short of something, once it is supplied.

        Records and marks only move towards their final values, so they may stay. `attempt` must
        make all else anew: counts, queues, heaps and graphs.
        """
        while True:
            try:
                return attempt()
            except stops.ScratchFull:
                continue
            except stops.Short as short:
                if supply is None:
                    raise
                supply(short)

    def sweep(
        self,
        task: Callable[[Item], Result],
        blocks: Iterable[Item],
        finished: Callable[[Item, Result], None],
        supply: Supply | None = None,
    ) -> None:
        """A pass over blocks that restarts at the first one not `finished`, which come in order."""
        left = deque(blocks)

        def attempt() -> None:
            for result in self.map(task, list(left)):
                finished(left.popleft(), result)

        self.restarting(attempt, supply)

    def compute(self, kernel: Callable[..., Result], table: Any, *arguments: Any) -> Result:
        """`call`, as a pass of its own, for a kernel that never reads what it has written."""
        return self.restarting(lambda: self.call(kernel, table, *arguments))

    def background(self, task: Callable[[Item], Result], item: Item) -> Future[Result]:
        """Start a task that nothing waits for yet."""
        future = self._executor.submit(task, item)
        self._background.add(future)
        future.add_done_callback(self._background.discard)
        return future

    def finish_background(self) -> None:
        wait(self._background.copy())

    @contextmanager
    def ticking(self, tick: Callable[[], None]) -> Iterator[None]:
        """Have another `tick` for a while."""
        before, self.tick = self.tick, tick
        try:
            yield
        finally:
            self.tick = before

    def result(self, future: Future[Result]) -> Result:
        self.tick()
        while not future.done() and not wait([future], _TICK_SECONDS).done:
            self.tick()
        return future.result()

    def map(self, task: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """The results in order. If a task fails, all others have stopped when it is raised."""
        running: deque[Future[Result]] = deque()
        try:
            for item in items:
                running.append(self._executor.submit(task, item))
                if len(running) > 2 * _BLOCKS_PER_THREAD * self.threads:
                    yield self._next(running)
            while running:
                yield self._next(running)
        except (Exception, GeneratorExit):
            self.stop[0] = 1
            wait([future for future in running if not future.cancel()])
            self.stop[0] = 0
            raise

    def run(self, task: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
        return list(self.map(task, items))

    def _next(self, running: deque[Future[Result]]) -> Result:
        result = self.result(running[0])
        running.popleft()
        return result
