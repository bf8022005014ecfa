"""Lowers the kernels' own functions, which need no checks, to as few instructions as may be."""

from typing import Any

from strongsolve.solver.compiler.adapter import cgutils, lowering, types
from strongsolve.solver.compiler.arrays import Uncounted
from strongsolve.solver.compiler.bounds import indices_in, is_one_item
from strongsolve.solver.compiler.bundles import Bundle, promise_unchanging


class LeanLower(lowering.Lower):  # type: ignore[misc]
    """What the kernels and the rules share."""

    def setup_function(self, description: Any) -> None:
        super().setup_function(description)
        if self.flags.forceinline:
            # Numba misses the function that resumes a generator, which is the hot one.
            self.function.attributes.add("alwaysinline")

    def alloca_lltype(self, name: str, kind: Any, datamodel: Any = None) -> Any:
        """Numba would have LLVM measure each variable, for a debugger."""
        return cgutils.alloca_once(self.builder, kind, name=name, zfill=False)


class KernelLower(LeanLower):
    """Indexes a kernel's arrays without the test for an index that counts from the end."""

    def setup_function(self, description: Any) -> None:
        super().setup_function(description)
        if not self.flags.forceinline:
            kinds, words = description.argtypes, self.call_conv.get_arguments(self.function)
            values = self.context.get_arg_packer(kinds)._unflattener.unflatten(words)
            for kind, value in zip(kinds, values, strict=True):
                if isinstance(kind, Bundle):
                    promise_unchanging(self.context, kind, value)

    def lower_binop(self, kind: Any, step: Any, operation: Any) -> Any:
        signature = self.fndesc.calltypes[step]
        if signature.args != (types.int64, types.int64):
            return super().lower_binop(kind, step, operation)
        # Numba would type the operation again, up to four times.
        operands = [self._cast_var(operand, types.int64) for operand in (step.lhs, step.rhs)]
        result = self.context.get_function(operation, signature)(self.builder, operands)
        return self.context.cast(self.builder, result, signature.return_type, kind)

    def lower_getitem(self, kind: Any, step: Any, array: Any, index: Any, signature: Any) -> Any:
        if (pointer := self._pointer(array, index)) is None:
            return super().lower_getitem(kind, step, array, index, signature)
        held = self.typeof(array.name).dtype
        item = self.context.unpack_value(self.builder, held, pointer)
        return self.context.cast(self.builder, item, held, kind)

    def lower_setitem(self, array: Any, index: Any, value: Any, signature: Any) -> Any:
        if (pointer := self._pointer(array, index)) is None:
            return super().lower_setitem(array, index, value, signature)
        held = self.typeof(array.name).dtype
        return self.context.pack_value(self.builder, held, self._cast_var(value, held), pointer)

    def _pointer(self, array: Any, index: Any) -> Any:
        kind = self.typeof(array.name)
        if not isinstance(kind, Uncounted) or not is_one_item(kind, self.typeof(index.name)):
            return None
        builder, model = self.builder, self.context.data_model_manager[kind]
        value, (offset, *others) = self.loadvar(array.name), indices_in(self, index)
        for axis, other in enumerate(others, 1):
            length = builder.extract_value(value, [model.get_field_position("shape"), axis])
            offset = builder.add(builder.mul(offset, length), other)
        return builder.gep(model.get(builder, value, "data"), [offset])
