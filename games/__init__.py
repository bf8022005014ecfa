"""One file per built-in game. Modules that start with `_` load specs and users' files."""

from strongsolve.games._catalogue import LoadedGame as LoadedGame
from strongsolve.games._catalogue import game_names as game_names
from strongsolve.games._catalogue import load as load
