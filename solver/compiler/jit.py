"""Numba's compiler, set up so that a game's functions melt into the kernel that calls them."""

from collections.abc import Callable
from functools import cache
from typing import Any, ClassVar

import numba
from llvmlite import binding
from numba.core import compiler, lowering, typed_passes, untyped_passes
from numba.core.compiler_machinery import register_pass

from strongsolve.solver.compiler.exact import ExactLower
from strongsolve.solver.compiler.origins import Origins
from strongsolve.solver.compiler.steps import Prepare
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
    dispatcher = numba.njit(function, nogil=True, boundscheck=False, no_cfunc_wrapper=True)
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


class _Lower(lowering.Lower):  # type: ignore[misc]
    def setup_function(self, description: Any) -> None:
        # `forceinline` misses the function that resumes a generator, which is the hot one.
        super().setup_function(description)
        self.function.attributes.add("alwaysinline")


class _RuleLower(_Lower, ExactLower):
    pass


@register_pass(mutates_CFG=True, analysis_only=False)
class _HelperLowering(typed_passes.NativeLowering):  # type: ignore[misc]
    _name = "strongsolve_helper_lowering"
    lowering_class = _Lower


@register_pass(mutates_CFG=True, analysis_only=False)
class _RuleLowering(typed_passes.NativeLowering):  # type: ignore[misc]
    _name = "strongsolve_rule_lowering"
    lowering_class = _RuleLower


class _HelperPipeline(compiler.CompilerBase):  # type: ignore[misc]
    changes: ClassVar[dict[Any, list[Any]]] = {typed_passes.NativeLowering: [_HelperLowering]}

    def define_pipelines(self) -> list[Any]:
        manager = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        manager.passes = [
            (step, description)
            for usual, description in manager.passes
            for step in self.changes.get(usual, [usual])
        ]
        manager.finalize()
        return [manager]


class _RulePipeline(_HelperPipeline):
    changes: ClassVar[dict[Any, list[Any]]] = {
        untyped_passes.InlineClosureLikes: [untyped_passes.InlineClosureLikes, Prepare],
        typed_passes.NopythonTypeInference: [typed_passes.NopythonTypeInference, Vet],
        typed_passes.NativeLowering: [_RuleLowering],
    }
