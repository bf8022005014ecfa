"""One file per built-in game. Modules that start with `_` load specs and users' files."""

from strongsolve.games._catalogue import LoadedGame, game_names, load

__all__ = ["LoadedGame", "game_names", "load"]
