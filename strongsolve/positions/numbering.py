"""Gives any game its `View`: by the game's own hash, or by numbering the keys of its positions."""

import operator
import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from numbers import Integral
from typing import Protocol

from strongsolve.kit.boards.declared import declared_of
from strongsolve.kit.boards.states import state_view
from strongsolve.kit.errors import ContractError
from strongsolve.kit.game import (
    HASH_LIMIT,
    Game,
    Position,
    example_position,
    is_hashless,
    is_position,
)
from strongsolve.kit.text import plain_text
from strongsolve.kit.view import View, as_written
from strongsolve.positions.keys import HashKeys, Keys
from strongsolve.positions.packing import Digit, packed_view
from strongsolve.positions.reading import read_literal
from strongsolve.positions.survey import survey
from strongsolve.positions.views import Numbers, make_view

IMAGE_BITS = 20  # of a number, in a game with symmetries

_RECENT = 1 << 16


class Stored(Protocol):
    """The keys of a database's canonical positions."""

    def __len__(self) -> int: ...
    def key_in(self, slot: int) -> bytes: ...
    def slot_of(self, identity: bytes) -> int | None: ...


def image_bits(game: Game) -> int:
    return IMAGE_BITS if game.symmetries else 0


def is_own_hash(position: Position) -> bool:
    return isinstance(position, Integral) and 0 <= int(position) < HASH_LIMIT


def on_integers(game: Game) -> Game:
    """The game itself if the kernels can take its positions, and else a view of it."""
    if isinstance(game, View):
        return game
    if declared := declared_of(game):
        return state_view(game, declared)
    if is_hashless(game):
        return game if is_own_hash(game.start) else keyed_view(game)
    return game if is_position(example_position(game)) else _hashed_view(game)


def on_any_values(game: Game) -> Game:
    """Like `on_integers`, but with a number for whatever play may lead to."""
    return keyed_view(as_written(game)) if is_hashless(game) else on_integers(game)


def for_kernels(game: Game, digits: Sequence[Digit] | None) -> Game | None:
    """The form of a game whose numbers are hashes, which a database can hold. Not all have one."""
    if digits:
        return packed_view(game, digits)
    return on_integers(game) if not is_hashless(game) or is_own_hash(game.start) else None


def keyed_view(game: Game, keys: Keys | None = None, stored: Stored | None = None) -> View:
    numbering = _Numbering(keys := keys or Keys(game), stored, image_bits(game))
    number_of, value_of = numbering.number_of, numbering.value_of
    numbers = Numbers(number_of, value_of, number_of, lambda at: keys.watch(at, keys.encode(at)))
    view = make_view(game, numbers, compiles=False)
    return _with_strings(view, numbering) if keys.layout.get("some_are_text") else view


def with_more_numbers(packed: View) -> View:
    """The same numbers, and for a position that has none, one from the top of the range down."""
    keyed = keyed_view(packed.written)

    def number_of(position: Position) -> int:
        number = packed.number_of(position)
        return int(number if number >= 0 else HASH_LIMIT - 1 - keyed.number_of(position))

    def value_of(number: int) -> Position:
        position = packed.value_of(number)
        is_packed = packed.number_of(position) == number
        return position if is_packed else keyed.value_of(HASH_LIMIT - 1 - number)

    return make_view(packed.written, Numbers(number_of, value_of, number_of), compiles=False)


def _with_strings(view: View, numbering: "_Numbering") -> View:
    """For a game in which only some positions are strings. `"1"` is `1`, and then `1` is `(1)`."""

    def read(given: str) -> Position:
        with suppress(Exception):
            if numbering.is_stored(view.number_of(given)):
                return given
        return read_literal(given, survey(view).classes)

    def write(number: int) -> str:
        written = plain_text(view.written, value := view.value_of(number))
        while not isinstance(value, str) and isinstance(read(written), str):
            written = f"({written})"
        return written

    own_text = view.written.position_text and view.position_text
    return replace(view, read=read, position_text=own_text or write)


def _hashed_view(game: Game) -> View:
    keys = HashKeys(game)

    def number_of(position: Position) -> int:
        try:
            return operator.index(game.hash(position))
        except (TypeError, AttributeError):
            return -1

    if keys.watch(example_position(game), b"0") is None:
        return make_view(game, Numbers(number_of, game.unhash, game.hash), compiles=True)
    numbers = Numbers(number_of, game.unhash, game.hash, lambda at: keys.watch(at, keys.encode(at)))
    return make_view(game, numbers, compiles=False)


class _Numbering:
    """A number is a slot, then which of its images is meant, so the canonical one has the least.

    Positions that are not stored get the slots after those that are, as they are met.
    """

    def __init__(self, keys: Keys, stored: Stored | None, bits: int) -> None:
        self._keys, self._stored, self._bits = keys, stored, bits
        self._first_met = len(stored) if stored else 0
        self._met, self._slots = list[bytes](), dict[bytes, int]()
        self._recent, self._lock = dict[bytes, int](), threading.Lock()

    def number_of(self, position: Position) -> int:
        keys = self._keys
        key = keys.encode(position)
        if (number := self._recent.get(key)) is not None:
            return number
        orbit = keys.orbit(position) if self._bits else [key]
        if len(orbit) > 1 << self._bits:
            raise ContractError("symmetries", f"a position has {len(orbit):,} images")
        first = self._slot(orbit[0]) << self._bits
        number = first + orbit.index(key)
        if len(self._recent) > _RECENT:
            self._recent = {}
        self._recent[key] = number
        return number

    def is_stored(self, number: int) -> bool:
        return number >> self._bits < self._first_met

    def value_of(self, number: int) -> Position:
        slot, image = divmod(int(number), 1 << self._bits)
        if slot < 0:
            raise LookupError(number)
        if self._stored and slot < self._first_met:
            position = self._keys.decode(self._stored.key_in(slot))
        else:
            position = self._keys.decode(self._met[slot - self._first_met])
        return self._keys.decode(self._keys.orbit(position)[image]) if image else position

    def _slot(self, key: bytes) -> int:
        identity = self._keys.identity(key)
        if self._stored and (slot := self._stored.slot_of(identity)) is not None:
            return slot
        with self._lock:
            if identity not in self._slots:
                self._slots[identity] = self._first_met + len(self._met)
                self._met.append(key)
            return self._slots[identity]
