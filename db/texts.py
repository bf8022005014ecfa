"""Finds a position by its text, for a game that writes positions and cannot read them."""

import threading
import zlib
from array import array
from collections.abc import Iterator

import numpy as np

from strongsolve.db.reader import Reader
from strongsolve.kit import text
from strongsolve.kit.errors import PositionError, quoted
from strongsolve.kit.game import Game, Position
from strongsolve.kit.view import as_written, value_of


class Texts:
    """The first search writes every position in the database, and keeps a checksum of each."""

    def __init__(self, reader: Reader, game: Game) -> None:
        self._reader, self._game, self._lock = reader, game, threading.Lock()
        self._sums, self._hashes = array("I"), array("q")

    def find(self, given: str) -> Position | None:
        game = self._game
        with self._lock:
            if not self._sums:
                self._write_all()
        chosen = np.frombuffer(self._sums, np.uint32) == _checksum(given)
        numbers = np.unique(np.frombuffer(self._hashes, np.int64)[chosen]).tolist()
        found = {
            game.hash(image): image
            for number in numbers
            for image in self._images(number)
            if text.position_text(game, image).strip() == given.strip()
        }
        if len(found) > 1:
            values = (value_of(game, position) for position in list(found.values())[:2])
            both = " and ".join(quoted(text.plain_text(as_written(game), one)) for one in values)
            raise PositionError(
                f"{quoted(given)} is the text of more than one position, such as {both}: "
                "give one of those"
            )
        return next(iter(found.values()), None)

    def _write_all(self) -> None:
        reader, sums, hashes = self._reader, array("I"), array("q")
        for segment in reader.segments():
            for chunk in reader.stored_chunks(segment):
                for number in map(reader.hash_in, reader.filled_slots(segment, chunk).tolist()):
                    for image in self._images(number):
                        sums.append(_checksum(text.position_text(self._game, image)))
                        hashes.append(number)
        self._sums, self._hashes = sums, hashes

    def _images(self, number: int) -> Iterator[Position]:
        game = self._game
        yield (position := game.unhash(number))
        yield from game.symmetries(position) if game.symmetries else ()


def _checksum(written: str) -> int:
    return zlib.crc32(written.strip().encode(errors="replace"))
