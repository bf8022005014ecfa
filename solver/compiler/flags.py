"""Which steps of a typed function are integer arithmetic, and which variables need flags.

Most results are checked as they are made. A variable that only arithmetic reads may instead keep
the flags of a `Number` beside it: `large` wherever that can arise, and `lost` and `spoilt` if it
is on its way to a mask. One that may never have been set has the flag `unset`.
"""

import operator
from collections.abc import Iterable
from typing import Any, NamedTuple

from strongsolve.solver.compiler import stand_ins
from strongsolve.solver.compiler.adapter import ir, types
from strongsolve.solver.compiler.integers import COMPARISONS
from strongsolve.solver.compiler.origins import CALLED_OPERATORS, operation_of
from strongsolve.solver.compiler.steps import steps_of, uses_in, wide_constant
from strongsolve.solver.compiler.vetting import callee_of

COPY = int  # the operator of a plain assignment, of `int()`, and of a wide constant

_OVERFLOWING = (
    *(operator.add, operator.sub, operator.mul, operator.neg),
    *(operator.abs, operator.lshift, operator.pow),
)
_MASKING = (operator.and_, operator.mod)
_ARITHMETIC = (
    *(*_OVERFLOWING, *_MASKING, *COMPARISONS, COPY, operator.or_, operator.xor),
    *(operator.invert, operator.rshift, operator.floordiv, operator.pos),
)


class Operation(NamedTuple):
    operator: Any
    operands: list[Any]


def operation_in(value: Any, description: Any) -> Operation | None:
    """What an assigned value computes, whatever its types."""
    if isinstance(value, ir.Var):
        return Operation(COPY, [value])
    if not isinstance(value, ir.Expr):
        return None if wide_constant(value) is None else Operation(COPY, [])
    if value.op in ("binop", "inplace_binop", "unary"):
        return Operation(*operation_of(value))
    callee = callee_of(description.typemap[value.func.name]) if value.op == "call" else None
    if callee in CALLED_OPERATORS:
        return Operation(CALLED_OPERATORS[callee], value.args)
    return Operation(COPY, value.args) if callee is stand_ins.whole else None


def arithmetic_in(step: Any, description: Any) -> Operation | None:
    """The operation of a step that works on integers alone."""
    found = operation_in(step.value, description) if isinstance(step, ir.Assign) else None
    if found is None or found.operator not in _ARITHMETIC:
        return None
    if not all(_is_integral(description.typemap[operand.name]) for operand in found.operands):
        return None
    result = description.typemap[step.target.name]
    if found.operator is not COPY:
        result = description.calltypes[step.value].return_type
    return found if found.operator in COMPARISONS or isinstance(result, types.Integer) else None


def choose_flags(function: Any, description: Any) -> dict[str, set[str]]:
    """The variables that keep each flag."""
    steps, typemap = steps_of(function), description.typemap
    uses, sums = uses_in(steps), {id(step): arithmetic_in(step, description) for step in steps}
    made = [(step.target.name, *found) for step in steps if (found := sums[id(step)])]
    kept_by_a_yield = function.generator_info.state_vars if function.generator_info else ()
    free = {
        name
        for name, users in uses.items()
        if typemap[name] in (types.int64, types.uint64) and name not in kept_by_a_yield
        if all(sums[id(user)] for user in users)
    }
    links = [(operand.name, name) for name, _, operands in made for operand in operands]
    onward = [(source, name) for source, name in links if name in free]
    masked = {one.name for _, kind, operands in made if kind in _MASKING for one in operands}
    masked = _reach(masked & free, [(name, source) for source, name in links if source in free])
    unsigned = {name for name in uses if types.unliteral(typemap[name]) == types.uint64}
    large = _reach(unsigned | {name for name, _, operands in made if not operands}, onward)
    lost = {name for name, kind, _ in made if kind in _OVERFLOWING} | large
    lost = _reach(lost & masked, [link for link in onward if link[1] in masked])
    shifted = {name for name, kind, by in made if kind is operator.rshift and by[0].name in lost}
    return {
        "large": large & free - unsigned,
        "lost": lost,
        "spoilt": _reach(shifted, onward) & lost,
        "unset": _maybe_unset([step for step in steps if isinstance(step, ir.Assign)]),
    }


def is_nothing(value: Any) -> bool:
    """Whether a value is what Numba gives a variable that was never set."""
    return isinstance(value, ir.Expr) and value.op in ("null", "undef")


def _maybe_unset(steps: list[Any]) -> set[str]:
    copies = [(step.value.name, step.target.name) for step in steps if type(step.value) is ir.Var]
    return _reach({step.target.name for step in steps if is_nothing(step.value)}, copies)


def _is_integral(kind: Any) -> bool:
    kind = kind.type if isinstance(kind, types.Optional) else kind
    return isinstance(kind, types.Integer | types.Boolean | types.IntEnumMember)


def _reach(names: set[str], links: Iterable[tuple[str, str]]) -> set[str]:
    """The names, and all that links lead to from them."""
    reached, links = set(names), list(links)
    while more := {target for source, target in links if source in reached} - reached:
        reached |= more
    return reached
