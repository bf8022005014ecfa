"""From a position to its key.

The parts of positions recur, so each place in one remembers the keys of what has stood there.
Most keys then take one look-up for each part, with no Python code run for it.
"""

import dataclasses
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from enum import Enum, Flag
from operator import attrgetter, getitem, itemgetter
from typing import Any, TypeAlias

import numpy as np

from strongsolve.kit.boards.cells import Cells
from strongsolve.kit.errors import ContractError
from strongsolve.kit.literals import LIBRARY, fields_of, is_frozen, undeclared
from strongsolve.positions import marks

MOST_REMEMBERED = 1 << 15

_SELDOM = 1 << 12  # a greater integer is not likely to come again
_SMALL = [bytes([number]) for number in range(128)]
_Writer: TypeAlias = Callable[["_Place", Any], bytes]


class Encoder(dict[type, _Writer]):
    """`encode(position)` is its key. As a dict, this has the writer for each type."""

    def __init__(self, classes: Sequence[type | None], minds_types: bool) -> None:
        super().__init__(_WRITERS)
        self._classes, self.minds_types = classes, minds_types
        self.overlooked = marks.overlooked(minds_types)
        self.remembering: list[_Place] = []  # a place for each key that it has
        self.encode = _Place(self, 0).write

    def identity(self, key: bytes) -> bytes:
        """Equal for keys that are of one position."""
        return key.translate(None, self.overlooked)

    def __missing__(self, kind: type) -> _Writer:
        self[kind] = self._writer_for(kind)
        return self[kind]

    def _writer_for(self, kind: Any) -> _Writer:
        if issubclass(kind, np.generic) and np.dtype(kind).kind in "biufUS":
            return lambda place, value: place.write(value.item())
        is_named = issubclass(kind, Enum) or hasattr(kind, "_fields")
        built_on = (base for base in kind.__mro__[:-1] if base.__module__ in ("builtins", "numpy"))
        if kind not in self._classes or (any(built_on) and not is_named):
            raise ContractError(
                "position",
                f"a position cannot hold a {kind.__name__}. Use numbers, strings, None, tuples, "
                "lists, sets, dicts, NumPy arrays, and classes from the top of the game's file",
            )
        number = self._classes.index(kind)
        if is_named and (base := next((b for b in (tuple, int, str) if issubclass(kind, b)), None)):
            style, write = marks.of_class(number), _WRITERS[base]
            if base is tuple:
                return lambda place, value: style + write(place, value)
            return lambda place, value: style + write(place, value.value)
        if issubclass(kind, Enum):
            which = attrgetter("value") if issubclass(kind, Flag) else list(kind).index
            return lambda place, value: marks.MEMBER + place.parts((number, which(value)))
        if dataclasses.is_dataclass(kind):
            return _record_writer(kind, number)
        return lambda place, value: marks.OBJECT + place.parts((number, fields_of(value)))


class _Place(dict[Any, bytes]):
    """One place in a position, such as the third cell of its first row."""

    def __init__(self, encoder: Encoder, depth: int) -> None:
        if depth == len(marks.SEPARATORS):
            raise ContractError("position", f"a position is nested over {depth - 1} deep")
        self.encoder, self.depth, self.join = encoder, depth, bytes([marks.SEPARATORS[depth]]).join
        self.inner: list[_Place] = []
        self.named: dict[bytes, _Place] = defaultdict(self.deeper)
        self.is_hashable, self.ready = True, -1  # `ready` for tuples so long

    def deeper(self) -> "_Place":
        return _Place(self.encoder, self.depth + 1)

    def write(self, value: Any) -> bytes:
        if type(value) is tuple and len(value) <= self.ready:  # the commonest, without more calls
            try:
                return marks.TUPLE + self.join(map(getitem, self.inner, value))
            except TypeError:
                pass
        return self.encoder[type(value)](self, value)

    def parts(self, values: Collection[Any]) -> bytes:
        inner = self.inner
        while len(inner) < len(values):
            inner.append(self.deeper())
        if self.is_hashable:
            try:
                if self.encoder.minds_types:
                    return self.join(map(getitem, inner, zip(map(type, values), values)))  # noqa: B905
                self.ready = len(inner)
                return self.join(map(getitem, inner, values))
            except TypeError:
                self.is_hashable, self.ready = False, -1
        return self.join(map(_Place.write, inner, values))

    def __missing__(self, asked: Any) -> bytes:
        if type(asked) is int and asked >= _SELDOM:
            return _integer(self, asked)
        encoder = self.encoder
        key = self.write(value := asked[1] if encoder.minds_types else asked)
        has_types_inside = encoder.minds_types and not isinstance(value, int | str | Enum | None)
        if not has_types_inside and not key.translate(None, marks.UNCHANGING):
            if len(encoder.remembering) >= MOST_REMEMBERED:
                places, encoder.remembering = encoder.remembering, []
                for place in places:
                    place.clear()
            encoder.remembering.append(self)
            self[asked] = key
        return key


def _integer(place: _Place, value: int) -> bytes:
    return _SMALL[value] if 0 <= value < 128 else b"%b%x" % (marks.INTEGER, value)


def _float(place: _Place, value: float) -> bytes:
    if value.is_integer():
        return marks.FLOAT + _integer(place, int(value))
    return marks.FRACTION + value.hex().encode()


def _text(place: _Place, value: str) -> bytes:
    if value.isascii():
        return marks.TEXT + value.encode()
    return marks.UNICODE + value.encode(errors="surrogatepass").hex().encode()


def _set(place: _Place, value: Collection[Any]) -> bytes:
    item, encoder = place.named[b""], place.encoder
    keys = sorted(map(item.write if encoder.minds_types else item.__getitem__, value))
    joined = place.join(keys)
    if len(encoder.identity(joined)) < len(joined):
        joined = place.join(sorted(keys, key=encoder.identity))
    return marks.SET + joined


def _dict(place: _Place, value: dict[Any, Any]) -> bytes:
    """The rules may go through a dict in its own order, so that is kept, as a style."""
    identity, write_name, rows = place.encoder.identity, place.named[b""].write, []
    for number, (name, item) in enumerate(value.items()):
        key = write_name(name)
        rows.append((identity(key), number, key, place.named[key].write(item)))
    rows.sort()
    body = marks.DICT + place.join([part for row in rows for part in row[2:]])
    order = [*map(itemgetter(1), rows)]
    if order == sorted(order):
        return body
    return marks.carrying(marks.ORDER, b",".join(b"%d" % n for n in order)) + body


def _array(place: _Place, value: Any) -> bytes:
    if value.dtype.kind not in "biuf":
        raise ContractError("position", f"a position's array holds {value.dtype}, and not numbers")
    return marks.ARRAY + place.parts((value.dtype.str, value.shape, value.tobytes()))


def _of_library(place: _Place, value: Any) -> bytes:
    return marks.LIBRARY + place.parts((type(value).__name__, *LIBRARY[type(value)](value)))


def _record_writer(kind: Any, number: int) -> _Writer:
    """A field that the dataclass does not compare is carried along, as a style."""
    fields = dataclasses.fields(kind)
    compared, carried = (
        _getter([field.name for field in fields if field.compare == compare])
        for compare in (True, False)
    )
    code = getattr(kind.__eq__, "__code__", None)
    is_plain = is_frozen(kind) and (not code or code.co_filename == "<string>")

    def body(place: _Place, value: Any) -> bytes:
        if is_plain:
            return marks.RECORD + place.parts((number, *compared(value)))
        others = [more] if (more := undeclared(value)) else []
        return marks.OBJECT + place.parts((number, *compared(value), *others))

    def with_style(place: _Place, value: Any) -> bytes:
        style = marks.carrying(marks.CARRIED, place.named[marks.CARRIED].write(carried(value)))
        return style + body(place, value)

    return body if all(field.compare for field in fields) else with_style


def _getter(names: list[str]) -> Callable[[Any], tuple[Any, ...]]:
    if len(names) > 1:
        return attrgetter(*names)
    return lambda value: tuple(getattr(value, name) for name in names)


_WRITERS: dict[type, _Writer] = {
    type(None): lambda place, value: marks.NONE,
    bool: lambda place, value: marks.BOOL + _SMALL[value],
    int: _integer,
    float: _float,
    str: _text,
    bytes: lambda place, value: marks.BYTES + value.hex().encode(),
    tuple: lambda place, value: marks.TUPLE + place.parts(value),
    list: lambda place, value: marks.LIST + place.parts(value),
    frozenset: _set,
    set: lambda place, value: marks.THAWED + _set(place, value),
    Cells: lambda place, value: marks.CELLS + _set(place, value),
    dict: _dict,
    np.ndarray: _array,
    **dict.fromkeys(LIBRARY, _of_library),
}
