"""Whose code a function is, and what it refers to."""

import sysconfig
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

from strongsolve import games, kit
from strongsolve.system import with_slashes

_STDLIB = (with_slashes(f"{sysconfig.get_path('stdlib')}/"), "<frozen")
_GAMES = Path(games.__file__).parent
_OWN_FOLDERS = Path(kit.__file__).parents[1], *map(_GAMES.with_name, ("db", "solver", "scripts"))
_OWN = tuple(with_slashes(f"{folder}/") for folder in _OWN_FOLDERS)
_SHIPPED = (*_OWN, with_slashes(f"{_GAMES}/"))


def is_installed_file(filename: str) -> bool:
    return "-packages/" in with_slashes(filename)


def is_library_file(filename: str) -> bool:
    """Whether a file belongs to Python, NumPy or Numba, whose code no game changes."""
    above, installed, inside = with_slashes(filename).partition("-packages/")
    return inside.startswith(("numpy/", "numba/")) if installed else above.startswith(_STDLIB)


def is_own_file(filename: str) -> bool:
    """Whether a file is part of strongsolve, other than a built-in game."""
    return with_slashes(filename).startswith(_OWN)


def is_shipped_file(filename: str) -> bool:
    """Whether a file is part of strongsolve, a built-in game included."""
    return with_slashes(filename).startswith(_SHIPPED)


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
