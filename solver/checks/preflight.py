"""Before a solve: checks the game, compiles it, and makes sure that compiling changed nothing."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from strongsolve.kit.errors import GameError
from strongsolve.kit.game import Game
from strongsolve.kit.text import position_text
from strongsolve.loading.files import blaming_the_game
from strongsolve.solver.checks import kernels
from strongsolve.solver.checks.checker import Checker, Fault
from strongsolve.solver.compiler.errors import CompileError, explain
from strongsolve.solver.compiler.program import Program, may_compile_games
from strongsolve.solver.compiler.stops import Inexact
from strongsolve.solver.run.job import Job
from strongsolve.solver.run.pool import GameFailure, Pool
from strongsolve.solver.table.bare import bare_table

DISAGREEMENT = "compiled and plain Python give different results here"

# A built-in game is checked at length by the tests.
_QUICK_SECONDS = {True: 0.02, False: 0.3}
_QUICK_GAMES, _LONG_GAMES = 100, 20_000


@dataclass(frozen=True)
class CheckReport:
    positions: int
    faults: list[Fault]
    not_compiled: str | None = None  # why the game would run uncompiled


def check(game: Game, seconds: float, seed: int) -> CheckReport:
    """The long form of the check that precedes a solve."""
    checker = Checker(game, game.start)
    faults = checker.random_play(seconds, _LONG_GAMES, seed)
    if not faults:
        try:
            with Pool(1) as pool:
                faults = [*filter(None, [compare(checker, game.size is None, pool)[1]])]
        except (CompileError, GameFailure) as error:
            return CheckReport(len(checker.visited), [], _cause(game, error))
    return CheckReport(len(checker.visited), faults)


def prepare(job: Job, pool: Pool) -> Program:
    """The program to solve a job with: compiled if that is safe, else plain with a warning."""
    checker = Checker(job.game, job.start)
    if faults := checker.random_play(_QUICK_SECONDS[job.loaded.built_in], _QUICK_GAMES):
        raise GameError(f"{job.loaded.spec} breaks the contract:\n{faults[0]}")
    if not may_compile_games():
        return Program(job.game, job.discovered, compiled=False)
    try:
        program, fault = compare(checker, job.discovered, pool)
    except (CompileError, GameFailure) as error:
        return instead_of_compiled(job, error)
    return uncompiled(job, str(fault)) if fault else program


def uncompiled(job: Job, cause: str) -> Program:
    """The plain program, and a warning that says why it is needed."""
    warnings.warn(f"{cause}\nThe game runs uncompiled, some 100 times slower.", stacklevel=2)
    program = Program(job.game, job.discovered, compiled=False)
    program.why_uncompiled = cause
    return program


def instead_of_compiled(job: Job, error: CompileError | GameFailure) -> Program:
    """`uncompiled`, if compiling was the trouble. Any other failure is raised again."""
    if isinstance(error, GameFailure) and not isinstance(error.__cause__, Inexact):
        raise error
    return uncompiled(job, _cause(job.game, error))


def inexact_text(error: BaseException | None, position: str) -> str:
    return f"{error}. Compiled code cannot follow Python at the position {position}."


def _cause(game: Game, error: CompileError | GameFailure) -> str:
    if isinstance(error, CompileError):
        return explain(error)
    with blaming_the_game():
        return inexact_text(error.__cause__, position_text(game, game.unhash(error.number)))


def compare(checker: Checker, discovered: bool, pool: Pool) -> tuple[Program, Fault | None]:
    """Compile a game, and compare it with plain Python on the positions that were checked."""
    program, game = Program(checker.game, discovered), checker.game
    positions = {int(game.hash(position)): position for position in checker.visited}
    number = first_disagreement(game, program, pool, positions)
    if number is None:
        return program, None
    position = positions[number]
    return program, Fault(
        "compiled", DISAGREEMENT, checker.shown(position), checker.visited[position]
    )


def first_disagreement(
    game: Game, program: Program, pool: Pool, hashes: Iterable[int]
) -> int | None:
    """The first hash for which `program` and plain Python differ. `Inexact` is passed on."""
    numbers, table = np.fromiter(hashes, np.int64), bare_table(game, pool)

    def summaries(program: Program) -> np.ndarray:
        results = np.full(len(numbers), -1)
        try:
            with np.errstate(over="ignore"):
                pool.compute(program(kernels.summarise), table, numbers, results)
        except GameFailure as failure:
            if isinstance(failure.__cause__, Inexact):
                raise
        return results

    twin = Program(game, program.form.discovered, compiled=False)
    compiled, plain = pool.run(summaries, [program, twin])
    differ = np.flatnonzero(compiled != plain)
    return int(numbers[differ[0]]) if len(differ) else None
