"""A solve as the user asked for it: checked, and run unless its file is already finished."""

import warnings
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from strongsolve.db import identity
from strongsolve.db.drafts import require_allowed_name
from strongsolve.db.identity import GameSource, Match
from strongsolve.db.reader import Reader
from strongsolve.kit.errors import (
    DatabaseError,
    GameError,
    IllegalPositionError,
    PositionError,
    StrongsolveError,
    quoted,
)
from strongsolve.kit.extras import require_extra
from strongsolve.kit.game import Position, has_slot
from strongsolve.kit.sizes import parse_size
from strongsolve.loading.catalogue import LoadedGame, load
from strongsolve.loading.files import blaming_the_game
from strongsolve.solver.executor import Executor
from strongsolve.solver.plan import require_fit
from strongsolve.solver.run import workdir
from strongsolve.solver.run.job import Job
from strongsolve.solver.run.session import Progress, no_progress
from strongsolve.solver.solve import solve
from strongsolve.solver.table.budget import Budget
from strongsolve.solver.verify import Verdict, follows_from, verify


@dataclass(frozen=True)
class Request:
    job: Job
    budget: Budget
    checkpoint: float
    scheduler: Any
    memory: str | int | None  # as it was given, for a cluster's workers
    verify: bool = False  # whether to prove every record, whatever that costs

    @classmethod
    def of(
        cls,
        game: GameSource,
        start: str | Position | None,
        threads: int | None,
        memory: str | int | None,
        checkpoint: float,
        scheduler: Any = None,
        verify: bool = False,
    ) -> "Request":
        if not checkpoint >= 0:
            raise StrongsolveError(f"checkpoint must be a number of seconds, not {checkpoint}")
        if scheduler is not None:
            require_extra("cluster", "distributed")
        loaded = load(game)
        with blaming_the_game():
            job = Job.of(loaded, start)
            # A game that is too large to hash says so here, before any work.
            number = 0 if job.start is None else job.game.hash(job.start)
            if start is not None and not has_slot(job.game, number):
                raise IllegalPositionError(
                    f"illegal position {quoted(start)}: it is outside {loaded.spec}"
                )
        budget = Budget.of(threads, memory, loaded.game.size)
        return cls(job, budget, checkpoint, scheduler, memory, verify)

    @property
    def custom_start_text(self) -> str | None:
        return None if self.job.custom_start is None else self.job.start_text

    def executor(self) -> Executor:
        if self.scheduler is None:
            return Executor()
        from strongsolve.solver.cluster import Cluster

        return Cluster(self.scheduler, self.memory)

    def default_output(self) -> Path:
        return identity.default_path(self.job.loaded, self.custom_start_text)

    def is_finished(self, output: Path) -> bool:
        """Whether `output` holds this very job. If it holds anything else, that is an error."""
        if not output.exists():
            return False
        try:
            reader = Reader(output)
        except DatabaseError as error:
            advice = "" if "--force" in str(error) else "; --force overwrites it"
            raise DatabaseError(f"{error}{advice}") from None
        with closing(reader):
            header, loaded = reader.header, self.job.loaded
            found = identity.match(reader, loaded)
            # A fingerprint of release 0.1.0 is enough to read a file, but not to skip a solve.
            if found is Match.YES and not loaded.built_in and not header.fingerprint_basis:
                found = Match.UNSURE
            same_start = (header.start if header.custom_start else None) == self.custom_start_text
            limits = self.budget.threads, self.budget.limit
            if same_start and found is Match.UNSURE and not proves(reader, loaded, *limits):
                raise DatabaseError(
                    f"{output} is stale or wrong, since its records do not follow from these "
                    "rules: choose another file, or overwrite it with --force"
                )
        if found is not Match.NO:
            if same_start:
                return True
            held = f"this game from another start, {quoted(header.start)}"
        elif identity.is_namesake(header, loaded):
            held = "a stale solution, made under other rules"
        else:
            held = f"another game, {quoted(header.game)}, not {quoted(loaded.spec)}"
        raise DatabaseError(
            f"{output} holds {held}: choose another file, or overwrite it with --force"
        )

    def run(self, output: Path, force: bool, progress: Progress | None) -> bool:
        """Says whether there was anything to solve."""
        require_allowed_name(output)
        if output.exists() and not output.is_file():
            raise DatabaseError(f"{output} is not a file: name the file to write")
        if not force and self.is_finished(output):
            if self.verify:
                self._verify_finished(output, progress)
            return False
        try:
            output.parent.mkdir(parents=True, exist_ok=True)
            with workdir.locked(output) as work:
                # Another solve may have finished just before this one took the lock.
                if force or not self.is_finished(output):
                    self._solve(output, work, force, progress)
        except OSError as error:
            raise DatabaseError(f"cannot write {output}: {error.strerror or error}") from None
        return True

    def verdict_on(self, reader: Reader, progress: Progress | None) -> Verdict:
        """Prove a finished file, where its solve would run."""
        memory = self.budget.limit if self.scheduler is None else self.memory
        limits = self.budget.threads, memory
        return verify_on(self.scheduler, reader, self.job.loaded, *limits, progress)

    def _verify_finished(self, output: Path, progress: Progress | None) -> None:
        with closing(Reader(output)) as reader:
            if not self.verdict_on(reader, progress):
                raise GameError(
                    f"{output} is solved but wrong: `strongsolve verify` says where, and --force "
                    "solves it again"
                )

    def _solve(
        self, output: Path, work: workdir.WorkDir, force: bool, progress: Progress | None
    ) -> None:
        if self.scheduler is None:
            with blaming_the_game():
                require_fit(self.job, self.budget, work.folder, work.size())
        solve(
            self.job,
            self.budget,
            self.executor(),
            work,
            output,
            checkpoint=self.checkpoint,
            force=force,
            in_full=self.verify,
            progress=progress or no_progress,
        )


def verify_on(
    scheduler: Any,
    reader: Reader,
    loaded: LoadedGame,
    threads: int | None,
    memory: str | int | None,
    progress: Progress | None,
) -> Verdict:
    """Prove every record of a file, on a cluster if there is a `scheduler`."""
    if scheduler is None:
        return verify(reader, loaded, None, threads, memory, progress)
    require_extra("cluster", "distributed")
    from strongsolve.solver.cluster import Cluster

    return Cluster(scheduler, memory and parse_size(memory)).verify(reader, loaded, progress)


def proves(
    reader: Reader, loaded: LoadedGame, threads: int | None = None, memory: int | None = None
) -> bool:
    """Whether every record follows from a game's rules, where no fingerprint can say."""
    doubt = identity.doubt(reader.header, loaded)
    warnings.warn(f"{reader.path} is verified before it is used, since {doubt}", stacklevel=2)
    try:
        return follows_from(reader, loaded, threads, memory)
    except (GameError, DatabaseError, PositionError):
        return False
