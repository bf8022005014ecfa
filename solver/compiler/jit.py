"""Numba's compiler, set up so that a game's functions melt into the kernel that calls them."""

from collections.abc import Callable
from typing import Any

import numba
from numba.core import compiler, lowering, typed_passes
from numba.core.compiler_machinery import register_pass


def inlined(function: Callable[..., Any], check_bounds: bool) -> Any:
    """`function`, compiled when compiled code first calls it."""
    return numba.njit(
        function,
        boundscheck=check_bounds,
        forceinline=True,
        no_cpython_wrapper=True,
        no_cfunc_wrapper=True,
        pipeline_class=_Pipeline,
    )


def compile_kernel(function: Callable[..., Any], argument_types: tuple[Any, ...]) -> Any:
    """Numba's compile result for a function that Python calls, and that releases the GIL."""
    dispatcher = numba.njit(function, nogil=True, boundscheck=False, no_cfunc_wrapper=True)
    dispatcher.compile(argument_types)
    return dispatcher.overloads[argument_types]


class _Lower(lowering.Lower):  # type: ignore[misc]
    def setup_function(self, description: Any) -> None:
        # `forceinline` misses the function that resumes a generator, which is the hot one.
        super().setup_function(description)
        self.function.attributes.add("alwaysinline")


@register_pass(mutates_CFG=True, analysis_only=False)
class _InliningLowering(typed_passes.NativeLowering):  # type: ignore[misc]
    _name = "strongsolve_lowering"
    lowering_class = _Lower


class _Pipeline(compiler.CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        manager = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        manager.passes = [
            (_InliningLowering if step is typed_passes.NativeLowering else step, description)
            for step, description in manager.passes
        ]
        manager.finalize()
        return [manager]
