"""Reads the steps of Numba's intermediate code, and readies it for typing."""

import dis
from collections import defaultdict
from types import CodeType
from typing import Any

from strongsolve.loading.code import nested_in
from strongsolve.solver.compiler import stand_ins
from strongsolve.solver.compiler.adapter import FunctionPass, ir, ir_utils, register_pass
from strongsolve.solver.compiler.integers import signed_word
from strongsolve.solver.compiler.vetting import refusal


def steps_of(function: Any) -> list[Any]:
    return [step for block in function.blocks.values() for step in block.body]


def field(value: Any, name: str) -> Any:
    """A part of an expression, if `value` is one that has it."""
    return value._kws.get(name) if isinstance(value, ir.Expr) else None


def definition(function: Any, variable: Any) -> Any:
    """What a variable holds, through any copies, if that is always the same."""
    return ir_utils.guard(ir_utils.get_definition, function, variable)


def wide_constant(value: Any) -> int | None:
    held = value.value if isinstance(value, ir.Global) else None
    return held.value if isinstance(held, stand_ins.WideConstant) else None


def read_by(step: Any) -> list[str]:
    source = step.value if isinstance(step, ir.Assign) else step
    if isinstance(source, ir.Var):
        return [source.name]
    return [variable.name for variable in source.list_vars()] if isinstance(source, ir.Inst) else []


def uses_in(steps: list[Any]) -> dict[str, list[Any]]:
    uses = defaultdict(list)
    for step in steps:
        for name in read_by(step):
            uses[name].append(step)
    return uses


@register_pass(mutates_CFG=False, analysis_only=False)
class Prepare(FunctionPass):  # type: ignore[misc]
    """Makes `int()`, and constants of 64 bits or more, give int64 like the rest."""

    _name = "strongsolve_prepare"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        if state.func_id.code.co_kwonlyargcount:
            reason = "Numba mixes up the defaults of keyword-only arguments: take out the `*`"
            raise refusal(reason, state.func_ir.loc)
        if any(map(_sets_an_outer_variable, nested_in(state.func_id.code))):
            reason = "Numba reads a `nonlocal` variable too late: return the new value"
            raise refusal(reason, state.func_ir.loc)
        steps = steps_of(state.func_ir)
        uses = uses_in(steps)
        for step in (step for step in steps if isinstance(step, ir.Assign)):
            users = [getattr(user, "value", None) for user in uses[step.target.name]]
            if field(step.value, "code") and users:
                raise refusal("compiled code cannot pass a lambda on: write a loop", step.loc)
            if isinstance(step.value, ir.Const | ir.Global | ir.FreeVar):
                step.value = _prepared(step, users)
        state.func_ir._definitions = ir_utils.build_definitions(state.func_ir.blocks)
        return True


@register_pass(mutates_CFG=False, analysis_only=False)
class FoldFlags(FunctionPass):  # type: ignore[misc]
    """Makes a kernel's `rules.FLAG` a constant, so that what it rules out is never compiled."""

    _name = "strongsolve_fold_flags"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for step in steps_of(state.func_ir):
            if isinstance(step, ir.Assign) and (name := field(step.value, "attr")):
                owner = definition(state.func_ir, step.value.value)
                if (
                    isinstance(owner, ir.Global)
                    and type(flag := getattr(owner.value, name, None)) is bool
                ):
                    step.value = ir.Const(flag, step.loc)
        state.func_ir._definitions = ir_utils.build_definitions(state.func_ir.blocks)
        return True


def _sets_an_outer_variable(code: CodeType) -> bool:
    steps = dis.get_instructions(code)
    return any(step.opname == "STORE_DEREF" and step.argval in code.co_freevars for step in steps)


def _prepared(step: Any, users: list[Any]) -> Any:
    held = step.value.value
    if held is int and all(field(user, "func") in (None, step.target) for user in users):
        return ir.Global("int", stand_ins.whole, step.loc)
    in_sums = all(isinstance(user, ir.Var) or field(user, "lhs") for user in users)
    if type(held) is int and signed_word(held) != held and in_sums:
        return ir.Global("wide", stand_ins.WideConstant(held), step.loc)
    return step.value
