"""Reads a value as Python writes it. Nothing is evaluated, and only a game's classes are made."""

import ast
import dataclasses
import re
import warnings
from collections.abc import Sequence
from contextlib import suppress
from enum import Enum
from functools import reduce
from operator import or_
from typing import Any

import numpy as np

from strongsolve.kit.boards.cells import Cells, cells_of
from strongsolve.kit.errors import MalformedPositionError, quoted
from strongsolve.kit.literals import from_library, is_frozen
from strongsolve.positions.survey import build

_LONGEST = 1 << 20
_STRING = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
_NOT_PYTHON = re.compile(
    rf"""({_STRING})|<(\w+)(?:\.([\w|]+))?: (?:{_STRING}|[^<>'"])*>|(?<!\w)\w+\.<locals>\."""
)


def read_literal(text: str, classes: Sequence[type]) -> Any:
    try:
        if len(text) > _LONGEST:
            raise SyntaxError
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(_NOT_PYTHON.sub(_as_python, text).strip(), mode="eval")
        return _Reader(classes).value(tree.body)
    except MalformedPositionError:
        raise
    except (
        SyntaxError,
        RecursionError,
        MemoryError,
        TypeError,
        ValueError,
        LookupError,
        ArithmeticError,
    ):
        raise MalformedPositionError("it is not a value as Python writes it") from None


def _as_python(match: re.Match[str]) -> str:
    """`<Side.X: 1>` becomes `Side.X`."""
    string, cls, members = match.groups()
    if not cls:
        return string or ""
    return "|".join(f"{cls}.{name}" for name in members.split("|")) if members else f"{cls}(0)"


class _Reader:
    def __init__(self, classes: Sequence[type]) -> None:
        self._classes = classes

    def value(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(value) if value is not ...:
                return value
            case ast.Name("inf" | "nan" as name):
                return float(name)
            case ast.UnaryOp(ast.USub(), ast.Constant() | ast.Name() as number):
                return -self.value(number)
            case ast.Tuple(items) | ast.List(items) | ast.Set(items):
                kind = {ast.Tuple: tuple, ast.List: list, ast.Set: set}[type(node)]
                return kind(map(self.value, items))
            case ast.Dict(keys, items) if None not in keys:
                return dict(
                    zip(map(self.value, filter(None, keys)), map(self.value, items), strict=True)
                )
            case ast.Attribute(ast.Name(name), member) if issubclass(
                cls := self._class(name), Enum
            ):
                return cls[member]
            case ast.BinOp(left, ast.BitOr(), ast.Attribute() as right):
                return reduce(or_, map(self.value, (left, right)))
            case ast.Call(ast.Name(name) | ast.Attribute(_, name), given, keywords):
                named = {str(one.arg): self.value(one.value) for one in keywords}
                return self._call(name, [*map(self.value, given)], named)
        raise SyntaxError

    def _call(self, name: str, given: list[Any], named: dict[str, Any]) -> Any:
        if name in ("set", "frozenset"):
            return (set if name == "set" else frozenset)(*given, **named)
        if name == "Cells" and name not in [cls.__name__ for cls in self._classes]:
            return cells_of(*given, **named) if "bits" in named else Cells(*given, **named)
        if name == "array":
            (items,), dtype = given, named.pop("dtype", None)
            if named or not isinstance(items, list) or np.dtype(dtype).kind not in "biuf":
                raise SyntaxError
            return np.array(items, dtype)
        if name not in [cls.__name__ for cls in self._classes] and not named:
            with suppress(LookupError):
                return from_library(name, *given)
        cls = self._class(name)
        if issubclass(cls, Enum):
            (value,) = given
            return cls(value)
        names, defaults = _fields(cls, named)
        fields = defaults | dict(zip(names, given, strict=False)) | named
        if len(given) > len(names) or fields.keys() != set(names):
            raise MalformedPositionError(f"a {name} has the fields {', '.join(names)}")
        return build(cls, fields)

    def _class(self, name: str) -> Any:
        found = [cls for cls in self._classes if cls.__name__ == name]
        if len(found) != 1:
            how_many = "more than one class" if found else "no class"
            raise MalformedPositionError(f"the game has {how_many} called {quoted(name)}")
        return found[0]


def _fields(cls: Any, named: dict[str, Any]) -> tuple[list[str], dict[str, Any]]:
    """The names of a class's fields, and their defaults."""
    if not dataclasses.is_dataclass(cls):
        return list(getattr(cls, "_fields", named)), getattr(cls, "_field_defaults", {})
    fields = dataclasses.fields(cls)
    defaults = {one.name: one.default for one in fields if one.default is not dataclasses.MISSING}
    names = [one.name for one in fields]
    return names if is_frozen(cls) else list(dict.fromkeys([*names, *named])), defaults
