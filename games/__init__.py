"""One file per built-in game."""

from importlib import import_module
from typing import Any


def __getattr__(name: str) -> Any:
    # Release 0.1.0 had these here.
    if name in ("LoadedGame", "game_names", "load"):
        return getattr(import_module("strongsolve.loading.catalogue"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
