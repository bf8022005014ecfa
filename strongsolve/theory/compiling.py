"""Small jobs run the theory's kernels as plain Python. Larger ones go on compiled, if they can."""

import warnings
from collections.abc import Callable
from typing import Any

from strongsolve.solver.compiler.errors import CompileError, explain
from strongsolve.solver.compiler.policy import may_compile_games
from strongsolve.solver.compiler.program import Program
from strongsolve.solver.compiler.stops import Inexact

UNCOMPILED_SHARE = 20  # the limits of a job that cannot be compiled are this many times lower


class NotCompiled(Exception):
    """The job must go on in plain Python."""


def run_compiled(program: Program, kernel: Callable[..., int], *arguments: Any) -> int:
    """Or raise `NotCompiled`. The kernel's cursor then says how far it came."""
    if not may_compile_games() or not program.compiled:
        raise NotCompiled
    try:
        return int(program(kernel)(*arguments))
    except (Inexact, CompileError) as error:
        cause = explain(error) if isinstance(error, CompileError) else f"{error}."
        warnings.warn(f"{cause}\nThe game runs uncompiled.", stacklevel=2)
        raise NotCompiled from None
