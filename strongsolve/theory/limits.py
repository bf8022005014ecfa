"""The stated limits of game theory, and the count of work that enforces them."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from strongsolve.kit.errors import StrongsolveError

# Whatever can be printed can be read back, so the reader's limits are no tighter than a value's.
MOST_HEIGHT = 200
MOST_NESTING = 2 * MOST_HEIGHT + 10  # a level is written with a sign and a brace at most
MOST_CHARACTERS = 1_000_000
MOST_DIGITS = 1000
MOST_OPTIONS = 1024

# `effort` multiplies these.
MOST_STEPS = 3_000_000
MOST_POSITIONS = 2_000_000
MOST_HEAPS = 10**8
MOST_HEAP_STEPS = 2 * 10**9

_FRAMES = 5000


class TheoryError(StrongsolveError, ValueError):
    """An expression cannot be read, a game has no value, or a job is past a limit."""


class _Work:
    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.effort = 0  # 0 between jobs
        self.steps = float("inf")


work = _Work()


@contextmanager
def limited(effort: int = 1) -> Iterator[None]:
    """Count all the work inside as one job, unless it is already part of one."""
    with work.lock:
        if work.effort:
            yield
            return
        if effort < 1:
            raise TheoryError(f"effort must be a whole number from 1 up, not {effort}")
        frames = sys.getrecursionlimit()
        work.effort, work.steps = effort, MOST_STEPS * effort
        sys.setrecursionlimit(frames + _FRAMES)
        try:
            yield
        except RecursionError:
            raise too_deep() from None
        finally:
            work.effort, work.steps = 0, float("inf")
            sys.setrecursionlimit(frames)


def spend(steps: int) -> None:
    """Count steps of arithmetic: a step looks at one option."""
    work.steps -= steps
    if work.steps < 0:
        raise past_limit("the arithmetic needs", MOST_STEPS, "steps")


def allowed(limit: int) -> int:
    """A limit, times the effort of the current job."""
    return limit * (work.effort or 1)


def past_limit(subject: str, limit: int, unit: str) -> TheoryError:
    return TheoryError(
        f"{subject} more than the limit of {allowed(limit):,} {unit}; a larger --effort raises it"
    )


def too_deep() -> TheoryError:
    return TheoryError(f"the value is nested deeper than the limit of {MOST_HEIGHT} levels")
