"""Refuses to compile whatever is not known to do, compiled, what it does in Python."""

import heapq
import math
import operator
from typing import Any

import numpy as np

from strongsolve.solver.compiler.adapter import (
    AnalysisPass,
    IntrinsicTemplate,
    errors,
    ir,
    register_pass,
    types,
)
from strongsolve.solver.compiler.errors import REFUSAL
from strongsolve.solver.compiler.integers import COMPARISONS
from strongsolve.solver.compiler.origins import (
    NARROW,
    NUMPY_BOOL,
    NUMPY_KINDS,
    Origins,
    operation_of,
)

_IGNORE_ORDER = {bool, len, max, min, set, sorted}
_FUNCTIONS = {
    *(abs, bool, chr, divmod, enumerate, float, iter, list, next, ord, pow, print, range, round),
    *(slice, str, zip, *_IGNORE_ORDER, heapq.heapify, heapq.heappop, heapq.heappush),
    *(math.ceil, math.fabs, math.floor, math.gcd, math.log, math.log2, math.sqrt, math.trunc),
    *(np.all, np.any, np.argmax, np.argmin, np.array, np.array_equal, np.asarray, np.copy),
    *(np.count_nonzero, np.empty, np.empty_like, np.flatnonzero, np.full, np.max, np.min),
    *(np.nonzero, np.ones, np.searchsorted, np.sort, np.sum, np.zeros, np.zeros_like, np.arange),
    *(np.abs, np.concatenate, np.cumsum, np.flip, np.maximum, np.minimum, np.roll, np.sign),
    *(np.where, math.exp),
}
_METHODS = {
    types.Integer: "bit_count bit_length",
    types.BaseTuple: "count index",
    types.List: "append clear copy count extend index insert pop remove reverse sort",
    types.Set: "add clear copy difference discard intersection isdisjoint issubset issuperset "
    "remove symmetric_difference union update",
    types.DictType: "clear copy get items keys pop setdefault values",
    types.UnicodeType | types.StringLiteral: "count endswith find index startswith",
    types.Array: "all any argmax argmin copy fill flatten item max min ravel reshape sum",
}
_ON_WHOLE_ARRAYS = {
    *(operator.add, operator.sub, operator.mul, operator.neg, operator.floordiv, operator.mod),
    *(operator.and_, operator.or_, operator.xor, operator.invert),
}
_SET_ORDER = "a set made inside the rules has another order when compiled: use sorted() or a list"
_FROZEN = "compiled code sees a list or set from outside the function as a tuple: make it one"


def refusal(reason: str, place: Any) -> Exception:
    error: Exception = errors.UnsupportedError(
        f'File "{place.filename}", line {place.line} {REFUSAL}: {reason}\n', loc=place
    )
    return error


def callee_of(kind: Any) -> Any:
    """The Python function that a Numba type stands for, if it is one that Numba implements."""
    return kind.typing_key if isinstance(kind, types.Function) else None


@register_pass(mutates_CFG=False, analysis_only=True)
class Vet(AnalysisPass):  # type: ignore[misc]
    _name = "strongsolve_vet"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for block in state.func_ir.blocks.values():
            for step in block.find_insts(ir.Assign):
                reason = _type_problem(state, state.typemap[step.target.name])
                if isinstance(step.value, ir.Expr):
                    reason = reason or _expression_problem(state, step.value)
                if reason:
                    raise refusal(reason, step.loc)
        return False


def _type_problem(state: Any, kind: Any) -> str | None:
    kind = kind.dtype if isinstance(kind, types.Array) else kind
    if isinstance(kind, types.Float | types.Complex) and kind != types.float64:
        return f"compiled code rounds {kind} differently: use integers"
    if isinstance(kind, types.DictType):
        # A dict converts its keys and values unchecked, so none may be able to lose anything.
        held = {getattr(part, "dtype", part) for part in (kind.key_type, kind.value_type)}
        around = {getattr(other, "dtype", other) for other in state.typemap.values()}
        if held != {types.int64} or not around.isdisjoint([types.float64, types.uint64]):
            return "keep tables in lists or NumPy arrays, not in dicts"
    return None


def _expression_problem(state: Any, expression: Any) -> str | None:
    if expression.op == "call":
        return _call_problem(state, expression)
    if expression.op in ("getiter", "exhaust_iter", "cast"):  # the last is a `return`
        return _SET_ORDER if isinstance(state.typemap[expression.value.name], types.Set) else None
    if expression.op in ("binop", "inplace_binop", "unary"):
        operation, operands = operation_of(expression)
        given = [state.typemap[operand.name] for operand in operands]
        return _operator_problem(state.func_id.func.origins, expression.loc, operation, given)
    return None


def _operator_problem(origins: Origins, place: Any, operation: Any, given: list[Any]) -> str | None:
    if operation in (operator.is_, operator.is_not):
        singular = any(isinstance(kind, types.NoneType | types.EnumMember) for kind in given)
        alike = given[0] == given[1] or types.none in given
        if {*map(types.unliteral, given)} == {types.boolean}:
            singular = alike = NUMPY_BOOL not in set().union(*origins.operands(place, operation))
        return None if singular and alike else "compare numbers with `==`, not with `is`"
    if not any(isinstance(kind, types.Array | types.BaseTuple) for kind in given):
        return None
    kinds = origins.operands(place, operation)
    if operation is operator.contains:
        # Numba has the container first. It may have been a list, but its items may not.
        whole = not isinstance(given[1], types.Array | types.BaseTuple)
        return None if whole or (1 not in kinds[0] and 0 not in kinds[1]) else _FROZEN
    arrays = [n for n, kind in enumerate(given) if isinstance(kind, types.Array)]
    if not arrays:
        return _FROZEN if operation in COMPARISONS and any(0 in one for one in kinds) else None
    if any(0 in kinds[n] or not kinds[n] & NUMPY_KINDS for n in arrays):
        return "compiled code sees this list as an array: take its items one at a time"
    plain = all(given[n].dtype in (types.int64, types.boolean) for n in arrays)
    plain = plain and not set().union(*kinds) & NARROW
    if operation in COMPARISONS or (plain and operation in _ON_WHOLE_ARRAYS):
        return None
    return "this operation on a whole array is not NumPy's: take its items one at a time"


def _call_problem(state: Any, call: Any) -> str | None:
    kind = state.typemap[call.func.name]
    given = [state.typemap[argument.name] for argument in call.args]
    has_set = any(isinstance(one, types.Set) for one in given)
    if isinstance(kind, types.BoundFunction):
        name = key[1] if isinstance(key := kind.typing_key, tuple) else str(key).rpartition(".")[2]
        known = (names for owner, names in _METHODS.items() if isinstance(kind.this, owner))
        if isinstance(kind.this, types.Set) != has_set and name in ("pop", "extend"):
            return _SET_ORDER
        return None if name in next(known, "").split() else f"compiled code cannot use `.{name}`"
    if not isinstance(kind, types.Function):
        return None
    callee = callee_of(kind)
    if issubclass(kind.templates[0], IntrinsicTemplate):
        catches = kind.templates[0]._definition_func.__module__ == "numba.core.unsafe.eh"
        return "compiled code cannot use `try`" if catches else None
    if has_set and callee not in _IGNORE_ORDER:
        return _SET_ORDER
    if callee is bool and isinstance(given[0], types.Array):
        return "compiled code sees this list as an array: test its len()"
    if callee not in _FUNCTIONS or (callee is round and len(given) > 1):
        return f"compiled code cannot use `{getattr(callee, '__name__', callee)}`"
    return None
