"""Sets of cells, which compile to operations on the bits of one integer."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from operator import index
from typing import Any, NoReturn, TypeAlias

MOST_CELLS = 62

_BIT: dict[object, int] = {cell: 1 << cell for cell in range(MOST_CELLS)}
_NO_CELL = 1 << MOST_CELLS  # stands for all that cannot be a member
_RECENT = 1 << 14
_Other: TypeAlias = "Cells | set[Any] | frozenset[Any]"


class Cells:
    """A frozenset of the numbers 0 to 61, which a loop takes in ascending order.

    An operator takes a set on either side and gives Cells, as in `own - {origin} | {target}`.
    """

    __slots__ = ("bits",)
    bits: int

    def __new__(cls, cells: Iterable[int] = ()) -> "Cells":
        bits = 0
        for cell in cells:
            bits |= _BIT.get(cell) or _refuse(cell)
        return _made(bits)

    def __init_subclass__(cls) -> None:
        raise TypeError("Cells cannot be subclassed")

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("Cells cannot be changed")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError("Cells cannot be changed")

    def __reduce__(self) -> tuple[type, tuple[tuple[int, ...]]]:
        return Cells, (_members(self.bits),)

    def __repr__(self) -> str:
        return f"Cells({list(self)})"

    def __hash__(self) -> int:
        return _hash(self.bits)

    def __iter__(self) -> Iterator[int]:
        return iter(_members(self.bits))

    def __contains__(self, cell: object) -> bool:
        return self.bits & _BIT.get(cell, 0) != 0

    def __len__(self) -> int:
        return self.bits.bit_count()

    def __bool__(self) -> bool:
        return self.bits != 0

    def isdisjoint(self, other: Iterable[object]) -> bool:
        if type(other) is Cells:
            return not self.bits & other.bits
        return not any(cell in self for cell in other)

    def __or__(self, other: _Other) -> "Cells":
        if type(other) is Cells:
            return _made(self.bits | other.bits)
        return self | Cells(other) if isinstance(other, set | frozenset) else NotImplemented

    def __xor__(self, other: _Other) -> "Cells":
        if type(other) is Cells:
            return _made(self.bits ^ other.bits)
        return self ^ Cells(other) if isinstance(other, set | frozenset) else NotImplemented

    def __and__(self, other: _Other) -> "Cells":
        bits = other.bits if type(other) is Cells else _bits_in(other)
        return NotImplemented if bits is None else _made(self.bits & bits)

    def __sub__(self, other: _Other) -> "Cells":
        bits = other.bits if type(other) is Cells else _bits_in(other)
        return NotImplemented if bits is None else _made(self.bits & ~bits)

    def __rsub__(self, other: _Other) -> "Cells":
        return Cells(other) - self if isinstance(other, set | frozenset) else NotImplemented

    __ror__, __rxor__, __rand__ = __or__, __xor__, __and__

    def __eq__(self, other: object) -> bool:
        bits = other.bits if type(other) is Cells else _bits_in(other)
        return NotImplemented if bits is None else self.bits == bits

    def __le__(self, other: _Other) -> bool:
        bits = other.bits if type(other) is Cells else _bits_in(other)
        return NotImplemented if bits is None else not self.bits & ~bits

    def __ge__(self, other: _Other) -> bool:
        bits = other.bits if type(other) is Cells else _bits_in(other)
        return NotImplemented if bits is None else not bits & ~self.bits

    def __lt__(self, other: _Other) -> bool:
        bits = other.bits if type(other) is Cells else _bits_in(other)
        return NotImplemented if bits is None else self.bits != bits and not self.bits & ~bits

    def __gt__(self, other: _Other) -> bool:
        bits = other.bits if type(other) is Cells else _bits_in(other)
        return NotImplemented if bits is None else self.bits != bits and not bits & ~self.bits


def cells_of(bits: int) -> Cells:
    """Cell n is a member if bit n is set."""
    if not 0 <= bits < _NO_CELL:
        raise ValueError(f"{bits} is not the bits of cells 0 to {MOST_CELLS - 1}")
    return _made(index(bits))


_set_bits: Callable[[Cells, int], None] = vars(Cells)["bits"].__set__


def _made(bits: int) -> Cells:
    cells = object.__new__(Cells)
    _set_bits(cells, bits)
    return cells


def _bits_in(other: object) -> int | None:
    if not isinstance(other, set | frozenset):
        return None
    bits = 0
    for cell in other:
        bits |= _BIT.get(cell, _NO_CELL)
    return bits


def _refuse(cell: object) -> NoReturn:
    raise ValueError(f"{cell!r} is not a cell: Cells holds the numbers 0 to {MOST_CELLS - 1}")


@lru_cache(maxsize=_RECENT)
def _members(bits: int) -> tuple[int, ...]:
    found = []
    while bits:
        found.append((bits & -bits).bit_length() - 1)
        bits &= bits - 1
    return tuple(found)


@lru_cache(maxsize=_RECENT)
def _hash(bits: int) -> int:
    """That of the frozenset, to which they are equal."""
    return hash(frozenset(_members(bits)))
