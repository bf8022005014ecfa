"""A named tuple that a kernel takes from Python, such as the table, is passed on by its address.

Numba would pass its hundred words one by one at every call, which makes much code to compile.
"""

import hashlib
from typing import Any

import numpy as np

from strongsolve.solver.compiler.adapter import (
    AttributeTemplate,
    NativeValue,
    cgutils,
    infer_getattr,
    lower_getattr_generic,
    models,
    numba,
    register_model,
    types,
    unbox,
)
from strongsolve.solver.compiler.arrays import Uncounted, unbox_array_into


def argument_type(value: Any) -> Any:
    """The Numba type under which a kernel takes `value`."""
    if isinstance(value, np.ndarray):
        return Uncounted(numba.from_dtype(value.dtype), value.ndim)
    if hasattr(value, "_fields"):
        fields = dict(zip(value._fields, map(argument_type, value), strict=True))
        return Bundle(type(value).__name__, fields)
    if isinstance(value, tuple):
        return types.BaseTuple.from_types([argument_type(item) for item in value])
    return types.boolean if isinstance(value, bool | np.bool_) else types.int64


def promise_unchanging(context: Any, bundle: "Bundle", argument: Any) -> None:
    """No store to an array changes a bundle, so LLVM may keep its fields in registers."""
    size = context.get_abi_sizeof(context.get_value_type(bundle.contents))
    argument.attributes.update(["noalias", "readonly", "captures(none)"])
    argument.attributes.align, argument.attributes.dereferenceable = 8, size


class Bundle(types.Type):  # type: ignore[misc]
    """Its fields can be read by name, and nothing else can be done with it."""

    def __init__(self, name: str, fields: dict[str, Any]) -> None:
        self.fields, self.contents = fields, types.Tuple(list(fields.values()))
        super().__init__(f"{name}_{hashlib.sha256(repr(fields).encode()).hexdigest()[:16]}")


@register_model(Bundle)
class _BundleModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, bundle: Bundle) -> None:
        super().__init__(manager, bundle, cgutils.voidptr_t)


@infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = Bundle

    def generic_resolve(self, bundle: Bundle, name: str) -> Any:
        return bundle.fields.get(name)


def _load_field(context: Any, builder: Any, bundle: Bundle, address: Any, name: str) -> Any:
    contents = builder.bitcast(address, context.get_value_type(bundle.contents).as_pointer())
    return builder.load(cgutils.gep_inbounds(builder, contents, 0, list(bundle.fields).index(name)))


def _unbox_bundle(bundle: Bundle, value: Any, c: Any) -> Any:
    builder, size = c.builder, c.pyapi.tuple_size(value)
    with builder.goto_entry_block():
        contents = builder.alloca(c.context.get_value_type(bundle.contents))
    failed = cgutils.alloca_once_value(builder, cgutils.true_bit)
    fits = builder.icmp_signed("==", size, size.type(len(bundle.fields)))
    with builder.if_else(fits) as (then, otherwise):
        with then:
            builder.store(_unbox_fields(contents, bundle, value, c), failed)
        with otherwise:
            c.pyapi.err_set_string("PyExc_TypeError", "a kernel's tuple changed type between calls")
    return NativeValue(builder.bitcast(contents, cgutils.voidptr_t), is_error=builder.load(failed))


def _unbox_fields(contents: Any, bundle: Bundle, value: Any, c: Any) -> Any:
    for n, kind in enumerate(bundle.contents):
        item = c.pyapi.tuple_getitem(value, n)
        place = cgutils.gep_inbounds(c.builder, contents, 0, n)
        if isinstance(kind, Uncounted):
            unbox_array_into(place, kind, item, c)
        elif kind == types.int64:
            c.builder.store(c.pyapi.long_as_longlong(item), place)
        else:
            c.builder.store(c.unbox(kind, item).value, place)
    return c.pyapi.c_api_error()


lower_getattr_generic(Bundle)(_load_field)
unbox(Bundle)(_unbox_bundle)
