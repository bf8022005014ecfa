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
    register_model,
    typeof_impl,
    types,
    unbox,
)

# Smaller tables stay in the code, where LLVM can fold their entries into instructions.
_MOST_EMBEDDED_BYTES = 4096

# Machine code holds these tables' addresses, so they live as long as the process.
_linked: dict[str, "_LinkedTable"] = {}


def argument_type(value: Any) -> Any:
    """The Numba type under which a kernel takes `value`."""
    if isinstance(value, np.ndarray):
        return Uncounted(numba.from_dtype(value.dtype), value.ndim)
    if isinstance(value, tuple):
        return types.BaseTuple.from_types([argument_type(item) for item in value], type(value))
    return types.boolean if isinstance(value, bool | np.bool_) else types.int64


def constant_table(table: NDArray[Any], symbol: str) -> NDArray[Any]:
    """`table` as compiled code should see it. One symbol must always mean the same contents."""
    if table.nbytes <= _MOST_EMBEDDED_BYTES or table.dtype.kind not in "biuf":
        return table.copy()
    if symbol not in _linked:
        _linked[symbol] = linked = table.copy().view(_LinkedTable)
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
    array = c.context.make_array(array_type)(c.context, c.builder)
    pointer = c.builder.bitcast(array._getpointer(), c.pyapi.voidptr)
    uncounting = c.context.subtarget(enable_nrt=False).get_python_api(c.builder)
    refused = cgutils.is_not_null(c.builder, uncounting.numba_array_adaptor(value, pointer))
    item_bytes = c.context.get_abi_sizeof(c.context.get_data_type(array_type.dtype))
    unlike = c.builder.icmp_signed("!=", array.itemsize, array.itemsize.type(item_bytes))
    failed = c.builder.or_(refused, unlike)
    with c.builder.if_then(failed, likely=False):
        c.pyapi.err_set_string("PyExc_TypeError", "a kernel's array changed type between calls")
    return NativeValue(array._getvalue(), is_error=failed)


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
