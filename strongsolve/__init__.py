"""Strongly solve games written in plain Python. Each name is imported on first use."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from strongsolve.api import Database, open_database, solve
    from strongsolve.kit import Game, PositionError, StrongsolveError, Tier, Value

__all__ = [
    "Database",
    "Game",
    "PositionError",
    "StrongsolveError",
    "Tier",
    "Value",
    "open_database",
    "solve",
]


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("strongsolve.kit.version").VERSION
    if name not in __all__:
        raise AttributeError(f"module 'strongsolve' has no attribute {name!r}")
    home = "api" if name in ("Database", "open_database", "solve") else "kit"
    return getattr(import_module(f"strongsolve.{home}"), name)


def __dir__() -> list[str]:
    return __all__
