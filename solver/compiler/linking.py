"""Links a kernel with the functions that it reaches, optimises the whole and makes object code.

Each piece of work has an LLVM context to itself, so threads can do this side by side.
"""

import ctypes
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache
from typing import Any, NamedTuple

from strongsolve.solver.compiler.adapter import binding, cpu_target, lookup_environment
from strongsolve.solver.compiler.fragments import Fragment, stands_apart

_ENVIRONMENT, _ADDRESS = "_ZN08NumbaEnv", "numba.dynamic.globals"  # how Numba's names start
_LIGHT, _FULL = 1, 3  # levels of optimisation


class ObjectCode(NamedTuple):
    symbol: str  # of the function
    code: bytes
    environments: tuple[Any, ...]  # Numba's, through which it reaches Python's objects
    is_portable: bool  # else it holds addresses in this process


def object_code(kernel: Fragment) -> list[ObjectCode]:
    """Of each function that stands apart, after those that it calls. The kernel is the last."""
    _unroll_as_if_unchecked()
    apart = filter(stands_apart, reversed(kernel.reached(apart_too=True)))
    return [fragment.once(_compile) for fragment in (*apart, kernel)]


def _compile(root: Fragment) -> ObjectCode:
    with _parsed(root) as (module, context, machine):
        for callee in root.reached():
            bitcode = callee.once(_simplified) if isinstance(callee, Fragment) else _bitcode(callee)
            module.link_in(binding.parse_bitcode(bitcode, context))
        _let_unused_go(module, root.symbol)
        _optimise(module, machine)
        if root.wrapper:
            module.link_in(binding.parse_assembly(root.wrapper, context))
        module.verify()
        names = [variable.name for variable in module.global_variables]
        environments = (one for one in map(lookup_environment, names) if one and one.can_cache())
        is_portable = not any(name.startswith(_ADDRESS) for name in names)
        return ObjectCode(root.symbol, _emit(module, machine), tuple(environments), is_portable)


def _simplified(fragment: Fragment) -> bytes:
    """A function is inlined many times, so it is tidied up first."""
    with _parsed(fragment) as (module, _, machine):
        for function in _definitions(module):
            with (
                closing(_pass_builder(machine, _LIGHT)) as builder,
                closing(builder.getFunctionPassManager()) as passes,
            ):
                passes.add_refprune_pass()
                _unlocked("RunNewFunctionPassManager", passes, function, builder)
        return bytes(module.as_bitcode())


@cache
def _bitcode(library: Any) -> bytes:
    return bytes(library._get_module_for_linking().as_bitcode())


@contextmanager
def _parsed(fragment: Fragment) -> Iterator[tuple[Any, Any, Any]]:
    """The module, with a context and a target machine that no other thread has."""
    options = {"opt": _FULL}
    cpu_target.target_context.codegen()._customize_tm_options(options)
    target = binding.Target.from_triple(binding.get_process_triple())
    with (
        closing(target.create_target_machine(**options)) as machine,
        closing(binding.create_context()) as context,
        closing(binding.parse_assembly(fragment.source, context)) as module,
    ):
        yield module, context, machine


def _let_unused_go(module: Any, symbol: str) -> None:
    for variable in module.global_variables:
        if variable.name.startswith(_ENVIRONMENT):
            variable.linkage = "linkonce_any"
    for function in _definitions(module):
        if function.name != symbol:
            function.linkage = "internal"


def _optimise(module: Any, machine: Any) -> None:
    with (
        closing(_pass_builder(machine, _FULL)) as builder,
        closing(builder.getModulePassManager()) as passes,
    ):
        passes.add_refprune_pass()
        _unlocked("RunNewModulePassManager", passes, module, builder)


def _emit(module: Any, machine: Any) -> bytes:
    library = binding.ffi.lib
    with binding.ffi.OutputString() as error:
        if not (buffer := _unlocked("TargetMachineEmitToMemory", machine, module, 1, error)):
            raise RuntimeError(str(error))
    try:
        start, size = library.LLVMPY_GetBufferStart(buffer), library.LLVMPY_GetBufferSize(buffer)
        return ctypes.string_at(start, size)
    finally:
        library.LLVMPY_DisposeMemoryBuffer(buffer)


def _unlocked(name: str, *arguments: Any) -> Any:
    """llvmlite has one lock for all of LLVM, which needs none between separate contexts."""
    return getattr(binding.ffi.lib, f"LLVMPY_{name}")._cfn(*arguments)


def _definitions(module: Any) -> Iterator[Any]:
    return (function for function in module.functions if not function.is_declaration)


def _pass_builder(machine: Any, level: int) -> Any:
    options = binding.create_pipeline_tuning_options(level)
    options.loop_vectorization, options.slp_vectorization = True, False
    return binding.create_pass_builder(machine, options)


@cache
def _unroll_as_if_unchecked() -> None:
    """A loop's checks make it look twice its size, and most go once it is unrolled."""
    binding.set_option("", "-unroll-threshold=600")
