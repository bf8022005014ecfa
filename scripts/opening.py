"""The databases that a command's arguments name: files, specs' default files, and folders."""

import re
import sys
from contextlib import ExitStack
from pathlib import Path

from strongsolve import system
from strongsolve.api import Database, open_database
from strongsolve.kit.errors import DatabaseError, StrongsolveError


def files_in(folder: Path) -> list[Path]:
    """A folder's databases, with `size=9` before `size=10`."""

    def order(file: Path) -> tuple[str, str]:
        return re.sub(r"\d+", lambda digits: digits[0].zfill(20), file.name), file.name

    return sorted(folder.glob("[!.]*.h5"), key=order)


def open_all(stack: ExitStack, word: str, games: list[str]) -> list[Database]:
    """The one that a word names, or all in a folder that can be read."""
    if not (folder := system.expanded(word)).is_dir():
        return [open_one(stack, word, games)]
    databases = []
    for file in files_in(folder):
        try:
            databases.append(open_one(stack, str(file), games))
        except StrongsolveError as error:
            print(f"skipping {file.name}: {error}", file=sys.stderr)
    if not databases:
        raise DatabaseError(f"{folder} holds no database that can be read")
    return databases


def open_one(stack: ExitStack, name: str, games: list[str]) -> Database:
    database = stack.enter_context(open_database(name, games))
    database.game  # noqa: B018 (refuses a user's game that was not named)
    return database
