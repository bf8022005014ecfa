"""Numba's compiler, set up so that a game's functions melt into the kernel that calls them."""

from collections.abc import Callable
from functools import cache
from typing import Any

from strongsolve.solver.compiler.adapter import (
    binding,
    cgutils,
    compiler,
    lowering,
    numba,
    register_pass,
    typed_passes,
    untyped_passes,
)
from strongsolve.solver.compiler.arrays import Uncounted
from strongsolve.solver.compiler.bounds import indices_in, is_one_item
from strongsolve.solver.compiler.exact import ExactLower
from strongsolve.solver.compiler.origins import Origins
from strongsolve.solver.compiler.steps import FoldFlags, Prepare
from strongsolve.solver.compiler.vetting import Vet


def helper(function: Callable[..., Any]) -> Any:
    """A function of the kernels, compiled when compiled code first calls it."""
    return _inlined(function, boundscheck=False, pipeline_class=_HelperPipeline)


def rule(function: Any, origins: Origins) -> Any:
    """The same for a function of a game, which is held to what it means in Python."""
    function.origins = origins
    origins.add(function)
    return _inlined(function, boundscheck=True, pipeline_class=_RulePipeline)


def compile_kernel(function: Callable[..., Any], argument_types: tuple[Any, ...]) -> Any:
    """Numba's compile result for a function that Python calls, and that releases the GIL."""
    _unroll_as_if_unchecked()
    options = {"nogil": True, "boundscheck": False, "no_cfunc_wrapper": True}
    dispatcher = numba.njit(function, pipeline_class=_KernelPipeline, **options)
    dispatcher.compile(argument_types)
    return dispatcher.overloads[argument_types]


@cache
def _unroll_as_if_unchecked() -> None:
    """A loop's checks make it look twice its size, and most go once it is unrolled."""
    binding.set_option("", "-unroll-threshold=600")


def _inlined(function: Callable[..., Any], **options: Any) -> Any:
    return numba.njit(
        function, forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True, **options
    )


class _KernelLower(lowering.Lower):  # type: ignore[misc]
    """Indexes a kernel's arrays without the test for an index that counts from the end."""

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
        made = self.context.make_array(kind)(self.context, self.builder, self.loadvar(array.name))
        indices = indices_in(self, index)
        return cgutils.get_item_pointer(self.context, self.builder, kind, made, indices)


class _HelperLower(_KernelLower):
    def setup_function(self, description: Any) -> None:
        # `forceinline` misses the function that resumes a generator, which is the hot one.
        super().setup_function(description)
        self.function.attributes.add("alwaysinline")


class _RuleLower(_HelperLower, ExactLower):
    pass


def _pipeline(lower: type, changes: dict[Any, list[Any]]) -> type:
    """Numba's own, with another lowering and with some passes replaced."""

    @register_pass(mutates_CFG=True, analysis_only=False)
    class Lowering(typed_passes.NativeLowering):  # type: ignore[misc]
        _name = f"strongsolve{lower.__name__}"
        lowering_class = lower

    class Pipeline(compiler.CompilerBase):  # type: ignore[misc]
        def define_pipelines(self) -> list[Any]:
            manager = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
            steps = changes | {typed_passes.NativeLowering: [Lowering]}
            manager.passes = [
                (step, description)
                for usual, description in manager.passes
                for step in steps.get(usual, [usual])
            ]
            manager.finalize()
            return [manager]

    return Pipeline


_FOLDING = {untyped_passes.DeadBranchPrune: [FoldFlags, untyped_passes.DeadBranchPrune]}
_KernelPipeline = _pipeline(_KernelLower, _FOLDING)
_HelperPipeline = _pipeline(_HelperLower, _FOLDING)
_RulePipeline = _pipeline(
    _RuleLower,
    {
        untyped_passes.InlineClosureLikes: [untyped_passes.InlineClosureLikes, Prepare],
        typed_passes.NopythonTypeInference: [typed_passes.NopythonTypeInference, Vet],
    },
)
