"""`pext` and `pdep` a byte at a time, for processors that have no quick instruction for them."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from strongsolve.solver.compiler.adapter import cgutils, llvm

_I8, _I64 = llvm.IntType(8), llvm.IntType(64)


def pext(builder: Any, bits: Any, mask: Any) -> Any:
    def pack(builder: Any, bits: Any, shift: Any, below: Any, look_up: Any) -> Any:
        return builder.shl(look_up(builder.lshr(bits, shift)), below)

    return builder.call(_function(builder.module, "pext", pack), [bits, mask])


def pdep(builder: Any, bits: Any, mask: Any) -> Any:
    def spread(builder: Any, bits: Any, shift: Any, below: Any, look_up: Any) -> Any:
        return builder.shl(look_up(builder.lshr(bits, below)), shift)

    return builder.call(_function(builder.module, "pdep", spread), [bits, mask])


def _function(module: Any, name: str, share: Callable[..., Any]) -> Any:
    """Joins each byte's `share` of the result. `below` counts the mask's bits before that byte."""
    kind = llvm.FunctionType(_I64, [_I64, _I64])
    function = cgutils.get_or_insert_function(module, kind, f"strongsolve.{name}")
    if not function.is_declaration:
        return function
    function.linkage = "linkonce_odr"
    answers = llvm.ArrayType(_I8, 1 << 16)(bytearray(_answers(name)))
    table = cgutils.global_constant(module, f"strongsolve.{name}.table", answers, "linkonce_odr")
    builder, (bits, mask) = llvm.IRBuilder(function.append_basic_block()), function.args
    result = below = _I64(0)
    for shift in map(_I64, range(0, 64, 8)):
        if shift.constant == 32:
            with builder.if_then(builder.icmp_unsigned("<", mask, _I64(1 << 32))):
                builder.ret(result)
        byte = builder.and_(builder.lshr(mask, shift), _I64(255))

        def look_up(given: Any, byte: Any = byte) -> Any:
            index = builder.or_(builder.shl(byte, _I64(8)), builder.and_(given, _I64(255)))
            return builder.zext(builder.load(builder.gep(table, [_I64(0), index])), _I64)

        result = builder.or_(result, share(builder, bits, shift, below, look_up))
        below = builder.add(below, builder.ctpop(byte))
    builder.ret(result)
    return function


@cache
def _answers(name: str) -> bytes:
    """The operation on single bytes, by mask and then by bits."""
    masks, bits = np.ogrid[:256, :256]
    answers = np.zeros((256, 256), np.int64)
    for place in range(8):
        packed = np.bitwise_count(masks & (1 << place) - 1).astype(np.int64)
        source, target = (place, packed) if name == "pext" else (packed, place)
        answers |= (masks >> place & bits >> source & 1) << target
    return answers.astype(np.uint8).tobytes()
