"""The folder beside the output in which a solve keeps its pieces until it joins them.

A piece is a zip file of chunks, written under another name and then renamed. One that is missing
or fails its checksums is simply made again.
"""

import io
import json
import os
import uuid
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

from strongsolve import system
from strongsolve.db import layout
from strongsolve.kit.errors import StrongsolveError
from strongsolve.solver.compiler.machine import Array

_CHUNKS_PER_ENTRY = 256
_OURS = ("*.piece", "*.draft")


class Piece:
    """A piece that is open for reading: `notes`, and arrays by name."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        contents = json.loads(archive.read("contents"))
        self.notes: dict[str, Any] = contents["notes"]
        self._arrays: dict[str, tuple[str, int, int]] = contents["arrays"]

    def names(self, prefix: str) -> list[str]:
        return [name for name in self._arrays if name.startswith(prefix)]

    def is_empty(self, name: str) -> bool:
        """Whether an array is all zeros."""
        return not self._arrays[name][2]

    def length(self, name: str) -> int:
        return self._arrays[name][1]

    def dtype(self, name: str) -> Any:
        return np.dtype(self._arrays[name][0])

    def chunks(self, name: str) -> Iterator[tuple[int, bytes]]:
        """An array's compressed chunks, as the database stores them."""
        for entry in range(self._arrays[name][2]):
            data = self._archive.read(f"{name}/{entry}")
            place = 0
            while place < len(data):
                number, size = divmod(int.from_bytes(data[place : place + 8], "little"), 1 << 16)
                place += 8 + size
                yield number, data[place - size : place]

    def array(self, name: str, into: Array | None = None) -> Array:
        """An array, in new memory or in `into`, which holds zeros."""
        if into is None:
            into = np.zeros(self.length(name), self.dtype(name))
        return layout.decompress(self.chunks(name), into) if len(into) else into

    def blobs(self, prefix: str) -> Iterator[tuple[str, bytes]]:
        """Those whose names start so, each with the rest of its name."""
        for name in self._archive.namelist():
            if name.startswith(prefix):
                yield name.removeprefix(prefix), self._archive.read(name)

    def merge(self, name: str, words: Array) -> None:
        """Add a bitmap's bits to `words`."""
        step = layout.chunk_length(len(words), words.itemsize)
        for number, data in self.chunks(name):
            some = words[number * step : (number + 1) * step]
            some |= layout.decompress_chunk(data, step, words.dtype)[: len(some)]


class WorkDir:
    """Pieces by name. Threads and processes may write the same piece at once.

    Each file's name starts with the `mark` of the job that made it, so that not even a worker
    left over from another job can put a piece in this one's way.
    """

    def __init__(self, folder: Path, mark: str = "") -> None:
        self.folder, self.mark = folder, mark

    def adopt(self, mark: str) -> None:
        """Take on a job, and remove the pieces of any other."""
        self.mark = mark
        for file in self.folder.glob("*.piece"):
            if not file.name.startswith(f"{mark}-"):
                file.unlink(missing_ok=True)

    def save(
        self,
        name: str,
        notes: Mapping[str, Any],
        arrays: Iterable[tuple[str, Array]],
        durable: bool = False,
        level: int = layout.GZIP_LEVEL,
        blobs: Iterable[tuple[str, bytes]] = (),
    ) -> None:
        """Arrays are read in order. Only a `durable` piece is sure to outlast a power cut."""
        draft = self.draft()
        try:
            with draft.open("wb") as file:
                with zipfile.ZipFile(file, "w") as archive:
                    shapes = {key: _add(archive, key, array, level) for key, array in arrays}
                    for key, data in blobs:
                        archive.writestr(key, data)
                    archive.writestr("contents", json.dumps({"notes": notes, "arrays": shapes}))
                if durable:
                    file.flush()
                    system.sync_file(file.fileno())
            system.replace(draft, self._path(name))
        finally:
            draft.unlink(missing_ok=True)

    @contextmanager
    def open(self, name: str) -> Iterator[Piece]:
        """A piece that is known to be there."""
        try:
            with _archive(self._path(name)) as archive:
                yield Piece(archive)
        except (zipfile.BadZipFile, FileNotFoundError):
            raise StrongsolveError(
                f"{self._path(name)} was damaged or removed during the solve: run it again"
            ) from None

    def notes(self, name: str) -> dict[str, Any] | None:
        """A piece's notes, if it is there and whole."""
        with suppress(Exception), _archive(self._path(name)) as archive:
            piece = Piece(archive)
            return piece.notes if archive.testzip() is None else None
        return None

    def remove(self, name: str) -> None:
        self._path(name).unlink(missing_ok=True)

    def has(self, name: str) -> bool:
        return self._path(name).exists()

    def draft(self) -> Path:
        """A new name to write under."""
        return self.folder / f"{uuid.uuid4().hex}.draft"

    @contextmanager
    def token(self) -> Iterator[Path]:
        """A file that is there for a while, by which others can tell that they see this folder."""
        (token := self.draft()).touch()
        try:
            yield token
        finally:
            token.unlink(missing_ok=True)

    @contextmanager
    def for_now(self) -> Iterator[None]:
        """This job's pieces go afterwards, and those of others stay."""
        try:
            yield
        finally:
            self.clear([f"{self.mark}-*.piece"])

    def size(self) -> int:
        return sum(file.stat().st_size for file in self.folder.glob("*.piece"))

    def count(self) -> int:
        return len(list(self.folder.glob("*.piece")))

    def keep_only(self, names: Iterable[str]) -> None:
        for file in set(self.folder.glob("*.piece")) - set(map(self._path, names)):
            file.unlink(missing_ok=True)

    def clear(self, patterns: Iterable[str] = _OURS) -> None:
        for pattern in patterns:
            for file in self.folder.glob(pattern):
                file.unlink(missing_ok=True)

    def _path(self, name: str) -> Path:
        return self.folder / f"{self.mark}-{name}.piece"


class NoWorkDir(WorkDir):
    """Keeps nothing, for a pass that is not to be resumed."""

    def __init__(self) -> None:
        super().__init__(Path(os.devnull))

    def save(self, name: str, *_: Any, **__: Any) -> None:
        return

    def notes(self, name: str) -> None:
        return

    def remove(self, name: str) -> None:
        return


@contextmanager
def locked(output: Path) -> Iterator[WorkDir]:
    """The work folder for an output, held against other solves. An empty one is removed after."""
    work = WorkDir(system.long_path(output.with_name(output.name + ".work")))
    try:
        with system.holding_folder(work.folder):
            work.clear(["*.draft"])
            yield work
    except system.InUse:
        raise StrongsolveError(f"another solve is writing {output}") from None


@contextmanager
def _archive(path: Path) -> Iterator[zipfile.ZipFile]:
    with io.BufferedReader(system.SharedFile(path)) as file, zipfile.ZipFile(file) as archive:
        yield archive


def _add(archive: zipfile.ZipFile, name: str, array: Array, level: int) -> tuple[str, int, int]:
    entries, batch = 0, list[bytes]()

    def flush() -> None:
        nonlocal entries
        archive.writestr(f"{name}/{entries}", b"".join(batch))
        entries += 1
        batch.clear()

    for number, data in layout.compress(array, level) if len(array) else ():
        batch.append((number << 16 | len(data)).to_bytes(8, "little") + data)
        if len(batch) == _CHUNKS_PER_ENTRY:
            flush()
    if batch:
        flush()
    return array.dtype.str, len(array), entries
