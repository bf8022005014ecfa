"""Writes a value as Python does, but with a set's items in order, and whatever its `__repr__`."""

import dataclasses
from collections import Counter, OrderedDict, deque
from collections.abc import Callable
from enum import Enum
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

_MOST_DECIMAL_BITS = 14_000  # Python declines to write or read more digits

# Classes of the standard library, each with what it is called with to make a value again.
LIBRARY: dict[type, Callable[[Any], tuple[Any, ...]]] = {
    Counter: lambda value: (dict(value),),
    OrderedDict: lambda value: (list(value.items()),),
    deque: lambda value: (list(value),) if value.maxlen is None else (list(value), value.maxlen),
    Fraction: lambda value: (value.numerator, value.denominator),
    bytearray: lambda value: (bytes(value),),
}


def literal(value: Any) -> str:
    kind = type(value)
    if isinstance(value, Enum):
        name = f".{value.name}" if value.name else ""
        return f"<{kind.__name__}{name}: {value.value!r}>"
    if isinstance(value, np.generic):
        return literal(value.item())
    if kind is int and value.bit_length() > _MOST_DECIMAL_BITS:
        return hex(value)
    if kind is tuple:
        return f"({_listed(value)}{',' * (len(value) == 1)})"
    if kind is list:
        return f"[{_listed(value)}]"
    if kind is dict:
        return f"{{{', '.join(f'{literal(key)}: {literal(item)}' for key, item in value.items())}}}"
    if kind in (set, frozenset):
        items = f"{{{', '.join(sorted(map(literal, value)))}}}" if value else ""
        return items if items and kind is set else f"{kind.__name__}({items})"
    if kind in LIBRARY:
        return f"{kind.__name__}({_listed(LIBRARY[kind](value))})"
    if kind is np.ndarray:
        dtype = "" if value.dtype == np.int64 else f", dtype={value.dtype.name!r}"
        return f"array({literal(value.tolist())}{dtype})"
    if kind.__module__ == "builtins" and not hasattr(value, "__dict__"):
        return repr(value)
    fields = ", ".join(f"{name}={literal(item)}" for name, item in fields_of(value).items())
    return f"{kind.__name__}({fields})"


def from_library(name: str, *given: Any) -> Any:
    """Raises LookupError for another name, and TypeError for what `LIBRARY` would never give."""
    kind = {kind.__name__: kind for kind in LIBRARY}[name]
    if [*map(type, given)][:1] != [type(LIBRARY[kind](kind())[0])]:
        raise TypeError
    return kind(*given)


def fields_of(value: Any) -> dict[str, Any]:
    """What a named tuple, a dataclass or another object holds."""
    if isinstance(value, tuple):
        return dict(zip(getattr(value, "_fields", ()), value, strict=False))
    fields = dataclasses.fields(value) if dataclasses.is_dataclass(value) else ()
    return {field.name: getattr(value, field.name) for field in fields} | undeclared(value)


def undeclared(value: Any) -> dict[str, Any]:
    """The attributes that are no dataclass's fields, and that may have been set at any time."""
    kind = type(value)
    if is_frozen(kind):
        return {}
    slots = (name for cls in kind.__mro__ for name in vars(cls).get("__slots__", ()))
    names = {*getattr(value, "__dict__", ()), *(name for name in slots if name[:2] != "__")}
    return {
        name: getattr(value, name)
        for name in sorted(names.difference(getattr(kind, "__dataclass_fields__", ())))
        if hasattr(value, name) and not isinstance(getattr(kind, name, None), cached_property)
    }


def is_frozen(kind: Any) -> bool:
    """A subclass that is no dataclass itself can take any attribute."""
    return bool(getattr(vars(kind).get("__dataclass_params__"), "frozen", False))


def _listed(items: Any) -> str:
    return ", ".join(map(literal, items))
