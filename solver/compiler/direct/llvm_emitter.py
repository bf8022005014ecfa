"""Makes LLVM's instructions of a translation's, inside a function of Numba's."""

import operator
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from strongsolve.kit import bits
from strongsolve.solver.compiler import integers, intrinsics
from strongsolve.solver.compiler.adapter import cgutils, llvm, types
from strongsolve.solver.compiler.direct import vectors
from strongsolve.solver.compiler.direct.arena import Arena
from strongsolve.solver.compiler.direct.emitter import Emitter, StopIf
from strongsolve.solver.compiler.direct.kinds import WORD
from strongsolve.solver.compiler.integers import I1, I64, Arithmetic, Number
from strongsolve.solver.compiler.stops import Inexact

_POINTER = I64.as_pointer()
_USUAL, _RARE = 2000, 1


class LlvmEmitter(Emitter):
    is_dry = False

    def __init__(
        self,
        context: Any,
        builder: Any,
        site_of: Callable[..., Any],
        receive: Callable[[Sequence[Any]], None],
    ) -> None:
        self._context, self._builder, self._site_of = context, builder, site_of
        self._receive, self._arena = receive, Arena(builder)
        self._tables: dict[Any, Any] = {}
        self._exits: dict[tuple[str, Any], Any] = {}

    def finish(self) -> None:
        """Before the function returns."""
        self._arena.release(self._builder)
        for (reason, site), block in self._exits.items():
            builder = llvm.IRBuilder(block)
            self._arena.release(builder)
            self._context.call_conv.return_user_exc(builder, Inexact, (reason, site))

    def word(self, number: int) -> Any:
        return I64(number)

    def blank(self, letter: str) -> Any:
        return I64(0) if letter == WORD else _POINTER(None)

    def wide(self, number: int) -> Any:
        return integers.constant(number)

    def arithmetic(self, operation: Any, operands: Sequence[Any], stop: StopIf) -> Any:
        numbers = [one if isinstance(one, Number) else Number(one) for one in operands]
        emit = partial(getattr(self._arithmetic(stop), operation.__name__), *numbers)
        if operation not in (operator.floordiv, operator.mod):
            return emit()
        if any(number.large for number in numbers) or numbers[0].spoilt:
            return emit()
        return self._divide(operation, numbers[0], numbers[1], emit)

    def _divide(self, operation: Any, a: Number, b: Number, emit: Callable[[], Number]) -> Any:
        """By a positive number, an unsigned division rounds down at a third of the cost."""
        builder, result = self._builder, self.reserve(1)
        is_rare = builder.icmp_signed("<=", b.low, I64(0))
        for lost in filter(None, (a.lost, b.lost)):
            is_rare = builder.or_(is_rare, lost)
        with builder.if_else(is_rare, likely=False) as (rare, usual):
            with rare:
                builder.store(emit().low, result)
            with usual:
                sign = builder.ashr(a.low, I64(63))
                quotient = builder.xor(builder.udiv(builder.xor(a.low, sign), b.low), sign)
                if operation is operator.mod:
                    rest = builder.urem(builder.xor(a.low, sign), b.low)
                    quotient = builder.add(builder.xor(rest, sign), builder.and_(b.low, sign))
                builder.store(quotient, result)
        return builder.load(result)

    def settled(self, number: Any, stop: StopIf) -> Any:
        return self._arithmetic(stop).word(number) if isinstance(number, Number) else number

    def _arithmetic(self, stop: StopIf) -> Arithmetic:
        return Arithmetic(self._builder, lambda flag, why: stop(flag, why) if flag else None)

    def unchecked(self, operation: str, a: Any, b: Any) -> Any:
        return getattr(self._builder, operation)(a, b)

    def compare(self, sign: str, a: Any, b: Any, signed: bool = True) -> Any:
        compare = self._builder.icmp_signed if signed else self._builder.icmp_unsigned
        return self._builder.zext(compare(sign, a, b), I64)

    def _bit(self, word: Any) -> Any:
        if getattr(word, "opname", "") == "zext" and word.operands[0].type == I1:
            return word.operands[0]
        return word if word.type == I1 else self._builder.icmp_unsigned("!=", word, I64(0))

    def select(self, condition: Any, a: Any, b: Any) -> Any:
        return self._builder.select(self._bit(condition), a, b)

    def bit_trick(self, function: Callable[..., int], operands: Sequence[Any]) -> Any:
        if function is int.bit_length:
            return self._builder.sub(I64(64), self._builder.ctlz(operands[0], I1(0)))
        if function is bits.popcount:
            return self._builder.ctpop(operands[0])
        typing = self._context.typing_context
        kind = typing.resolve_value_type(intrinsics.instructions()[function])
        signature = kind.get_call_type(typing, (types.int64,) * len(operands), {})
        return self._context.get_function(kind, signature)(self._builder, operands)

    def lowest(self, word: Any) -> Any:
        return self._builder.cttz(word, I1(1))

    def spread(self, memory: Any, count: int, items: Sequence[Any], planes: Sequence[Any]) -> None:
        vectors.spread(self._builder, memory, count, items, planes)

    def plane_of(self, memory: Any, count: int, word: Any) -> Any:
        return vectors.plane_of(self._builder, memory, count, word)

    def reserve(self, words: int) -> Any:
        builder = self._builder
        with builder.goto_entry_block():
            return builder.bitcast(builder.alloca(llvm.ArrayType(I64, words)), _POINTER)

    def allocate(self, words: Any, stop: StopIf) -> Any:
        return self._arena.take(words, stop)

    def table(self, parts: Sequence[Any]) -> Any:
        key = tuple(part if type(part) is int else str(part) for part in parts)
        if key not in self._tables:
            if all(type(part) is int for part in parts):
                contents = _bytes(np.array(parts, np.int64))
            else:
                contents = llvm.Constant.literal_struct(
                    [I64(part) if type(part) is int else part for part in parts]
                )
            self._tables[key] = self._constant(contents).bitcast(_POINTER)
        return self._tables[key]

    def array_item(self, array: Any, place: Any) -> Any:
        builder, item = self._builder, llvm.IntType(8 * array.itemsize)
        if id(array) not in self._tables:
            native = np.ascontiguousarray(array, array.dtype.newbyteorder("="))
            self._tables[id(array)] = self._constant(_bytes(native)).bitcast(item.as_pointer())
        number = builder.load(builder.gep(self._tables[id(array)], [place], inbounds=True))
        return (builder.sext if array.dtype.kind == "i" else builder.zext)(number, I64)

    def _constant(self, contents: Any) -> Any:
        module = self._builder.module
        table = llvm.GlobalVariable(module, contents.type, module.get_unique_name("table"))
        table.initializer, table.linkage, table.align = contents, "private", 8
        table.global_constant = table.unnamed_addr = True
        return table

    def offset(self, pointer: Any, words: Any) -> Any:
        return self._builder.gep(pointer, [words], inbounds=True)

    def _part(self, pointer: Any, n: int, kind: Any) -> Any:
        pointer = self.offset(pointer, I64(n)) if n else pointer
        return self._builder.bitcast(pointer, kind.as_pointer())

    def load(self, pointer: Any, layout: str) -> tuple[Any, ...]:
        kinds = [I64 if letter == WORD else _POINTER for letter in layout]
        return tuple(self._builder.load(self._part(pointer, *one)) for one in enumerate(kinds))

    def store(self, pointer: Any, parts: Sequence[Any]) -> None:
        for n, part in enumerate(parts):
            self._builder.store(part, self._part(pointer, n, part.type))

    def copy(self, target: Any, source: Any, words: Any) -> None:
        cgutils.raw_memcpy(self._builder, target, source, words, 8, align=8)

    def block(self) -> Any:
        return self._builder.append_basic_block()

    def here(self) -> Any:
        return self._builder.block

    def enter(self, block: Any) -> None:
        self._builder.position_at_end(block)

    def goto(self, block: Any) -> None:
        self._builder.branch(block)

    def fork(self, condition: Any, yes: Any, no: Any, is_rare: bool = False) -> None:
        branch = self._builder.cbranch(self._bit(condition), yes, no)
        if is_rare:
            branch.set_weights([_RARE, _USUAL])

    def stop(self, condition: Any, reason: str, place: Any) -> None:
        key, onward = (reason, self._site_of(*place)), self.block()
        if key not in self._exits:
            self._exits[key] = self.block()
        self.fork(condition, self._exits[key], onward, is_rare=True)
        self.enter(onward)

    def hand_over(self, words: Sequence[Any]) -> None:
        self._receive(words)

    def abandon(self) -> None:
        self._builder.unreachable()


def _bytes(array: Any) -> Any:
    return cgutils.make_bytearray(array.tobytes())
