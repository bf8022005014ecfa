"""From a key back to its position. It makes only plain values and the game's own classes."""

import dataclasses
from collections.abc import Callable, Iterator, Sequence
from enum import Flag
from functools import cache, cached_property
from typing import Any, TypeAlias

import numpy as np

from strongsolve.kit.boards.cells import Cells
from strongsolve.kit.literals import from_library
from strongsolve.positions import encoding, marks
from strongsolve.positions.survey import build

_Reader: TypeAlias = Callable[["Decoder", bytes], Any]
_TUPLE, _INTEGER = marks.TUPLE[0], marks.INTEGER[0]
_STYLED = {marks.BOOL: bool, marks.FLOAT: float, marks.THAWED: set, marks.CELLS: Cells}
_SHORT = 4  # a longer integer is not likely to come again


class Decoder(dict[bytes, Any]):
    """`decode(key)` is a position that shares nothing that can change with any other.

    As a dict, this remembers the values that cannot change, at one depth in positions.
    """

    def __init__(self, classes: Sequence[Any], depth: int = 0) -> None:
        self.classes, self._depth = classes, depth
        self._separator = bytes([marks.SEPARATORS[depth]])

    def decode(self, key: bytes) -> Any:
        if key[0] == _TUPLE and len(key) > 1:  # the commonest, without two more calls
            return tuple(map(self.deeper.__getitem__, key[1:].split(self._separator)))
        return _READERS[key[0]](self, key)

    def parts(self, key: bytes) -> Iterator[Any]:
        keys = key[1:].split(self._separator) if len(key) > 1 else ()
        return map(self.deeper.__getitem__, keys) if keys else iter(())

    @cached_property
    def deeper(self) -> "Decoder":
        return Decoder(self.classes, self._depth + 1)

    def __missing__(self, key: bytes) -> Any:
        if key[0] == _INTEGER and len(key) > _SHORT:
            return int(key[1:], 16)
        value = self.decode(key)
        if not key.translate(None, marks.UNCHANGING):
            if len(self) >= encoding.MOST_REMEMBERED // 2:
                self.clear()
            self[key] = value
        return value


def _styled(decoder: Decoder, key: bytes) -> Any:
    body = key.lstrip(marks.STYLES)
    style, kind = key[: -len(body)], key[:1]
    if kind == marks.CARRIED:
        return _record(decoder, body, decoder.deeper.decode(marks.carried_by(style)))
    value = decoder.decode(body)
    if kind == marks.CLASS:
        cls = decoder.classes[marks.class_in(style)]
        return tuple.__new__(cls, value) if isinstance(value, tuple) else cls(value)
    if kind == marks.ORDER:
        order = map(int, marks.carried_by(style).split(b","))
        return dict(item for _, item in sorted(zip(order, value.items(), strict=True)))
    return _STYLED[kind](value)


def _record(decoder: Decoder, key: bytes, carried: tuple[Any, ...] = ()) -> Any:
    number, *values = decoder.parts(key)
    cls = decoder.classes[number]
    names = _field_names(cls)
    others = values.pop() if len(values) + len(carried) > len(names) else {}
    return build(cls, dict(zip(names, (*values, *carried), strict=True)) | others)


@cache
def _field_names(cls: Any) -> list[str]:
    """Those that are compared come first."""
    fields = dataclasses.fields(cls) if dataclasses.is_dataclass(cls) else ()
    return [field.name for field in sorted(fields, key=lambda field: not field.compare)]


def _member(decoder: Decoder, key: bytes) -> Any:
    number, which = decoder.parts(key)
    cls = decoder.classes[number]
    return cls(which) if issubclass(cls, Flag) else list(cls)[which]


def _dict(decoder: Decoder, key: bytes) -> dict[Any, Any]:
    parts = decoder.parts(key)
    return dict(zip(parts, parts, strict=True))


def _array(decoder: Decoder, key: bytes) -> Any:
    dtype, shape, data = decoder.parts(key)
    return np.frombuffer(data, dtype).reshape(shape).copy()


def _unhexed(key: bytes) -> bytes:
    return bytes.fromhex(key[1:].decode())


_TAGGED: dict[bytes, _Reader] = {
    marks.NONE: lambda decoder, key: None,
    marks.INTEGER: lambda decoder, key: int(key[1:], 16),
    marks.FRACTION: lambda decoder, key: float.fromhex(key[1:].decode()),
    marks.TEXT: lambda decoder, key: key[1:].decode(),
    marks.UNICODE: lambda decoder, key: _unhexed(key).decode(errors="surrogatepass"),
    marks.BYTES: lambda decoder, key: _unhexed(key),
    marks.TUPLE: lambda decoder, key: tuple(decoder.parts(key)),
    marks.LIST: lambda decoder, key: list(decoder.parts(key)),
    marks.SET: lambda decoder, key: frozenset(decoder.parts(key)),
    marks.RECORD: _record,
    marks.OBJECT: _record,
    marks.MEMBER: _member,
    marks.DICT: _dict,
    marks.ARRAY: _array,
    marks.LIBRARY: lambda decoder, key: from_library(*decoder.parts(key)),
}
_READERS: dict[int, _Reader] = {
    **dict.fromkeys(range(128), lambda decoder, key: key[0]),
    **dict.fromkeys(marks.STYLES, _styled),
    **{tag[0]: reader for tag, reader in _TAGGED.items()},
}
