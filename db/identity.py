"""Which game a database holds: its default file name, and the game that may read it."""

import hashlib
import os
import re
import sys
from collections.abc import Callable, Sequence
from enum import Enum, auto
from pathlib import Path

from strongsolve.db import records
from strongsolve.db.header import Header
from strongsolve.db.reader import Reader
from strongsolve.kit.errors import DatabaseError, SpecError, quoted
from strongsolve.kit.game import Game
from strongsolve.kit.version import VERSION
from strongsolve.loading.catalogue import LoadedGame, file_name_of, is_file_name, load
from strongsolve.loading.first_fingerprint import first_fingerprint
from strongsolve.loading.spec import join_spec, split_spec
from strongsolve.loading.syntax import syntax_of

GameSource = str | Path | Game | LoadedGame

# Under one basis, a fingerprint changes only with the rules.
BASIS = f"strongsolve {VERSION}, Python {sys.version_info.major}.{sys.version_info.minor}"

_LONGEST_NAME = 100


class Match(Enum):
    """Whether a database was solved under a game's present rules and parameters."""

    YES = auto()
    NO = auto()
    UNSURE = auto()  # only proving every record can tell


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


def find_file(loaded: LoadedGame) -> Path | None:
    """A spec's default file: here, or else the newest in a folder below, as a batch leaves it."""
    if (here := default_path(loaded)).exists():
        return here
    for above in ("*", "*/*"):
        if found := [file for file in Path().glob(f"{above}/{here}") if file.is_file()]:
            return max(found, key=os.path.getmtime)
    return None


def match(reader: Reader, loaded: LoadedGame) -> Match:
    header, game = reader.header, loaded.game
    if loaded.built_in != (not header.fingerprint):
        return Match.NO
    if loaded.built_in:
        same = (header.game, header.rules_version) == (loaded.spec, game.version)
        return Match.YES if same else Match.NO
    by_file = bool(loaded.sources) and is_file_name(split_spec(header.game)[0])
    if by_file and not _has_parameters(header, loaded):
        return Match.NO
    stored = header.fingerprint if by_file else header.code_fingerprint
    if header.fingerprint_basis:
        present = loaded.fingerprint if by_file else loaded.code_fingerprint
    else:
        present = first_fingerprint(game, loaded.sources_by_path if by_file else {})
    if stored == present:
        return Match.UNSURE if loaded.unseen and header.fingerprint_basis else Match.YES
    stated = header.rules_version, header.kind, header.decimals, header.metric
    if (
        header.fingerprint_basis == BASIS
        or stated != (game.version, records.kind_of(game), game.decimals, records.metric_of(game))
        or (by_file and _syntax(reader.sources()) != _syntax(loaded.sources))
    ):
        return Match.NO
    return Match.UNSURE


def doubt(header: Header, loaded: LoadedGame) -> str:
    """Why a database has to be proved before it is taken for a game's."""
    if loaded.unseen:
        return f"the rules use {loaded.unseen}, which may have changed since"
    return f"it was solved by {header.fingerprint_basis or f'strongsolve {header.program_version}'}"


def is_namesake(header: Header, loaded: LoadedGame) -> bool:
    """Whether a database has a game's name and parameters, whatever its rules were then."""
    name = split_spec(header.game)[0]
    return file_name_of(name) == file_name_of(loaded.name) and _has_parameters(header, loaded)


def find_game(
    reader: Reader, named: Sequence[GameSource], proves: Callable[[LoadedGame], bool]
) -> LoadedGame | None:
    """The game for a database: a built-in one, or one of those that the user has named.

    None if it needs a user's game and none was named. No other code is ever run. `proves` says
    whether every record follows from a game's rules.
    """
    header = reader.header
    name, words = split_spec(header.game)
    if not header.fingerprint:
        if is_file_name(name) or any(word[:1] == "@" for ws in words.values() for word in ws):
            raise reader.damaged("it names a file where a built-in game should be")
        # A user's code may be named for the sake of another database.
        named = [source for source in named if _is_a_claim(source)] or [header.game]
    if not named:
        return None
    candidates = [*filter(None, (_with_parameters(source, header.game) for source in named))]
    matches = [(match(reader, loaded), loaded) for loaded in candidates]
    sure = (loaded for found, loaded in matches if found is Match.YES)
    proved = (loaded for found, loaded in matches if found is Match.UNSURE and proves(loaded))
    if chosen := next(sure, None) or next(proved, None):
        return chosen
    if candidates and not any(is_namesake(header, loaded) for loaded in candidates):
        asked = " or ".join(quoted(loaded.spec) for loaded in candidates)
        raise DatabaseError(
            f"{reader.path} is stale, or holds another game: it was solved from "
            f"{quoted(header.game)}, not from {asked}"
        )
    raise DatabaseError(
        f"{reader.path} is stale, or holds another game: it was solved from {quoted(header.game)} "
        "under other rules than those given. Solve it again with --force"
    )


def _is_a_claim(source: GameSource) -> bool:
    """Whether naming a game says that a built-in game's database is of that one."""
    if isinstance(source, Game | LoadedGame):
        return isinstance(source, LoadedGame)
    return not is_file_name(split_spec(str(source))[0])


def _has_parameters(header: Header, loaded: LoadedGame) -> bool:
    return split_spec(header.game)[1] == split_spec(loaded.spec)[1]


def _syntax(sources: dict[str, str]) -> list[list[str]] | None:
    try:
        return [syntax_of(text) for text in sources.values()]
    except (SyntaxError, ValueError, TypeError, RecursionError):
        return None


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
