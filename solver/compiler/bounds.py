"""Tells LLVM the bounds of tables' items and of loops' counters, which makes most checks moot."""

from typing import Any

import numpy as np

from strongsolve.solver.compiler.adapter import cgutils, ir, lowering, types
from strongsolve.solver.compiler.integers import I64
from strongsolve.solver.compiler.steps import definition, field
from strongsolve.solver.compiler.vetting import callee_of


def is_one_item(array: Any, index: Any) -> bool:
    """Whether an index of some type picks a single number from an array of some type."""
    indices = list(index) if isinstance(index, types.BaseTuple) else [index]
    whole = all(isinstance(one, types.Integer) for one in indices)
    return isinstance(array, types.Array) and whole and len(indices) == array.ndim


def indices_in(lower: Any, index: Any) -> list[Any]:
    """The 64-bit values of a variable that holds one integer, or a tuple of them."""
    if not isinstance(kind := lower.typeof(index.name), types.BaseTuple):
        return [lower._cast_var(index, types.int64)]
    given = lower._cast_var(index, types.UniTuple(types.int64, len(kind)))
    return list(cgutils.unpack_tuple(lower.builder, given))


class BoundedLower(lowering.Lower):  # type: ignore[misc]
    def lower_expr(self, kind: Any, expression: Any) -> Any:
        if expression.op == "getitem" and is_one_item(
            self.typeof(expression.value.name), self.typeof(expression.index.name)
        ):
            return self._item(kind, expression)
        value = super().lower_expr(kind, expression)
        if expression.op == "pair_first" and kind == types.int64:
            # In a generator, LLVM loses sight of a `range`.
            return self.builder.and_(value, I64(self._counter_mask(expression)))
        return value

    def _item(self, kind: Any, lookup: Any) -> Any:
        builder, context, table_type = self.builder, self.context, self.typeof(lookup.value.name)
        table = context.make_array(table_type)(context, builder, self.loadvar(lookup.value.name))
        lengths = cgutils.unpack_tuple(builder, table.shape)
        indices = [*map(self._from_start, indices_in(self, lookup.index), lengths)]
        pointer = cgutils.get_item_pointer(context, builder, table_type, table, indices)
        item = context.unpack_value(builder, table_type.dtype, pointer)
        if isinstance(table_type.dtype, types.Integer) and (bounds := self._bounds(lookup)):
            item.set_metadata("range", self.module.add_metadata([*map(item.type, bounds)]))
        return context.cast(builder, item, table_type.dtype, kind)

    def _from_start(self, index: Any, length: Any) -> Any:
        """One test finds both an index that counts from the end and one that is past it."""
        builder = self.builder
        place = cgutils.alloca_once_value(builder, index)
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", index, length)):
            builder.store(turned := builder.add(index, length), place)
            with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", turned, length)):
                self.return_exception(IndexError, ("index is out of bounds",))
        return builder.load(place)

    def _bounds(self, lookup: Any) -> tuple[int, int] | None:
        """The least item that a constant table can give here, and one past the greatest."""
        table = definition(self.func_ir, lookup.value)
        if not isinstance(table, ir.Global | ir.FreeVar) or not table.value.size:
            return None
        indices = field(definition(self.func_ir, lookup.index), "items") or ()
        fixed = [getattr(self.typeof(one.name), "literal_value", slice(None)) for one in indices]
        try:
            items = np.asarray(table.value)[(*fixed, ...)]
        except IndexError:
            return None
        least, beyond = int(items.min()), int(items.max()) + 1
        return (least, beyond) if beyond <= np.iinfo(items.dtype).max else None

    def _counter_mask(self, step: Any) -> int:
        """The bits that a loop's variable can have: all, unless it runs over a fixed `range`."""
        for expected in ("iternext", "getiter", "call"):
            step = definition(self.func_ir, step.value)
            if not isinstance(step, ir.Expr) or step.op != expected:
                return -1
        if callee_of(self.typeof(step.func.name)) is not range or step.vararg:
            return -1
        ends = [getattr(self.typeof(end.name), "literal_value", -1) for end in step.args]
        return -1 if min(ends) < 0 else (1 << max(max(ends) - 1, 0).bit_length()) - 1
