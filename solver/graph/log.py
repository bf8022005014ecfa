"""The graph as it is found, kept in pieces. They are also the checkpoints of the exploration."""

import uuid
from collections.abc import Iterator
from itertools import count

import numpy as np

from strongsolve.solver.compiler.machine import Array
from strongsolve.solver.graph import key_set
from strongsolve.solver.graph.expansion import Stretch
from strongsolve.solver.run.members import QUICKEST
from strongsolve.solver.run.workdir import WorkDir

PIECE_ITEMS = 1 << 17  # positions and moves


class Log:
    """Positions are numbered as they are found, and expanded in that order.

    Each piece names the one before it, so that none is taken from a run that numbered otherwise.
    """

    def __init__(self, work: WorkDir) -> None:
        self.found = self.expanded = self.moves = self._pieces = self._unsaved = 0
        self._work, self._latest = work, ""
        self._stretches, self._rows = list[Stretch](), list[bytes]()
        while (notes := work.notes(_name(self._pieces))) and notes["after"] == self._latest:
            self.found, self.expanded, self.moves = notes["counts"]
            self._pieces, self._latest = self._pieces + 1, notes["name"]

    @property
    def is_due(self) -> bool:
        return self._unsaved >= PIECE_ITEMS

    def add_keys(self, row: bytes, found: int) -> None:
        self._rows.append(row)
        self._unsaved += len(row) // 16
        self.found = found

    def add(self, stretch: Stretch) -> None:
        self._stretches.append(stretch)
        self.expanded += len(stretch.degrees)
        self.moves += len(stretch.children)
        self._unsaved += len(stretch.degrees) + len(stretch.children)

    def save(self, durable: bool = False) -> None:
        if not self._stretches:
            return
        name, counts = uuid.uuid4().hex, [self.found, self.expanded, self.moves]
        notes = {"name": name, "after": self._latest, "counts": counts}
        arrays = self._joined()._asdict() | {"keys": np.frombuffer(b"".join(self._rows), np.uint8)}
        self._work.save(_name(self._pieces), notes, arrays.items(), durable, QUICKEST)
        self._stretches, self._rows, self._unsaved = [], [], 0
        self._pieces, self._latest = self._pieces + 1, name

    def stretches(self) -> Iterator[tuple[int, Stretch]]:
        """Each with the number of its first position."""
        first = 0
        for number in range(self._pieces):
            with self._work.open(_name(number)) as piece:
                stretch = Stretch(*map(piece.array, Stretch._fields))
            yield first, stretch
            first += len(stretch.degrees)
        if self._stretches:
            yield first, self._joined()

    def column(self, field: str) -> Array:
        """One field of all the stretches."""
        return np.concatenate([*self._arrays(field), *(getattr(s, field) for s in self._stretches)])

    def keys(self) -> Iterator[list[bytes]]:
        """All of them in order, some at a time."""
        for row in self._arrays("keys"):
            yield key_set.split(row.tobytes())
        yield key_set.split(b"".join(self._rows))

    def keys_of(self, numbers: list[int]) -> list[bytes]:
        found, wanted, counter = dict[int, bytes](), set(numbers), count()
        for keys in self.keys():
            found |= {n: key for key, n in zip(keys, counter, strict=False) if n in wanted}
        return [found[number] for number in numbers]

    def _arrays(self, name: str) -> Iterator[Array]:
        for number in range(self._pieces):
            with self._work.open(_name(number)) as piece:
                yield piece.array(name)

    def _joined(self) -> Stretch:
        self._stretches = [Stretch(*map(np.concatenate, zip(*self._stretches, strict=True)))]
        return self._stretches[0]


def _name(number: int) -> str:
    return f"graph-{number}"
