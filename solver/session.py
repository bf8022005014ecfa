"""What every stage of one solve shares: the job, its threads, its pieces, and the clock."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Protocol

from strongsolve.solver.compiler.program import Program
from strongsolve.solver.plan import Budget, Job
from strongsolve.solver.pool import Pool
from strongsolve.solver.workdir import WorkDir

SURVEY_SHARE = 0.4  # of the work, for the progress bar
_CLOCK_SECONDS = 5


class Progress(Protocol):
    def __call__(self, stage: str, done: float | None, /) -> None:
        """Told what is going on, and the share of all the work that is done if that is known."""


def no_progress(stage: str, done: float | None, /) -> None:
    """The `Progress` that shows nothing."""


@dataclass
class Session:
    job: Job
    program: Program
    pool: Pool
    budget: Budget
    work: WorkDir
    checkpoint_seconds: float
    progress: Progress = no_progress
    _saved_at: float = field(default_factory=time.monotonic)
    _began: float = field(default_factory=time.monotonic)
    _clocked_at: float = field(default_factory=time.monotonic)

    def resume(self, mark: str) -> None:
        """Keep the pieces that the job with this mark left, and count the time that they took."""
        self.work.adopt(mark)
        self._began -= (self.work.notes("clock") or {"seconds": 0})["seconds"]

    def seconds(self) -> float:
        """How long the solve has taken, over all its runs."""
        return time.monotonic() - self._began

    def report(self, stage: str, done: float | None) -> None:
        self.progress(stage, done)
        if time.monotonic() - self._clocked_at > _CLOCK_SECONDS:
            self.work.save("clock", {"seconds": self.seconds()}, [])
            self._clocked_at = time.monotonic()

    def checkpoint(self, save: Callable[[], None]) -> None:
        """Call `save` if a checkpoint is due."""
        if time.monotonic() - self._saved_at >= self.checkpoint_seconds:
            save()
            self._saved_at = time.monotonic()

    @contextmanager
    def checkpointing(self, save: Callable[[], None]) -> Iterator[None]:
        """Call `save` whenever a checkpoint is due. The threads do not stop for it."""
        before, self.pool.tick = self.pool.tick, lambda: self.checkpoint(save)
        try:
            yield
        finally:
            self.pool.tick = before
