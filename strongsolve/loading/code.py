"""Whose code a function is, and what it refers to."""

import sysconfig
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

from strongsolve import games, kit

_STDLIB = (sysconfig.get_path("stdlib"), "<frozen")
_GAMES = Path(games.__file__).parent
_OWN = (
    f"{Path(kit.__file__).parent.parent}/",
    *(f"{_GAMES.with_name(name)}/" for name in ("db", "solver", "scripts")),
)


def is_library_file(filename: str) -> bool:
    """Whether a file belongs to Python, NumPy or Numba, whose code no game changes."""
    _, installed, inside = filename.partition("-packages/")
    return inside.startswith(("numpy/", "numba/")) if installed else filename.startswith(_STDLIB)


def is_own_file(filename: str) -> bool:
    """Whether a file is part of strongsolve, other than a built-in game."""
    return filename.startswith(_OWN)


def is_shipped_file(filename: str) -> bool:
    """Whether a file is part of strongsolve, a built-in game included."""
    return filename.startswith((*_OWN, f"{_GAMES}/"))


def nested_in(code: CodeType) -> Iterator[CodeType]:
    """`code`, and all the code inside it."""
    yield code
    for const in code.co_consts:
        if isinstance(const, CodeType):
            yield from nested_in(const)


def names_in(code: CodeType) -> list[str]:
    """The globals and attributes that `code` and the code nested in it may use."""
    return sorted({name for inner in nested_in(code) for name in inner.co_names})


def lines_of(code: CodeType) -> list[int]:
    """The lines on which `code` and the code nested in it stand."""
    return sorted({line for inner in nested_in(code) for *_, line in inner.co_lines() if line})


def closed_over(function: FunctionType) -> dict[str, Any]:
    """A function's closure variables, by name."""
    values = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        try:
            values[name] = cell.cell_contents
        except ValueError:
            continue
    return values


def captured(function: FunctionType) -> dict[str, Any]:
    """The globals and closure variables that a function may use, by name."""
    scope = function.__globals__
    values = {name: scope[name] for name in names_in(function.__code__) if name in scope}
    return values | closed_over(function)
