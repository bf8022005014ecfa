"""Two kinds of array for Numba: kernels' arguments, and games' large tables.

Numba counts references to arrays with atomic instructions, which cost more than the kernels'
real work. Python holds a kernel's arguments for the whole call, so theirs are not counted.

Numba copies a constant table into the code of each function that reads it, and will not cache
code that reads one over a megabyte. A large table is linked by name instead.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from strongsolve.solver.compiler.adapter import (
    NativeValue,
    binding,
    cgutils,
    llvm,
    lower_constant,
    models,
    numba,
    numpy_support,
    register_model,
    typeof_impl,
    types,
    unbox,
)

# Smaller tables stay in the code, where LLVM can fold their entries into instructions.
_MOST_EMBEDDED_BYTES = 4096

# Machine code holds these tables' addresses, so they live as long as the process.
_linked: dict[str, "_LinkedTable"] = {}


def constant_table(table: NDArray[Any], symbol: str) -> NDArray[Any]:
    """`table` as compiled code should see it. One symbol must always mean the same contents."""
    if table.nbytes <= _MOST_EMBEDDED_BYTES or table.dtype.kind not in "biuf":
        return table.copy()
    if symbol not in _linked:
        is_fixed = table.flags.owndata and table.flags.c_contiguous and not table.flags.writeable
        _linked[symbol] = linked = (table if is_fixed else table.copy()).view(_LinkedTable)
        linked.symbol = symbol
        binding.add_symbol(symbol, linked.ctypes.data)
    return _linked[symbol]


class Uncounted(types.Array):  # type: ignore[misc]
    def __init__(self, dtype: Any, ndim: int) -> None:
        super().__init__(dtype, ndim, "C", name=f"uncounted({dtype}, {ndim}d)")


@register_model(Uncounted)
class _UncountedModel(models.ArrayModel):  # type: ignore[misc]
    def traverse(self, builder: Any) -> list[Any]:
        return []

    def inner_models(self) -> list[Any]:
        return []


def _unbox_uncounted(array_type: Any, value: Any, c: Any) -> Any:
    array = cgutils.alloca_once(c.builder, c.context.get_value_type(array_type))
    failed = unbox_array_into(array, array_type, value, c)
    return NativeValue(c.builder.load(array), is_error=failed)


def unbox_array_into(place: Any, array_type: Any, value: Any, c: Any) -> Any:
    """Says whether it failed. All of a kernel's arrays share one function for this."""
    address, word = cgutils.voidptr_t, cgutils.intp_t
    kind = llvm.FunctionType(cgutils.bool_t, [address, address, word])
    function = cgutils.get_or_insert_function(c.builder.module, kind, "unbox_uncounted")
    if function.is_declaration:
        function.linkage = "internal"
        _define_unboxing(c.context, function)
    item_bytes = word(numpy_support.as_dtype(array_type.dtype).itemsize)
    return c.builder.call(function, [value, c.builder.bitcast(place, address), item_bytes])


def _define_unboxing(context: Any, function: Any) -> None:
    builder = llvm.IRBuilder(function.append_basic_block())
    value, place, item_bytes = function.args
    python = context.subtarget(enable_nrt=False).get_python_api(builder)
    refused = cgutils.is_not_null(builder, python.numba_array_adaptor(value, place))
    # The item size comes before the fields that depend on the type.
    model = context.data_model_manager[Uncounted(types.uint8, 1)]
    array = builder.bitcast(place, model.get_value_type().as_pointer())
    position = model.get_field_position("itemsize")
    held = builder.load(cgutils.gep_inbounds(builder, array, 0, position))
    failed = builder.or_(refused, builder.icmp_signed("!=", held, item_bytes))
    with builder.if_then(failed, likely=False):
        python.err_set_string("PyExc_TypeError", "a kernel's array changed type between calls")
    builder.ret(failed)


class _LinkedTable(np.ndarray[Any, Any]):
    symbol: str


class _Linked(types.Array):  # type: ignore[misc]
    def __init__(self, dtype: Any, ndim: int) -> None:
        super().__init__(dtype, ndim, "C", readonly=True, name=f"linked({dtype}, {ndim}d)")

    def copy(self, *args: Any, **changes: Any) -> Any:
        # Numba marks every global array read-only in this way.
        if not args and changes == {"readonly": True}:
            return self
        return super().copy(*args, **changes)


def _lower_linked(context: Any, builder: Any, array_type: Any, table: _LinkedTable) -> Any:
    data = builder.module.globals.get(table.symbol)
    if data is None:
        data = llvm.GlobalVariable(builder.module, llvm.ArrayType(llvm.IntType(8), 0), table.symbol)
        data.global_constant = True
    array = context.make_array(array_type)(context, builder)
    context.populate_array(
        array,
        data=builder.bitcast(data, array.data.type),
        shape=[context.get_constant(types.intp, length) for length in table.shape],
        strides=[context.get_constant(types.intp, stride) for stride in table.strides],
        itemsize=context.get_constant(types.intp, table.itemsize),
        meminfo=None,
    )
    return array._getvalue()


unbox(Uncounted)(_unbox_uncounted)
register_model(_Linked)(models.ArrayModel)
lower_constant(_Linked)(_lower_linked)
typeof_impl.register(_LinkedTable)(
    lambda table, context: _Linked(numba.from_dtype(table.dtype), table.ndim)
)
