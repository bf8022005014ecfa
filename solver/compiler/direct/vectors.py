"""Vector instructions between bit planes and rows of words. LLVM fits them to the processor."""

from collections.abc import Sequence
from typing import Any

from strongsolve.solver.compiler.adapter import llvm
from strongsolve.solver.compiler.integers import I1, I64

_I32 = llvm.IntType(32)
_LANES = 8  # at a time, since a mask of another width is slow to make


def spread(
    builder: Any, memory: Any, count: int, items: Sequence[Any], planes: Sequence[Any]
) -> None:
    width = len(items[0])
    for first, lanes in _runs(count):
        if width == 1 and lanes > 1:
            cells = _splat(builder, items[0][0], lanes)
            for (word,), plane in zip(items[1:], planes, strict=True):
                mask = builder.trunc(builder.lshr(plane, I64(first)), llvm.IntType(lanes))
                mask = builder.bitcast(mask, llvm.VectorType(I1, lanes))
                cells = builder.select(mask, _splat(builder, word, lanes), cells)
            builder.store(cells, _at(builder, memory, first, cells.type), align=8)
            continue
        for cell in range(first, first + lanes):
            for part, word in enumerate(items[0]):
                for item, plane in zip(items[1:], planes, strict=True):
                    is_set = builder.trunc(builder.lshr(plane, I64(cell)), I1)
                    word = builder.select(is_set, item[part], word)
                builder.store(word, _at(builder, memory, cell * width + part, I64))


def plane_of(builder: Any, memory: Any, count: int, word: Any) -> Any:
    plane = I64(0)
    for first, lanes in _runs(count):
        cells = builder.load(_at(builder, memory, first, llvm.VectorType(I64, lanes)), align=8)
        mask = builder.icmp_signed("==", cells, _splat(builder, word, lanes))
        bits = builder.zext(builder.bitcast(mask, llvm.IntType(lanes)), I64)
        plane = builder.or_(plane, builder.shl(bits, I64(first)))
    return plane


def _runs(count: int) -> list[tuple[int, int]]:
    """The first cell and the length of each. The last few cells go singly."""
    whole = count - count % _LANES
    return [(n, _LANES) for n in range(0, whole, _LANES)] + [(n, 1) for n in range(whole, count)]


def _at(builder: Any, memory: Any, place: int, kind: Any) -> Any:
    return builder.bitcast(builder.gep(memory, [I64(place)], inbounds=True), kind.as_pointer())


def _splat(builder: Any, word: Any, lanes: int) -> Any:
    blank = llvm.VectorType(I64, lanes)(llvm.Undefined)
    one = builder.insert_element(blank, word, _I32(0))
    return builder.shuffle_vector(one, blank, llvm.VectorType(_I32, lanes)(None))
