"""Runs the theory's kernels: as plain Python for small jobs, which then never import Numba."""

import os
import warnings
from collections.abc import Callable
from functools import cached_property
from types import ModuleType
from typing import Any, TypeVar, cast

from strongsolve.kit.game import Game
from strongsolve.solver.compiler.clone import Cloner
from strongsolve.solver.kernels import rules
from strongsolve.solver.kernels.signals import Inexact

Kernel = TypeVar("Kernel", bound=Callable[..., Any])

UNCOMPILED_SHARE = 20  # the limits of a job that cannot be compiled are this many times lower


class NotCompiled(Exception):
    """The job must go on in plain Python."""


class Binding:
    """The kernels for one game, or for none."""

    def __init__(self, game: Game | None = None) -> None:
        self._game = game
        bound = ModuleType("rules")
        vars(bound).update(rules.bind(game, False) if game else {})
        self._cloner = Cloner({rules: bound})

    def plain(self, kernel: Kernel) -> Kernel:
        return cast(Kernel, self._cloner.convert(kernel))

    def compiled(self, kernel: Callable[..., int], *arguments: Any) -> int:
        """Run a kernel compiled, or raise NotCompiled. Its cursor then says how far it came."""
        if os.environ.get("STRONGSOLVE_COMPILE") == "0":
            raise NotCompiled
        from strongsolve.solver.compiler.program import CompileError

        try:
            return int(self._program(kernel)(*arguments))
        except Inexact as error:
            warnings.warn(f"{error}.\nThe game runs uncompiled.", stacklevel=2)
            raise NotCompiled from None
        except CompileError as error:
            from strongsolve.solver.preflight import explain

            warnings.warn(f"{explain(error)}\nThe game runs uncompiled.", stacklevel=2)
            raise NotCompiled from None

    @cached_property
    def _program(self) -> Any:
        from strongsolve.solver.compiler.program import Program, general

        return Program(self._game) if self._game else general()
