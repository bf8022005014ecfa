"""Memory for rows that cannot have a fixed place on the stack. It is all freed as a rule returns.

The first chunk is on the stack. Each later one is from `malloc`, and begins with a pointer to the
one before it.
"""

from typing import Any

from strongsolve.solver.compiler.adapter import cgutils, llvm
from strongsolve.solver.compiler.direct.emitter import StopIf
from strongsolve.solver.compiler.integers import I64

_POINTER, _BYTES = I64.as_pointer(), llvm.IntType(8).as_pointer()
_FIRST_WORDS, _LATER_WORDS, _MOST_WORDS = 1 << 12, 1 << 13, 1 << 25
_TOO_MUCH = "the lists of one call take more than 256 MB"


class Arena:
    def __init__(self, builder: Any) -> None:
        self._builder = builder
        self._slots: list[Any] = []

    def _open(self) -> list[Any]:
        """Where the free words start, how many they are, the last chunk, and all chunks' words."""
        builder = self._builder
        if not self._slots:
            with builder.goto_entry_block():
                first = builder.alloca(llvm.ArrayType(I64, _FIRST_WORDS))
                values = builder.bitcast(first, _POINTER), I64(_FIRST_WORDS), _BYTES(None), I64(0)
                self._slots = [builder.alloca(value.type) for value in values]
                for slot, value in zip(self._slots, values, strict=True):
                    builder.store(value, slot)
        return self._slots

    def take(self, words: Any, stop: StopIf) -> Any:
        builder, (top, left, last, total) = self._builder, self._open()
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">", words, builder.load(left))):
            room = builder.add(words, I64(_LATER_WORDS))
            builder.store(builder.add(builder.load(total), room), total)
            sizes = builder.or_(words, builder.load(total))
            stop(builder.icmp_unsigned(">=", sizes, I64(_MOST_WORDS)), _TOO_MUCH)
            malloc = _function(builder.module, "malloc", _BYTES, I64)
            chunk = builder.call(malloc, [builder.mul(builder.add(room, I64(1)), I64(8))])
            stop(cgutils.is_null(builder, chunk), "memory has run out")
            builder.store(builder.load(last), builder.bitcast(chunk, _BYTES.as_pointer()))
            builder.store(chunk, last)
            builder.store(builder.gep(builder.bitcast(chunk, _POINTER), [I64(1)]), top)
            builder.store(room, left)
        memory = builder.load(top)
        builder.store(builder.gep(memory, [words]), top)
        builder.store(builder.sub(builder.load(left), words), left)
        return memory

    def release(self, builder: Any) -> None:
        if self._slots:
            builder.call(_releaser(builder.module), [builder.load(self._slots[2])])


def _function(module: Any, name: str, result: Any, *arguments: Any) -> Any:
    return cgutils.get_or_insert_function(module, llvm.FunctionType(result, arguments), name)


def _releaser(module: Any) -> Any:
    function = _function(module, "strongsolve.release", llvm.VoidType(), _BYTES)
    if not function.is_declaration:
        return function
    function.linkage = "internal"
    function.attributes.add("noinline")
    builder = llvm.IRBuilder(function.append_basic_block())
    last = cgutils.alloca_once_value(builder, function.args[0])
    loop = builder.append_basic_block()
    builder.branch(loop)
    builder.position_at_end(loop)
    chunk = builder.load(last)
    with builder.if_then(cgutils.is_null(builder, chunk)):
        builder.ret_void()
    builder.store(builder.load(builder.bitcast(chunk, _BYTES.as_pointer())), last)
    builder.call(_function(module, "free", llvm.VoidType(), _BYTES), [chunk])
    builder.branch(loop)
    return function
