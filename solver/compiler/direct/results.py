"""What a translated rule gives when it gives many values: words, for a kernel to loop over once.

They lie in room that the kernel lends from its stack, so a call allocates only if they overflow it.
"""

from collections.abc import Callable, Sequence
from typing import Any

from strongsolve.solver.compiler.adapter import (
    RefType,
    cgutils,
    iternext_impl,
    lower_builtin,
    models,
    register_model,
    types,
)
from strongsolve.solver.compiler.integers import I64

ROOM = types.CPointer(types.int64)
ROOM_WORDS = 512


class Results(types.SimpleIteratorType):  # type: ignore[misc]
    """An item is `width` words, of which `build(context, builder, type, words)` makes a value."""

    def __init__(self, item: Any, width: int, build: Callable[..., Any]) -> None:
        self.width, self.build = width, build
        super().__init__(f"results_{width}({item})", item)


@register_model(Results)
class _ResultsModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, results: Results) -> None:
        members = [
            ("meminfo", types.MemInfoPointer(types.voidptr)),  # null while the room suffices
            ("words", ROOM),
            ("count", types.int64),
            ("index", ROOM),
        ]
        super().__init__(manager, results, members)


def call_with_room(context: Any, builder: Any, kind: Results, call: Callable[[Any], Any]) -> Any:
    """A kernel's side of the call."""
    if builder.function.name.endswith(".next"):
        raise RuntimeError("a generator's stack does not last, so it cannot loop over a rule")
    results = context.make_helper(
        builder, kind, call(cgutils.alloca_once(builder, I64, ROOM_WORDS))
    )
    results.index = cgutils.alloca_once_value(builder, I64(0))
    return results._getvalue()


@lower_builtin("iternext", Results)  # type: ignore[untyped-decorator]
@iternext_impl(RefType.UNTRACKED)  # type: ignore[untyped-decorator]
def _next(context: Any, builder: Any, signature: Any, arguments: Any, step: Any) -> None:
    (kind,) = signature.args
    results = context.make_helper(builder, kind, *arguments)
    index = builder.load(results.index)
    is_left = builder.icmp_signed("<", index, results.count)
    step.set_valid(is_left)
    with builder.if_then(is_left):
        item = builder.gep(results.words, [builder.mul(index, I64(kind.width))])
        words = (builder.load(builder.gep(item, [I64(n)])) for n in range(kind.width))
        step.yield_(kind.build(context, builder, kind.yield_type, words))
        builder.store(builder.add(index, I64(1)), results.index)


class Collector:
    """A rule's side of the call."""

    def __init__(self, context: Any, builder: Any, kind: Results, room: Any) -> None:
        self._context, self._builder, self._width = context, builder, kind.width
        self._results = context.make_helper(builder, kind)
        self._results.words = room
        self._capacity = cgutils.alloca_once_value(builder, I64(ROOM_WORDS // max(kind.width, 1)))

    def take(self, words: Sequence[Any]) -> None:
        builder, results, count = self._builder, self._results, self._results.count
        is_full = builder.icmp_signed("==", count, builder.load(self._capacity))
        with cgutils.if_unlikely(builder, is_full):
            self._grow(count)
        item = builder.gep(results.words, [builder.mul(count, I64(self._width))])
        for n, word in enumerate(words):
            builder.store(word, builder.gep(item, [I64(n)]))
        results.count = builder.add(count, I64(1))

    def result(self) -> Any:
        return self._results._getvalue()

    def _grow(self, count: Any) -> None:
        builder, results, runtime = self._builder, self._results, self._context.nrt
        capacity = builder.add(builder.mul(count, I64(2)), I64(1))
        meminfo = runtime.meminfo_alloc(builder, builder.mul(capacity, I64(8 * self._width)))
        words = builder.bitcast(runtime.meminfo_data(builder, meminfo), results.words.type)
        cgutils.raw_memcpy(builder, words, results.words, count, 8 * self._width)
        runtime.decref(builder, types.MemInfoPointer(types.voidptr), results.meminfo)
        results.meminfo, results.words = meminfo, words
        builder.store(capacity, self._capacity)
