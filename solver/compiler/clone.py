"""Copies a function with all that it reaches, so that the copy calls other code than it did.

A copy has no closure of its own making: what it captured is converted and handed to it.
"""

import builtins
from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import Enum
from numbers import Integral, Number
from types import CellType, FunctionType, ModuleType
from typing import Any

import numpy as np

from strongsolve.loading.code import captured, is_library_file, names_in
from strongsolve.solver.compiler import rewrite

# Longer lists become arrays: Numba compiles a tuple item by item.
_LONGEST_TUPLE = 64


class Cloner:
    """Makes the copies. It serves as it stands for kernels that run uncompiled."""

    def __init__(self, substitutes: Mapping[Any, Any]) -> None:
        # The originals are kept so that their ids are not used again.
        self._copies = {id(old): (old, new) for old, new in substitutes.items()}

    def convert(self, value: Any, names: Sequence[str] = ()) -> Any:
        """What a copy sees in place of `value`. `names` are the attributes it may ask for."""
        if id(value) in self._copies:
            return self._copies[id(value)][1]
        if isinstance(value, FunctionType) and not is_library_file(value.__code__.co_filename):
            return self._convert_function(value)
        return self._convert_data(value, names)

    def copy(self, function: FunctionType, finish: Callable[[FunctionType], Any]) -> Any:
        """`finish` of a copy of `function`. The copy is filled in last, so that it can recurse."""
        code = self._code_of(function)
        # Numba's cache imports the module that a function claims to be from.
        scope: dict[str, Any] = {"__name__": __name__, "__builtins__": builtins}
        cells = {name: CellType() for name in code.co_freevars}
        copy = FunctionType(code, scope, None, function.__defaults__, tuple(cells.values()))
        copy.__kwdefaults__ = function.__kwdefaults__
        result = finish(copy)
        names = names_in(code)
        for name, value in self._captured(function, names).items():
            converted = self.convert(value, names)
            if name in cells:
                cells[name].cell_contents = converted
            else:
                scope[name] = converted
        return result

    def _convert_function(self, function: FunctionType) -> Any:
        def remember(copy: FunctionType) -> Any:
            self._copies[id(function)] = function, self._wrap(function, copy)
            return self._copies[id(function)][1]

        return self.copy(function, remember)

    def _wrap(self, original: FunctionType, copy: FunctionType) -> Any:
        return copy

    def _code_of(self, function: FunctionType) -> Any:
        return function.__code__

    def _captured(self, function: FunctionType, names: Sequence[str]) -> dict[str, Any]:
        return captured(function)

    def _convert_data(self, value: Any, names: Sequence[str]) -> Any:
        return value


class CompilingCloner(Cloner):
    """Makes copies for Numba: functions are wrapped, and lists, dicts and objects are frozen."""

    def __init__(
        self,
        substitutes: Mapping[Any, Any],
        wrap: Callable[[FunctionType, FunctionType], Any],
        table: Callable[[Any], Any],
        stand_ins: Mapping[str, Any],
    ) -> None:
        super().__init__(substitutes)
        self._wrapper, self._table = wrap, table
        self._builtins = stand_ins
        self.originals = {id(new): old for old, new in substitutes.items()}
        self._open: set[int] = set()

    def _wrap(self, original: FunctionType, copy: FunctionType) -> Any:
        return self._wrapper(original, copy)

    def _code_of(self, function: FunctionType) -> Any:
        return rewrite.without_tidying(rewrite.rewritten(function.__code__) or function.__code__)

    def _captured(self, function: FunctionType, names: Sequence[str]) -> dict[str, Any]:
        used = {name: value for name, value in self._builtins.items() if name in names}
        return used | captured(function)

    def _convert_data(self, value: Any, names: Sequence[str]) -> Any:
        if isinstance(value, Enum | Number | str | bytes | type | None) or id(value) in self._open:
            return value
        self._open.add(id(value))
        try:
            frozen = self._freeze(value, names)
            if isinstance(frozen, tuple | np.ndarray):
                self._copies[id(frozen)] = frozen, frozen
                self.originals[id(frozen)] = value
            return frozen
        finally:
            self._open.remove(id(value))

    def _freeze(self, value: Any, names: Sequence[str]) -> Any:
        if isinstance(value, np.ndarray):
            self._copies[id(value)] = value, self._table(value)
            return self._copies[id(value)][1]
        if hasattr(value, "_fields") and not all(isinstance(item, Number) for item in value):
            return self._namespace(value, names)
        if type(value) in (list, tuple, range):
            return self._sequence(value, names)
        if type(value) in (set, frozenset) and _are_integers(value):
            return self._sequence(list(value), names)
        if isinstance(value, ModuleType):
            file = getattr(value, "__file__", None)
            return self._namespace(value, names) if file and not is_library_file(file) else value
        if hasattr(value, "cache_info"):
            return self.convert(value.__wrapped__)
        if hasattr(value, "__dict__") and not callable(value):
            return self._namespace(value, names)
        return value

    def _namespace(self, value: Any, names: Sequence[str]) -> ModuleType:
        """A module, since Numba reads a module's attributes as constants."""
        module = ModuleType(getattr(value, "__name__", type(value).__name__))
        for name in names:
            if not name.startswith("__") and hasattr(value, name):
                setattr(module, name, self.convert(getattr(value, name), names))
        return module

    def _sequence(self, items: Sequence[Any], names: Sequence[str]) -> Any:
        rows = all(type(item) in (list, tuple) and _are_integers(item) for item in items)
        if rows and len({len(row) for row in items}) > 1 and isinstance(items, list):
            # A tuple can be indexed by a variable only if its items have one type.
            return tuple(np.array(row, np.int64) for row in items)
        if len(items) > _LONGEST_TUPLE and (_are_integers(items) or (rows and _alike(items))):
            return self._table(np.array(items, np.int64))
        return tuple(self.convert(item, names) for item in items)


def _alike(rows: Sequence[Any]) -> bool:
    # Rows that are tuples may be moves or positions, so they stay tuples while Numba allows it.
    return len({len(row) for row in rows}) == 1 and (len(rows) > 1000 or type(rows[0]) is list)


def _are_integers(items: Iterable[Any]) -> bool:
    return all(isinstance(item, Integral) and int(item).bit_length() < 64 for item in items)
