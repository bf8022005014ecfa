"""Before a solve: checks the game, compiles it, and makes sure that compiling changed nothing."""

import os
import re
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from strongsolve.games._code import is_library_file, is_own_file
from strongsolve.games._files import blaming_the_game
from strongsolve.kit.errors import GameError
from strongsolve.kit.game import Game
from strongsolve.kit.text import position_text
from strongsolve.solver.compiler.program import CompileError, Program
from strongsolve.solver.compiler.vetting import REFUSAL
from strongsolve.solver.contract import Checker, Fault
from strongsolve.solver.kernels import examine
from strongsolve.solver.kernels.signals import Inexact
from strongsolve.solver.plan import Job
from strongsolve.solver.pool import GameFailure, Pool
from strongsolve.solver.store import bare_table

DISAGREEMENT = "compiled and plain Python give different results here"

# A built-in game is checked at length by the tests.
_QUICK_SECONDS = {True: 0.02, False: 0.3}
_QUICK_GAMES, _LONG_GAMES = 100, 20_000

_HINTS = (
    (f"{REFUSAL}: (.*)", "{}"),
    ("slice|Slice", "tuples cannot be sliced by a variable: use strongsolve.kit.replace"),
    ("dict|Dict", "keep tables in lists or NumPy arrays, not in dicts"),
    ("unify", "a variable, and all that a function returns or yields, must keep one type"),
    ("unicode|str", "keep text out of the rules: use integers"),
    ("Untyped global name '(\\w+)'", "compiled code cannot use `{}`"),
    ("Unknown attribute '(\\w+)'", "compiled code cannot use `.{}` here"),
    ("", "use integers, tuples of a fixed length, loops, and tables built outside the functions"),
)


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
    if os.environ.get("STRONGSOLVE_COMPILE") == "0":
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
    number = first_disagreement(game, program, discovered, pool, positions)
    if number is None:
        return program, None
    position = positions[number]
    return program, Fault(
        "compiled", DISAGREEMENT, checker.shown(position), checker.visited[position]
    )


def first_disagreement(
    game: Game, program: Program, discovered: bool, pool: Pool, hashes: Iterable[int]
) -> int | None:
    """The first hash for which `program` and plain Python differ. `Inexact` is passed on."""
    numbers, table = np.fromiter(hashes, np.int64), bare_table(game, pool.stop)

    def summaries(program: Program) -> np.ndarray:
        results = np.full(len(numbers), -1)
        try:
            with np.errstate(over="ignore"):
                pool.compute(program(examine.summarise), table, numbers, results)
        except GameFailure as failure:
            if isinstance(failure.__cause__, Inexact):
                raise
        return results

    compiled, plain = pool.run(summaries, [program, Program(game, discovered, compiled=False)])
    differ = np.flatnonzero(compiled != plain)
    return int(numbers[differ[0]]) if len(differ) else None


def explain(error: CompileError) -> str:
    """The user's file and line, and a hint, in place of Numba's dump."""
    dump = re.sub(r"\x1b\[[0-9;]*m", "", str(error.__cause__))
    places = re.findall(r'File "([^"]+)", line (\d+)|at (\S+) \((\d+)\)', dump)
    files = [(a or c, int(b or d)) for a, b, c, d in places]
    theirs = [
        (file, line)
        for file, line in (
            (str(Path(file).absolute()) if file[0] != "<" else file, line) for file, line in files
        )
        if not is_own_file(file) and not is_library_file(file) and "unknown" not in file
    ]
    reason = "\n".join(line for line in dump.partition("\nFile ")[0].splitlines()[:12])
    reason = dump if REFUSAL in dump else reason
    hint = next(
        hint.format(*match.groups())
        for pattern, hint in _HINTS
        if (match := re.search(pattern, reason))
    )
    where = "{}, line {}".format(*theirs[0]) if theirs else "the game"
    details = f"\n{dump}" if os.environ.get("STRONGSOLVE_NUMBA_ERRORS") else ""
    return f"{where} cannot be compiled: {hint}.{details}"
