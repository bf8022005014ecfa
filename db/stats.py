"""Counts of a database's positions."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from strongsolve.db import records
from strongsolve.db.reader import Reader
from strongsolve.kit.game import Value

VALUES = ("win", "lose", "tie", "draw")


@dataclass(frozen=True)
class Stats:
    """Counts for the side to move. `unique` says whether symmetric positions are merged."""

    game: str
    scope: str
    unique: bool
    positions: int
    values: dict[str, int]
    remoteness: dict[str, dict[int, int]]
    plies: list[dict[str, int]]


def stored_counts(reader: Reader, unique: bool) -> Iterable[tuple[NDArray[Any], NDArray[Any]]]:
    """Records, and how many of all the file's positions hold each."""
    return ((rows[:, 1], rows[:, 3 if unique else 2]) for rows in reader.counts())


def summarise(
    reader: Reader,
    scope: str,
    unique: bool,
    counts: Iterable[tuple[NDArray[Any], NDArray[Any]]],
    plies: list[dict[str, int]],
) -> Stats:
    values = dict.fromkeys(VALUES, 0)
    remoteness: dict[str, Counter[int]] = {name: Counter() for name in VALUES[:3]}
    for held, numbers in counts:
        codes, distances = records.decode_many(reader.header.kind, held)
        for code in np.unique(codes):
            name, chosen = str(Value(code)), (codes == code) & (numbers > 0)
            values[name] += int(numbers[chosen].sum())
            chosen &= distances != records.NO_REMOTENESS
            for distance, number in zip(
                distances[chosen].tolist(), numbers[chosen].tolist(), strict=True
            ):
                remoteness[name][distance] += number
    by_remoteness = {name: dict(sorted(table.items())) for name, table in remoteness.items()}
    return Stats(
        reader.header.game, scope, unique, sum(values.values()), values, by_remoteness, plies
    )
