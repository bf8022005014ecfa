"""Progress on standard error: a bar on a terminal, and plain lines in a log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from strongsolve.scripts.output import duration_text

LOG_SECONDS = 10.0
_BAR = "{desc} {percentage:3.0f}%|{bar}| {elapsed}, {remaining} left"


@contextmanager
def showing_progress() -> Iterator[Callable[[str, float | None], None]]:
    """A function to be told the stage, and the share of the work done if that is known."""
    if not sys.stderr.isatty():
        yield ProgressLog(lambda line: print(line, file=sys.stderr, flush=True)).show
        return
    from tqdm import tqdm

    with tqdm(total=1.0, leave=False, bar_format="{desc}", smoothing=0, miniters=0) as bar:

        def show(stage: str, done: float | None) -> None:
            changed = stage != bar.desc
            if done is not None and bar.bar_format != _BAR:
                # Neither compiling nor resumed work says how fast the rest will go.
                bar.reset()
                bar.n = bar.initial = bar.last_print_n = done
            bar.desc, bar.bar_format = stage, "{desc} ({elapsed})" if done is None else _BAR
            if not bar.update(max(min(done or 0, 1) - bar.n, 0)) and changed:
                bar.refresh()

        yield show


class ProgressLog:
    """Says a line when the stage changes, and one now and then while it lasts."""

    def __init__(self, say: Callable[[str], None]) -> None:
        self._say = say
        self._stage, self._shown_at = "", 0.0
        self._first: tuple[float, float] | None = None

    def show(self, stage: str, done: float | None) -> None:
        now, kind = time.monotonic(), stage.partition(" ")[0]
        if done is not None and self._first is None:
            self._first = now, done
        if kind == self._stage and now - self._shown_at < LOG_SECONDS:
            return
        line = stage
        if done is not None and self._first and kind == self._stage:
            began, done_before = self._first
            line += f": {done:.0%}"
            if done > done_before:
                line += f", {duration_text((now - began) * (1 - done) / (done - done_before))} left"
        self._stage, self._shown_at = kind, now
        self._say(line)
