"""Joins a solve's finished segments into one HDF5 file, which appears whole or not at all."""

import io
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray

from strongsolve import system
from strongsolve.db.header import Header
from strongsolve.db.layout import COUNT_COLUMNS, GZIP_LEVEL, Segment, chunk_length, compress


class Writer:
    """Adds the parts of a database to a new file. `create` makes one."""

    def __init__(self, file: Any, check_disk: Callable[[], None]) -> None:
        self._file, self._check_disk = file, check_disk
        self._records = file.create_group("records")
        width = len(COUNT_COLUMNS)
        self._counts = file.create_dataset(
            "counts", (0, width), "<i8", maxshape=(None, width), chunks=(512, width), **_FILTERS
        )

    def add_segment(
        self, segment: Segment, dtype: Any, chunks: Iterable[tuple[int, bytes]]
    ) -> None:
        """A segment's records, already compressed."""
        self._add(self._records, str(segment.first), segment.last - segment.first, dtype, chunks)

    def add_counts(self, rows: NDArray[Any]) -> None:
        """More rows of the table of counts."""
        if len(rows):
            self._counts.resize(len(self._counts) + len(rows), axis=0)
            self._counts[-len(rows) :] = rows
            self._check_disk()

    def add_layout(self, bounds: Sequence[int], hashes: NDArray[np.int64] | None) -> None:
        """Where the tiers start, and which hash each slot has if they were discovered."""
        self._add_array("tiers", np.array(bounds, "<i8"))
        if hashes is not None:
            self._add_array("hashes", hashes)
            self._add_array("hash_index", hashes[:: chunk_length(len(hashes), 8)].copy())

    def add_positions(self, positions: Mapping[str, Any]) -> None:
        """How the hashes stand for positions, where the game does not say."""
        self._add_json("positions", positions)

    def add_chunks(
        self, name: str, length: int, dtype: Any, chunks: Iterable[tuple[int, bytes]]
    ) -> None:
        self._add(self._file, name, length, dtype, chunks)

    def add_header(self, header: Header, sources: Mapping[str, str]) -> None:
        """The attributes, and the text of a user's files."""
        self._file.attrs.update(header.attributes(_format_of(self._file)))
        self._add_json("sources", sources)

    def _add_json(self, name: str, value: Mapping[str, Any]) -> None:
        self._add_array(name, np.frombuffer(json.dumps(value).encode(), np.uint8))

    def _add_array(self, name: str, array: NDArray[Any]) -> None:
        self._add(self._file, name, len(array), array.dtype, compress(array))

    def _add(
        self, group: Any, name: str, length: int, dtype: Any, chunks: Iterable[tuple[int, bytes]]
    ) -> None:
        step = chunk_length(length, np.dtype(dtype).itemsize)
        dataset = group.create_dataset(name, (length,), dtype, chunks=(step,), **_FILTERS)
        for number, data in chunks:
            dataset.id.write_direct_chunk((number * step,), data)
            self._check_disk()


_FILTERS = {"shuffle": True, "compression": "gzip", "compression_opts": GZIP_LEVEL}


@contextmanager
def create(draft: Path) -> Iterator[Writer]:
    """Write a file all the way to the disk, or leave none."""
    with _writing(draft, "w") as (file, check_disk):
        yield Writer(file, check_disk)


def rewrite_header(draft: Path, header: Header) -> None:
    """Change the header of a draft, which nobody else has open."""
    with _writing(draft, "r+") as (file, _):
        file.attrs.update(header.attributes(_format_of(file)))


def _format_of(file: Any) -> int:
    return 2 if "positions" in file else 1


@contextmanager
def _writing(draft: Path, mode: str) -> Iterator[tuple[Any, Callable[[], None]]]:
    try:
        with _PatientFile(draft, f"{mode[0]}+") as raw:
            with h5py.File(raw, mode, libver=("v110", "v110")) as file:
                yield file, raw.raise_failure
            raw.raise_failure()
            system.sync_file(raw.fileno())
    except BaseException:
        draft.unlink(missing_ok=True)
        raise


def publish(draft: Path, path: Path) -> None:
    """Put a finished draft in place. Readers of an old `path` keep what they opened."""
    system.replace(draft, path)
    system.sync_folder(path.parent)


class _PatientFile(io.FileIO):
    """HDF5 can crash when a write fails, so a failure is hidden from it and raised outside it."""

    _failure: OSError | None = None

    def write(self, data: Any) -> int:
        rest = memoryview(data).cast("B")
        size = len(rest)
        try:
            while rest and not self._failure:
                rest = rest[super().write(rest) :]
        except OSError as error:
            self._failure = error
        return size

    def truncate(self, size: int | None = None) -> int:
        try:
            return super().truncate(size)
        except OSError as error:
            self._failure = error
            return size or 0

    def raise_failure(self) -> None:
        if self._failure:
            raise self._failure
