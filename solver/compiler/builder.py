"""Turns a game's functions and a kernel into one piece of machine code, or finds it on disk."""

import itertools
import threading
import time
import warnings
from collections.abc import Callable
from functools import partial
from types import FunctionType, ModuleType
from typing import Any

from strongsolve.loading.fingerprint import code_fingerprint
from strongsolve.solver.compiler import arrays, cache, intrinsics, jit, rules, stand_ins
from strongsolve.solver.compiler.clone import CompilingCloner
from strongsolve.solver.compiler.errors import CompileError
from strongsolve.solver.compiler.origins import Origins
from strongsolve.solver.compiler.stops import Inexact


class Builder:
    """Numba names machine code after `__qualname__`, and cached code of one name is shared.

    So each name says which game it belongs to, and which function it is within that game.
    """

    def __init__(self, values: dict[str, Any]) -> None:
        self._clock: tuple[float, float | None] = 0.0, None  # seconds so far, and a build's start
        self._key = code_fingerprint(values).key()
        self._serial, self._origins, self._lock = itertools.count(), Origins(), threading.Lock()
        cloner = CompilingCloner(
            intrinsics.instructions() | stand_ins.by_function(),
            self._rule,
            lambda table: arrays.constant_table(table, self._numbered("table")),
            stand_ins.by_name(len(values.get("SHAPE") or ())),
        )
        self._values = {name: cloner.convert(value) for name, value in values.items()}
        self._origins.bind(self._values, cloner.originals)

    @property
    def seconds(self) -> float:
        """Spent compiling, or loading what was compiled, up to this moment."""
        spent, began = self._clock
        return spent if began is None else spent + time.monotonic() - began

    def binder(self, flags: dict[str, bool]) -> Callable[[Any], Callable[..., Any]]:
        """What binds a kernel to the game, with these flags."""
        key, bound = code_fingerprint(self._key, flags).digest, ModuleType("rules")
        vars(bound).update(self._values | flags)

        def named(original: FunctionType, copy: FunctionType) -> FunctionType:
            digest = code_fingerprint(original).digest
            copy.__qualname__ = f"{copy.__name__}_{key[:24]}_{digest[:16]}"
            return copy

        substitutes: dict[Any, Any] = {rules: bound, **intrinsics.instructions()}
        cloner = CompilingCloner(
            substitutes, lambda *pair: jit.helper(named(*pair)), lambda table: table, {}
        )
        return partial(self._lazy, key, lambda kernel: cloner.copy(kernel, partial(named, kernel)))

    def _numbered(self, name: str) -> str:
        return f"{name}_{self._key[:24]}_{next(self._serial)}"

    def _rule(self, original: FunctionType, copy: FunctionType) -> Any:
        copy.__qualname__ = self._numbered(copy.__name__)
        return jit.rule(copy, self._origins)

    def _lazy(self, key: str, clone: Callable[[Any], Any], kernel: Any) -> Callable[..., Any]:
        result = None

        def call(*arguments: Any) -> Any:
            nonlocal result
            if result is None:
                with self._lock:
                    self._clock = self.seconds, time.monotonic()
                    try:
                        result = result or _build(key, clone, kernel, arguments)
                    finally:
                        self._clock = self.seconds, None
            # The entry point skips Numba's dispatch, so arrays must stay contiguous and of a type.
            try:
                return result.entry_point(*arguments)
            except Inexact as error:
                reason, site = error.args
                raise Inexact(f"{self._origins.place(site)}: {reason}") from None

        return call


def _build(key: str, clone: Callable[[Any], Any], kernel: Any, arguments: tuple[Any, ...]) -> Any:
    types = tuple(map(arrays.argument_type, arguments))
    fields = [getattr(argument, "_fields", None) for argument in arguments]
    key = f"{key} {code_fingerprint(kernel).digest} {types} {fields}"
    if result := cache.load(key):
        return result
    try:
        with warnings.catch_warnings(action="ignore"):
            result = jit.compile_kernel(clone(kernel), types)
    except Exception as error:
        raise CompileError(kernel.__name__) from error
    cache.save(key, result)
    return result
