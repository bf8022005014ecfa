"""Reads a batch file, checks all of it, and spells its sweeps out as jobs."""

import itertools
import math
import re
import time
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import chdir, contextmanager
from dataclasses import dataclass, field, replace
from decimal import Decimal
from pathlib import Path
from typing import Any

from strongsolve import system
from strongsolve.api import DEFAULT_CHECKPOINT
from strongsolve.kit.errors import (
    GameError,
    PositionError,
    ResourceError,
    SpecError,
    StrongsolveError,
    quoted,
    suggest,
)
from strongsolve.kit.lists import read_text
from strongsolve.kit.sizes import parse_size
from strongsolve.loading.catalogue import is_file_name
from strongsolve.loading.spec import join_spec, split_spec, value_text
from strongsolve.scripts.batching.child import Child, Say
from strongsolve.scripts.progress import Show
from strongsolve.solver.plan import Needs, needs_of, require_fit
from strongsolve.solver.request import Request
from strongsolve.solver.table.budget import MOST_THREADS

_QUIET_SECONDS = 1.0  # so that an error which comes at once stands alone
MOST_JOBS = 10_000
_SETTINGS = ("output", "memory", "threads", "verify", "timeout", "checkpoint", "play")
_JOB_KEYS = ("game", "sweep", "start", *_SETTINGS)
_SECONDS = {"": 1, "s": 1, "m": 60, "min": 60, "h": 3600, "d": 86400}
_MOST_SECONDS_TO_LOAD = 120


@dataclass(frozen=True)
class Settings:
    output: Path
    memory: int | None = None
    threads: int | None = None
    verify: bool = True
    timeout: float | None = None
    checkpoint: float = DEFAULT_CHECKPOINT
    play: bool | None = None  # None: if the game is not large


@dataclass(frozen=True)
class PlannedJob:
    spec: str
    start: str | None
    settings: Settings
    entry: int  # which [[job]] it comes from
    swept: dict[str, str]
    file: Path | None = None
    needs: Needs = field(default_factory=Needs)
    problem: str | None = None  # why it is expected to fail

    def request(self, scheduler: str | None = None) -> Request:
        given = self.settings
        return Request.of(
            self.spec, self.start, given.threads, given.memory, given.checkpoint, scheduler
        )


@dataclass(frozen=True)
class Batch:
    folder: Path  # what the jobs' paths are relative to
    output: Path
    jobs: list[PlannedJob]


def read_batch(path: Path, plans: bool, progress: Show) -> Batch:
    """Any mistake in the file is an error that names its key.

    Only if it `plans` are the jobs' `needs` worked out, which takes a second or so for each.
    """
    text, folder = read_text(path), path.absolute().parent
    try:
        top = _checked_keys(tomllib.loads(text, parse_float=Decimal), (*_SETTINGS, "job"))
        entries = top.pop("job", None)
        if not entries or not isinstance(entries, list):
            raise StrongsolveError("it has no jobs: each starts with a line [[job]]")
        shared = _settings(Settings(folder / path.stem), top, folder)
        jobs: list[PlannedJob] = []
        for number, entry in enumerate(entries, 1):
            with _naming_job(number):
                jobs += _jobs_of(entry, number, shared, folder, MOST_JOBS - len(jobs))
        began = time.monotonic()
        for place, job in enumerate(jobs):
            if time.monotonic() - began >= _QUIET_SECONDS:
                progress("planning the jobs" if plans else "loading the games", place / len(jobs))
            with _naming_job(job.entry), chdir(folder):
                jobs[place] = _examined(job, plans)
    except tomllib.TOMLDecodeError as error:
        curly = "; use straight quotes" if re.search("[\u201c\u201d]", text) else ""
        raise StrongsolveError(f"{path} is not valid TOML: {error}{curly}") from None
    except RecursionError:
        raise StrongsolveError(f"{path} is nested too deeply to read") from None
    except StrongsolveError as error:
        raise StrongsolveError(f"{path}: {error}") from None
    firsts: dict[Path | None, PlannedJob] = {}
    for job in jobs:
        first = firsts.setdefault(job.file, job)
        if job.file and Path(split_spec(first.spec)[0]) != Path(split_spec(job.spec)[0]):
            raise StrongsolveError(
                f"{path}: jobs {first.entry} and {job.entry} would both write {job.file}: "
                "give one another 'output'"
            )
    return Batch(folder, shared.output, jobs)


@contextmanager
def _naming_job(entry: int) -> Iterator[None]:
    try:
        yield
    except StrongsolveError as error:
        raise StrongsolveError(f"job {entry}: {error}") from None


def _checked_keys(table: Any, known: tuple[str, ...]) -> dict[str, Any]:
    if not isinstance(table, Mapping):
        raise StrongsolveError("it must be a table that starts with [[job]]")
    for key in table:
        if key.lower() not in known:
            raise StrongsolveError(f"unknown key {quoted(key)}. {suggest(key, known)}")
    lowered = {key.lower(): value for key, value in table.items()}
    if len(lowered) < len(table):
        raise StrongsolveError("a key is given twice, in different cases")
    return lowered


def _settings(settings: Settings, table: Mapping[str, Any], folder: Path) -> Settings:
    changes: dict[str, Any] = {}
    for key in filter(table.__contains__, _SETTINGS):
        try:
            changes[key] = _setting(key, table[key], folder)
        except StrongsolveError as error:
            raise StrongsolveError(f"{key!r}: {error}") from None
    return replace(settings, **changes)


def _setting(key: str, value: Any, folder: Path) -> Any:
    shown = quoted(value_text(value))
    if key == "memory":
        return parse_size(value)
    if key == "output":
        if not isinstance(value, str) or "\0" in value:
            raise StrongsolveError(f"{shown} is not a folder's name in quotes")
        return folder / system.expanded(value)
    if key in ("verify", "play"):
        if not isinstance(value, bool):
            raise StrongsolveError(f"{shown} is not true or false, without quotes")
        return value
    if key == "threads":
        if type(value) is not int or not 1 <= value <= MOST_THREADS:
            raise StrongsolveError(f"{shown} is not a whole number from 1 to {MOST_THREADS}")
        return value
    time = re.fullmatch(r"(\d{1,12}(?:\.\d+)?) *(s|m|min|h|d|)", value_text(value).lower())
    if not time or (key == "timeout" and not float(time[1])):
        raise StrongsolveError(f'{shown} is not a number of seconds, or a time such as "2h"')
    return float(time[1]) * _SECONDS[time[2]]


def _jobs_of(
    entry: Any, number: int, shared: Settings, folder: Path, most: int
) -> Iterator[PlannedJob]:
    table = _checked_keys(entry, _JOB_KEYS)
    spec, sweep, start = table.get("game"), table.get("sweep", {}), table.get("start")
    if not isinstance(spec, str):
        raise StrongsolveError("""'game' must be given, as a spec in quotes: game = "connect4\"""")
    if not isinstance(sweep, Mapping):
        raise StrongsolveError("'sweep' must be a table: sweep = { width = [4, 5] }")
    name, words = split_spec(spec)
    for key, values in sweep.items():
        if not isinstance(values, list) or not values:
            raise StrongsolveError(f"'sweep': {quoted(key)} must be a list of values, as in [4, 5]")
        if key in words:
            raise StrongsolveError(f"{quoted(key)} is in both 'game' and 'sweep'")
        if any(not text or "=" in text for text in map(value_text, values)):
            raise StrongsolveError(f"'sweep': {quoted(key)} has a value that no spec can hold")
    if math.prod(map(len, sweep.values())) > most:
        raise StrongsolveError(f"'sweep' makes more than the limit of {MOST_JOBS:,} jobs")
    settings = _settings(shared, table, folder)
    for values in itertools.product(*sweep.values()):
        swept = dict(zip(sweep, map(value_text, values), strict=True))
        from_here = None if start is None else value_text(start)
        yield PlannedJob(join_spec(name, words | swept), from_here, settings, number, swept)


def _examined(job: PlannedJob, plans: bool) -> PlannedJob:
    """A user's game is built in another process. If its code fails, only its job does."""
    if is_file_name(split_spec(job.spec)[0]):
        timeout = min(job.settings.timeout or math.inf, _MOST_SECONDS_TO_LOAD)
        result, failure = Child(_examine, (job, plans), timeout).wait()
    else:
        result, failure = _examine(print, job, plans), None
    if isinstance(result, str):
        raise StrongsolveError(result)
    return replace(job, problem=failure) if failure else result


def _examine(say: Say, job: PlannedJob, plans: bool) -> PlannedJob | str:
    """The job with its file, or the mistake in it."""
    try:
        request = job.request()
    except (SpecError, PositionError) as error:
        if error.__cause__:
            raise GameError(str(error)) from None
        return str(error)
    file = job.settings.output / request.default_output()
    job = replace(job, spec=request.job.loaded.spec, file=file)
    if not plans:
        return job
    job = replace(job, needs=needs_of(request.job, request.budget))
    try:
        require_fit(request.job, request.budget, file)
    except ResourceError as error:
        return replace(job, problem=str(error))
    return job
