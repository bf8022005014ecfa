"""A `Program` binds the kernels to one game, and compiles each when it is first called."""

import itertools
import threading
import time
import warnings
from collections.abc import Callable
from functools import cache
from types import FunctionType, ModuleType
from typing import Any, TypeVar, cast

import numba

from strongsolve.games._fingerprint import code_fingerprint
from strongsolve.kit.game import Game
from strongsolve.solver.compiler import arrays, intrinsics, jit, stand_ins
from strongsolve.solver.compiler import cache as disk_cache
from strongsolve.solver.compiler.clone import Cloner, CompilingCloner
from strongsolve.solver.compiler.origins import Origins
from strongsolve.solver.kernels import rules
from strongsolve.solver.kernels.signals import Inexact

Kernel = TypeVar("Kernel", bound=Callable[..., Any])


class CompileError(Exception):
    """Numba could not compile a kernel. Its own error is the cause."""


class Program:
    """`program(kernel)` is that kernel for this game, with the same arguments.

    `discovered` says whether slots are ranks among discovered hashes, or the hashes themselves.
    With `compiled=False` the same kernels run as plain Python.
    """

    def __init__(self, game: Game | None, discovered: bool = False, compiled: bool = True) -> None:
        self.compiled = compiled = compiled and not numba.config.DISABLE_JIT
        self._kernels: dict[Callable[..., Any], Callable[..., Any]] = {}
        self._lock = threading.Lock()
        self.seconds_compiling = 0.0
        self.why_uncompiled = ""  # set by whoever gave up compiling
        bound = ModuleType("rules")
        values = rules.bind(game, discovered) if game else {}
        if not compiled:
            vars(bound).update(values)
            kept: dict[Any, Any] = {function: function for function in intrinsics.instructions()}
            kept[rules] = bound
            self._cloner = Cloner(kept)
            return
        self._key = code_fingerprint(values).key()
        self._serial = itertools.count()
        self._origins = Origins()
        game_cloner = CompilingCloner(
            intrinsics.instructions() | stand_ins.by_function(),
            self._rule,
            self._table,
            stand_ins.by_name(len(values.get("SHAPE") or ())),
        )
        vars(bound).update({name: game_cloner.convert(value) for name, value in values.items()})
        self._origins.bind(vars(bound), game_cloner.originals)
        substitutes: dict[Any, Any] = {rules: bound}
        substitutes |= intrinsics.instructions()
        self._cloner = CompilingCloner(substitutes, self._helper, lambda table: table, {})

    def __call__(self, kernel: Kernel) -> Kernel:
        with self._lock:
            if kernel not in self._kernels:
                bind = self._on_first_call if self.compiled else self._cloner.convert
                self._kernels[kernel] = bind(kernel)
            return cast(Kernel, self._kernels[kernel])

    # Numba names machine code after `__qualname__`, and cached code of one name is shared. So
    # each name says which game it belongs to, and which function it is within that game.

    def _rule(self, original: FunctionType, copy: FunctionType) -> Any:
        copy.__qualname__ = f"{copy.__name__}_{self._key[:24]}_{next(self._serial)}"
        return jit.rule(copy, self._origins)

    def _table(self, table: Any) -> Any:
        return arrays.constant_table(table, f"table_{self._key[:24]}_{next(self._serial)}")

    def _name(self, original: FunctionType, copy: FunctionType) -> FunctionType:
        copy.__qualname__ = (
            f"{copy.__name__}_{self._key[:24]}_{code_fingerprint(original).digest[:16]}"
        )
        return copy

    def _helper(self, original: FunctionType, copy: FunctionType) -> Any:
        return jit.helper(self._name(original, copy))

    def _on_first_call(self, kernel: Any) -> Callable[..., Any]:
        result = None

        def call(*arguments: Any) -> Any:
            nonlocal result
            if result is None:
                with self._lock:
                    began = time.monotonic()
                    result = result or self._build(kernel, arguments)
                    self.seconds_compiling += time.monotonic() - began
            # The entry point skips Numba's dispatch, so arrays must stay contiguous and of a type.
            try:
                return result.entry_point(*arguments)
            except Inexact as error:
                reason, site = error.args
                raise Inexact(f"{self._origins.place(site)}: {reason}") from None

        return call

    def _build(self, kernel: FunctionType, arguments: tuple[Any, ...]) -> Any:
        types = tuple(map(arrays.argument_type, arguments))
        fields = [getattr(argument, "_fields", None) for argument in arguments]
        key = f"{self._key} {code_fingerprint(kernel).digest} {types} {fields}"
        if result := disk_cache.load(key):
            return result
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                copy = self._cloner.copy(kernel, lambda copy: self._name(kernel, copy))
                result = jit.compile_kernel(copy, types)
        except Exception as error:
            raise CompileError(kernel.__name__) from error
        disk_cache.save(key, result)
        return result


@cache
def general() -> Program:
    """The program for kernels that use no game."""
    return Program(None)
