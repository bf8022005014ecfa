"""What `find` looks for, and which records can match."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from strongsolve.db import records
from strongsolve.db.reader import Reader
from strongsolve.db.stats import VALUES, Numbers
from strongsolve.kit.errors import StrongsolveError, quoted, suggest
from strongsolve.kit.game import Game, Value


@dataclass(frozen=True)
class Criteria:
    """`Database.find` describes each field."""

    value: Value | str | None = None
    remoteness: int | None = None
    longest: bool = False
    only_move: bool = False
    zugzwang: bool = False
    unique: bool = False
    limit: int | None = None
    sample: int | None = None
    seed: int = 0

    def check(self, game: Game) -> None:
        """Refuse what makes no sense, or what the game cannot answer."""
        name = str(self.value).lower()
        if self.value is not None and name not in VALUES:
            raise StrongsolveError(f"there is no value {quoted(name)}. {suggest(name, VALUES)}")
        counts = [count for count in (self.limit, self.sample) if count is not None]
        by_remoteness = self.remoteness is not None
        for broken, message in (
            (len(counts) > 1, "give a limit or a sample, not both"),
            (any(count < 1 for count in counts), "a limit or a sample is at least 1"),
            ((self.remoteness or 0) < 0, "a remoteness is 0 or more"),
            (by_remoteness and self.longest, "ask for a remoteness or for the longest, not both"),
            (by_remoteness and game.scoring, "a scoring game has margins, and no remoteness"),
            ((by_remoteness or self.longest) and name == "draw", "a draw has no remoteness"),
            (
                self.zugzwang and not game.pass_turn,
                "this game cannot pass the turn (it has no `pass_turn`), so it has no zugzwangs",
            ),
        ):
            if broken:
                raise StrongsolveError(message)

    def matching(self, reader: Reader, held: Numbers, length: int | None) -> NDArray[np.bool_]:
        """Which records have the value, and the remoteness or size of margin `length`."""
        values, lengths = _decoded(reader, held)
        chosen = np.ones(len(held), bool) if length is None else lengths == length
        # With no value given, the longest are the longest wins.
        name = "win" if self.value is None and self.longest else str(self.value).lower()
        return chosen & (values == VALUES.index(name) + 1) if name in VALUES else chosen

    def lengths(self, reader: Reader) -> list[int | None]:
        """The lengths to look at in turn, until one has a position that passes the other tests."""
        if not self.longest:
            return [self.remoteness]
        found: list[Numbers] = []
        for rows in reader.counts():
            lengths = _decoded(reader, rows[self.matching(reader, rows[:, 1], None), 1])[1]
            lengths = np.unique(lengths[lengths >= 0])
            found.append(lengths if self.only_move or self.zugzwang else lengths[-1:])
        return list(np.unique(np.concatenate(found))[::-1].tolist())


def _decoded(reader: Reader, held: Numbers) -> tuple[NDArray[np.int8], Numbers]:
    values, remoteness = records.decode_many(reader.header.kind, held)
    return values, abs(records.margin_of(held)) if reader.header.kind == "scoring" else remoteness
