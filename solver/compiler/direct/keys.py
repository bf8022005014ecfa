"""Finds a key of a constant dict, set or list at once, if all are integers or tuples of them."""

from collections.abc import Callable
from math import prod
from typing import Any, NamedTuple

from strongsolve.solver.compiler.direct import prelude
from strongsolve.solver.compiler.direct.facts import Facts, is_table

_MOST_EMPTY_PLACES = 1 << 12


class Index(NamedTuple):
    """`find(key, *tables)` is the key's place in the table, or -1. A lone integer is a 1-tuple."""

    has_tuples: bool
    find: Callable[..., int]
    tables: tuple[Any, ...]


def index_of(facts: Facts, table: Any) -> Index | None:
    if id(table) not in facts.indexes:
        facts.indexes[id(table)] = table, _index(list(table))
    index: Index | None = facts.indexes[id(table)][1]
    return index


def _index(keys: list[Any]) -> Index | None:
    has_tuples = all(isinstance(key, tuple) and is_table(key) for key in keys)
    keys = keys if has_tuples else [(key,) for key in keys]
    if len(set(map(len, keys))) != 1 or {type(part) for key in keys for part in key} != {int}:
        return None
    columns = list(zip(*keys, strict=True))
    least, most = tuple(map(min, columns)), tuple(map(max, columns))
    volume = prod(high - low + 1 for low, high in zip(least, most, strict=True))
    if max(volume, *map(abs, least + most)) >= 1 << 62:
        return None
    places = {prelude.number_of(key, least, most): n for n, key in enumerate(keys)}
    if volume <= _MOST_EMPTY_PLACES + 8 * len(keys):
        dense = [places.get(number, -1) for number in range(volume)]
        return Index(has_tuples, prelude.look_up, (least, most, dense))
    numbers = sorted(places)
    return Index(has_tuples, prelude.bisect, (least, most, numbers, [places[n] for n in numbers]))
