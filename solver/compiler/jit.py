"""Numba's compiler, set up so that a game's functions melt into the kernel that calls them."""

import warnings
from collections.abc import Callable
from typing import Any

from strongsolve.solver.compiler import linking
from strongsolve.solver.compiler.adapter import (
    CPUDispatcher,
    compiler,
    global_compiler_lock,
    register_pass,
    typed_passes,
    untyped_passes,
)
from strongsolve.solver.compiler.exact import ExactLower
from strongsolve.solver.compiler.executable import Executable
from strongsolve.solver.compiler.fragments import Fragment
from strongsolve.solver.compiler.kernel_lowering import KernelLower, LeanLower
from strongsolve.solver.compiler.origins import Origins
from strongsolve.solver.compiler.signatures import KernelTyping, RuleTyping
from strongsolve.solver.compiler.steps import FoldFlags, Prepare
from strongsolve.solver.compiler.vetting import Vet


def helper(function: Callable[..., Any], inlined: bool) -> Any:
    """A function of the kernels, compiled when compiled code first calls it."""
    return _Function(function, _KernelPipeline, forceinline=inlined)


def rule(function: Any, origins: Origins) -> Any:
    """The same for a function of a game, which is held to what it means in Python."""
    function.origins = origins
    origins.add(function)
    return _Function(function, _RulePipeline, forceinline=True, boundscheck=True)


def compile_kernel(
    function: Callable[..., Any], argument_types: tuple[Any, ...]
) -> Callable[[], Executable]:
    """Numba's part, for a function that Python calls and that releases the GIL. Returns LLVM's."""
    with global_compiler_lock, warnings.catch_warnings(action="ignore"):
        kernel = _Function(function, _KernelPipeline, nogil=True, no_cpython_wrapper=False)
        kernel.compile(argument_types)
    result = kernel.overloads[argument_types]
    wrapper = result.fndesc.llvm_cpython_wrapper_name
    return lambda: Executable(linking.object_code(result.library), wrapper, result.environment)


class _Function(CPUDispatcher):  # type: ignore[misc]
    """It compiles to fragments, which Python cannot call."""

    def __init__(self, function: Callable[..., Any], pipeline: type, **options: bool) -> None:
        usual = {"nopython": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
        super().__init__(function, {}, usual | {"boundscheck": False} | options, pipeline)

    def add_overload(self, result: Any) -> None:
        self.overloads[tuple(result.signature.args)] = result


class _RuleLower(LeanLower, ExactLower):
    pass


@register_pass(mutates_CFG=False, analysis_only=True)
class _EndLifetimes(typed_passes.IRLegalization):  # type: ignore[misc]
    """Numba adds a step for each variable's end, which only a counted reference needs."""

    _name = "strongsolve_end_lifetimes"

    def run_pass(self, state: Any) -> bool:
        models = map(state.targetctx.data_model_manager.lookup, set(state.typemap.values()))
        return any(model.contains_nrt_meminfo() for model in models) and super().run_pass(state)


def _pipeline(typing: type, lower: type, changes: dict[Any, list[Any]]) -> type:
    """Numba's own, with another lowering and with some passes replaced."""

    @register_pass(mutates_CFG=True, analysis_only=False)
    class Lowering(typed_passes.NativeLowering):  # type: ignore[misc]
        _name = f"strongsolve{lower.__name__}"
        lowering_class = lower

        def run_pass(self, state: Any) -> bool:
            context, name = state.targetctx, state.func_id.func_qualname
            state.library = fragment = Fragment(context.codegen(), name, state.flags.forceinline)
            # Numba wants an executable only as the key under which callers find the fragment.
            state.targetctx = context.subtarget(get_executable=lambda *_: fragment)
            super().run_pass(state)
            fragment.name_function(state.cr.fndesc.llvm_func_name)
            return True

    class Pipeline(compiler.CompilerBase):  # type: ignore[misc]
        def define_pipelines(self) -> list[Any]:
            self.state.typingctx = typing(self.state.typingctx)
            manager = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
            steps = changes | _FOR_ALL | {typed_passes.NativeLowering: [Lowering]}
            manager.passes = [
                (step, description)
                for usual, description in manager.passes
                for step in steps.get(usual, [usual])
            ]
            manager.finalize()
            return [manager]

    return Pipeline


_FOR_ALL = {
    typed_passes.IRLegalization: [_EndLifetimes],
    typed_passes.AnnotateTypes: [],
    typed_passes.DumpParforDiagnostics: [],
}
# These serve closures, `with`, whole arrays and other things that no kernel has.
_NOT_FOR_KERNELS = (
    untyped_passes.WithLifting,
    untyped_passes.InlineClosureLikes,
    untyped_passes.MakeFunctionToJitFunction,
    untyped_passes.InlineInlinables,
    untyped_passes.FindLiterallyCalls,
    untyped_passes.LiteralUnroll,
    typed_passes.InlineOverloads,
    typed_passes.NopythonRewrites,
    typed_passes.NoPythonSupportedFeatureValidation,
)
_KernelPipeline = _pipeline(
    KernelTyping,
    KernelLower,
    {step: [] for step in _NOT_FOR_KERNELS} | {untyped_passes.IRProcessing: [FoldFlags]},
)
_RulePipeline = _pipeline(
    RuleTyping,
    _RuleLower,
    {
        untyped_passes.InlineClosureLikes: [untyped_passes.InlineClosureLikes, Prepare],
        typed_passes.NopythonTypeInference: [typed_passes.NopythonTypeInference, Vet],
    },
)
