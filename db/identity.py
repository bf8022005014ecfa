"""Which game a database holds: its default file name, and the game that may read it."""

import hashlib
import re
from collections.abc import Sequence
from pathlib import Path

from strongsolve.db.header import Header
from strongsolve.db.reader import Reader
from strongsolve.games import LoadedGame, load
from strongsolve.games._catalogue import is_file_name
from strongsolve.games._spec import join_spec, split_spec
from strongsolve.kit.errors import DatabaseError, SpecError, quoted
from strongsolve.kit.game import Game

GameSource = str | Path | Game | LoadedGame

_LONGEST_NAME = 100


def default_path(loaded: LoadedGame, start: str | None = None) -> Path:
    """The file, in the current folder, that a spec stands for."""
    spec = join_spec(Path(loaded.name).stem, loaded.parameters)
    name = spec.replace(":", "_", 1)
    if not loaded.built_in:
        # A user's quixo.py must not take the built-in game's file.
        name = name.replace(Path(loaded.name).stem, Path(loaded.name).name, 1)
    tidy = re.sub(r"[^\w.,=+-]", "_", name, flags=re.ASCII)
    if start is not None or tidy != name or len(name) > _LONGEST_NAME:
        mark = hashlib.sha256(f"{spec} {start}".encode(errors="replace")).hexdigest()[:10]
        tidy = f"{tidy[: _LONGEST_NAME - 40]}_{'' if start is None else 'from_'}{mark}"
    return Path(f"{tidy}.h5")


def holds(header: Header, loaded: LoadedGame) -> bool:
    """Whether a database was solved under a game's present rules and parameters."""
    if loaded.built_in:
        return (header.game, header.rules_version) == (loaded.spec, loaded.game.version)
    if loaded.sources and is_file_name(split_spec(header.game)[0]):
        return header.fingerprint == loaded.fingerprint
    return header.code_fingerprint == loaded.code_fingerprint


def is_namesake(header: Header, loaded: LoadedGame) -> bool:
    """Whether a database has a game's name and parameters, whatever its rules were then."""
    name, words = split_spec(header.game)
    return Path(name).name == Path(loaded.name).name and words == split_spec(loaded.spec)[1]


def find_game(reader: Reader, named: Sequence[GameSource]) -> LoadedGame | None:
    """The game for a database: a built-in one, or one of those that the user has named.

    None if it needs a user's game and none was named. No other code is ever run.
    """
    header = reader.header
    name, words = split_spec(header.game)
    if not header.fingerprint:
        if is_file_name(name) or any(word[:1] == "@" for ws in words.values() for word in ws):
            raise reader.damaged("it names a file where a built-in game should be")
        named = [header.game]
    candidates = [_with_parameters(source, header.game) for source in named]
    for loaded in filter(None, candidates):
        if holds(header, loaded):
            return loaded
    if not named:
        return None
    raise DatabaseError(
        f"{reader.path} is stale, or holds another game: it was solved from {quoted(header.game)} "
        "under other rules than those given. Solve it again with --force"
    )


def _with_parameters(source: GameSource, solved_spec: str) -> LoadedGame | None:
    """A file named without parameters gets those of the database."""
    if not isinstance(source, str | Path) or split_spec(str(source))[1]:
        return load(source)
    words = split_spec(solved_spec)[1]
    if any(word.startswith("@") for values in words.values() for word in values):
        return None
    try:
        return load(join_spec(str(source), words))
    except SpecError:
        # The file may be another database's game, with other parameters.
        if not words:
            raise
        return load(source)
