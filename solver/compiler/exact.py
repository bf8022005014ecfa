"""Lowers a game's function so that each operation gives Python's result, or raises `Inexact`."""

import operator
from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np
from numba.core import cgutils, ir, ir_utils, lowering, types
from numba.core.compiler_machinery import FunctionPass, register_pass

from strongsolve.games._code import is_own_file
from strongsolve.solver.compiler import integers, stand_ins
from strongsolve.solver.compiler.integers import COMPARISONS, I1, I64, OVERFLOW, TRUE, Number
from strongsolve.solver.compiler.origins import (
    CALLED_OPERATORS,
    NUMPY_BOOL,
    NUMPY_FLOAT,
    NUMPY_INTEGERS,
    operation_of,
    promoted,
)
from strongsolve.solver.compiler.vetting import callee_of, refusal
from strongsolve.solver.kernels.signals import Inexact

_CARRYING = (operator.add, operator.sub, operator.mul, operator.neg, operator.abs)
_OVERFLOWING = (*_CARRYING, operator.lshift, operator.pow)
_MASKING = (operator.and_, operator.mod)
_ARITHMETIC = (
    *(*_OVERFLOWING, *_MASKING, operator.or_, operator.xor, operator.invert),
    *(operator.rshift, operator.floordiv, operator.pos, *COMPARISONS),
)
_FLAGS = {"large": I1, "lost": I1, "spoilt": I64}
_WIDE_CONSTANTS = "strongsolve_wide_constants"
_WRAPPED_ON_PURPOSE = ({"u4"}, {"u8"})
_WHOLE_FLOATS = 2.0**53
_ROUNDED = "a float is too large to be exact, or is no number"
_USE_INT = ": put int() round what you read from a table"


@register_pass(mutates_CFG=False, analysis_only=False)
class Prepare(FunctionPass):  # type: ignore[misc]
    """Before typing: makes `int()` and constants of 64 bits or more give int64 like the rest."""

    _name = "strongsolve_prepare"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        steps = [step for block in state.func_ir.blocks.values() for step in block.body]
        uses, wide = _uses(steps), state.metadata.setdefault(_WIDE_CONSTANTS, {})
        for step in (step for step in steps if isinstance(step, ir.Assign)):
            name, value = step.target.name, step.value
            users = [getattr(user, "value", None) for user in uses[name]]
            if isinstance(value, ir.Expr) and value.op == "make_function" and users:
                raise refusal("compiled code cannot pass a lambda on: write a loop", step.loc)
            if not isinstance(value, ir.Const | ir.Global | ir.FreeVar):
                continue
            if value.value is int and not any(_is_argument(step.target, user) for user in users):
                step.value = ir.Global("int", stand_ins.whole, step.loc)
            elif type(value.value) is int and integers.signed_word(value.value) != value.value:
                if all(getattr(user, "op", "binop").endswith("binop") for user in users):
                    step.value = ir.Global("wide", stand_ins.WideConstant(value.value), step.loc)
                    wide[name] = value.value
        state.func_ir._definitions = ir_utils.build_definitions(state.func_ir.blocks)
        return True


class ExactLower(lowering.Lower):  # type: ignore[misc]
    """A variable that only arithmetic reads keeps the flags of a `Number` beside it."""

    def init(self) -> None:
        super().init()
        self._function = self.func_ir.func_id.func
        self._slots: dict[tuple[str, str], Any] = {}
        self._asking_truth = False
        self._plain_cast = self.context.cast
        self.context.cast, self.context.refuse = self._cast, self._refuse
        steps = [step for block in self.blocks.values() for step in block.body]
        self._flagged = self._choose_flags(steps)

    def lower_inst(self, step: Any) -> None:
        value = step.value if isinstance(step, ir.Assign) else None
        self._track_binding(step, value)
        self._asking_truth = isinstance(step, ir.Branch) or self._is_test(value)
        found = self._operation(step)
        if found is None:
            super().lower_inst(step)
            if value is not None and step.target.name in self._flagged["any"]:
                self._keep(step.target, self._from_value(step.target))
        elif found[0] in COMPARISONS:
            result = self._arithmetic.compare(found[0], *map(self._number, found[1]))
            kind = self.typeof(step.target.name)
            self.storevar(self._cast(self.builder, result, types.boolean, kind), step.target.name)
        else:
            self._keep(step.target, self._operate(value, *found))

    def lower_expr(self, kind: Any, expression: Any) -> Any:
        operation, operands = self._operator(expression) or (None, [])
        given = [self.typeof(operand.name) for operand in operands]
        if operation is operator.invert and isinstance(given[0], types.Boolean):
            if self._result_kinds(expression, operation) != {NUMPY_BOOL}:
                self._refuse(TRUE, "`~` of a bool is -1 or -2: use `not`")
        elif operation in (operator.truediv, operator.pow) and isinstance(kind, types.Float):
            # Numba would divide without a check of the operands, and raise by multiplying.
            floats = [self._cast_var(operand, types.float64) for operand in operands]
            emit = self.context.get_function(operation, types.float64(*[types.float64] * 2))
            return self._checked_float(emit(self.builder, floats))
        elif expression.op == "call":
            return self._call(kind, expression)
        result = super().lower_expr(kind, expression)
        return self._checked_float(result) if operation and kind == types.float64 else result

    # What is arithmetic, and which variables need flags.

    def _operator(self, value: Any) -> tuple[Any, list[Any]] | None:
        if not isinstance(value, ir.Expr):
            return None
        if value.op in ("binop", "inplace_binop", "unary"):
            return operation_of(value)
        callee = callee_of(self.typeof(value.func.name)) if value.op == "call" else None
        if callee in CALLED_OPERATORS:
            return CALLED_OPERATORS[callee], value.args
        return (int, value.args) if callee is stand_ins.whole else None

    def _operation(self, step: Any) -> tuple[Any, list[Any]] | None:
        """The operator and operands of a step on integers. `int` stands for any copy."""
        if not isinstance(step, ir.Assign):
            return None
        value, kind = step.value, self.typeof(step.target.name)
        if isinstance(value, ir.Global) and isinstance(value.value, stand_ins.WideConstant):
            return int, []
        found = (int, [value]) if isinstance(value, ir.Var) else self._operator(value)
        if not found or not (found[0] is int or found[0] in _ARITHMETIC):
            return None
        if not all(_is_integral(self.typeof(operand.name)) for operand in found[1]):
            return None
        if found[0] in COMPARISONS or isinstance(kind, types.Integer):
            return found
        if found[0] is int or isinstance(kind, types.Boolean):
            return None
        # The variable has a wider type than the operation, such as a float or None besides.
        return (
            found if isinstance(self.fndesc.calltypes[value].return_type, types.Integer) else None
        )

    def _choose_flags(self, steps: list[Any]) -> dict[str, set[str]]:
        uses, sums = _uses(steps), {id(step): self._operation(step) for step in steps}
        made = [(step.target.name, *found) for step in steps if (found := sums[id(step)])]
        links = [(one.name, target) for target, _, operands in made for one in operands]
        kept_by_a_yield = self.generator_info.state_vars if self.generator_info else ()
        free = {
            name
            for name, users in uses.items()
            if self.typeof(name) in (types.int64, types.uint64) and name not in kept_by_a_yield
            if all(sums[id(user)] for user in users)
        }
        onward = [link for link in links if link[1] in free]
        masked = {one.name for _, kind, operands in made if kind in _MASKING for one in operands}
        masked = _reach(masked & free, [(b, a) for a, b in links if a in free])
        unsigned = {name for name in uses if self.typeof(name) == types.uint64}
        large = _reach(unsigned | {target for target, _, given in made if not given}, onward)
        lost = {target for target, kind, _ in made if kind in _OVERFLOWING}
        lost = _reach((lost | large) & masked, [link for link in onward if link[1] in masked])
        shifted = {
            t for t, kind, given in made if kind is operator.rshift and given[0].name in lost
        }
        assigned = [step for step in steps if isinstance(step, ir.Assign)]
        copies = [(s.value.name, s.target.name) for s in assigned if isinstance(s.value, ir.Var)]
        unset = {s.target.name for s in assigned if getattr(s.value, "op", "") in ("null", "undef")}
        flagged = {"large": large & free - unsigned, "lost": lost}
        flagged["spoilt"] = _reach(shifted, onward) & lost
        return flagged | {"any": set().union(*flagged.values()), "unset": _reach(unset, copies)}

    # Integers.

    @property
    def _arithmetic(self) -> integers.Arithmetic:
        return integers.Arithmetic(self.builder, self._refuse)

    def _operate(self, value: Any, operation: Any, operands: list[Any]) -> Number:
        if not operands:
            return integers.constant(value.value.value)
        if operation is int:
            return self._number(operands[0])
        modulus = self.metadata[_WIDE_CONSTANTS].get(operands[-1].name, 0)
        if operation is operator.mod and modulus > 0 and modulus.bit_count() == 1:
            if operands[1].is_temp:
                return self._arithmetic.and_(
                    self._number(operands[0]), integers.constant(modulus - 1)
                )
        numbers = [self._number(operand) for operand in operands]
        result: Number = getattr(self._arithmetic, operation.__name__)(*numbers)
        return self._as_numpy(result, numbers, operation, self._result_kinds(value, operation))

    def _result_kinds(self, expression: Any, operation: Any) -> set[str]:
        kinds = promoted(self._function.origins.operands(expression.loc, operation))
        if not kinds:
            raise refusal("it is not clear what kind of number this is", self.loc)
        return kinds

    def _as_numpy(
        self, result: Number, operands: list[Number], operation: Any, kinds: set[str]
    ) -> Number:
        """NumPy's small and unsigned integers keep their type, and so wrap."""
        if NUMPY_FLOAT in kinds:
            self._refuse(TRUE, f"NumPy makes a float of a uint64 and a signed integer{_USE_INT}")
        if NUMPY_BOOL in kinds:
            undefined = operation in (operator.sub, operator.neg)
            outside = TRUE if undefined else self._arithmetic.outside(result, 0, 1)
            self._refuse(outside, "NumPy's bools do not count as numbers: put int() round them")
        wraps = kinds in _WRAPPED_ON_PURPOSE
        for limits in map(np.iinfo, sorted(kinds & NUMPY_INTEGERS - {"i8"})):
            for number in operands if wraps else [*operands, result]:
                outside = self._arithmetic.outside(number, limits.min, limits.max)
                self._refuse(outside, f"a number does not fit NumPy's {limits.dtype}{_USE_INT}")
            if wraps:
                return self._arithmetic.and_(result, integers.constant(limits.max))
        return result

    def _from_value(self, variable: Any) -> Number:
        kind, value = self.typeof(variable.name), self.loadvar(variable.name)
        if isinstance(kind, types.Optional):
            kind, value = kind.type, self._plain_cast(self.builder, value, kind, kind.type)
        if types.unliteral(kind) == types.uint64:
            return self._arithmetic.unsigned(value)
        return Number(self._plain_cast(self.builder, value, kind, types.int64))

    def _number(self, variable: Any) -> Number:
        name = variable.name
        flags = (flag for flag in _FLAGS if name in self._flagged[flag])
        loaded = {flag: self.builder.load(self._slot(name, flag)) for flag in flags}
        return self._from_value(variable)._replace(**loaded)

    def _keep(self, variable: Any, number: Number) -> None:
        name, kind, source = variable.name, self.typeof(variable.name), types.int64
        if types.unliteral(kind) == types.uint64:
            number, source = self._arithmetic.as_unsigned(number), types.uint64
        for flag, flag_type in _FLAGS.items():
            value = getattr(number, flag)
            if name in self._flagged[flag]:
                self.builder.store(value or flag_type(0), self._slot(name, flag))
            elif flag != "spoilt":
                self._refuse(value, OVERFLOW)
        self.storevar(self._cast(self.builder, number.low, source, types.unliteral(kind)), name)

    def _slot(self, name: str, flag: str) -> Any:
        if (name, flag) not in self._slots:
            with self.builder.goto_entry_block():
                self._slots[name, flag] = cgutils.alloca_once(self.builder, _FLAGS.get(flag, I1))
        return self._slots[name, flag]

    # Calls, conversions and floats.

    def _call(self, kind: Any, call: Any) -> Any:
        callee_type = self.typeof(call.func.name)
        if isinstance(callee_type, types.Dispatcher):
            return self._call_function(kind, call, callee_type)
        callee = callee_of(callee_type)
        floats = [given for given in call.args if self.typeof(given.name) == types.float64]
        if floats and isinstance(self.fndesc.calltypes[call].return_type, types.Integer):
            for given in floats:
                self._checked_float(self.loadvar(given.name))
        if callee is divmod and not floats:
            operands = [self._number(given) for given in call.args]
            parts = self._arithmetic.floordiv(*operands), self._arithmetic.mod(*operands)
            words = self.context.make_tuple(
                self.builder, _PAIR, [*map(self._arithmetic.word, parts)]
            )
            return self._cast(self.builder, words, _PAIR, kind)
        result = super().lower_expr(kind, call)
        chooses = floats and callee in (min, max)  # perhaps infinity, as the best so far
        return self._checked_float(result) if kind == types.float64 and not chooses else result

    def _call_function(self, kind: Any, call: Any, callee_type: Any) -> Any:
        """What fails inside the kit is blamed on the game's line that calls it."""
        callee, signature = callee_type.dispatcher.py_func, self.fndesc.calltypes[call]
        here, there = (function.__code__.co_filename for function in (self._function, callee))
        if is_own_file(here) or not is_own_file(there):
            return super().lower_expr(kind, call)
        compiled = callee_type.dispatcher.overloads[signature.args]
        given = self.fold_call_args(callee_type, signature, call.args, call.vararg, call.kws)
        status, result = self.context.call_internal_no_propagate(
            self.builder, compiled.fndesc, signature, given
        )
        self.context.add_linking_libs([compiled.library])
        name = callee.__name__.lstrip("_")
        self._refuse(status.is_error, f"`{name}` meets a number that it cannot hold")
        return self._cast(self.builder, result, signature.return_type, kind)

    def _is_test(self, value: Any) -> bool:
        if isinstance(value, ir.Expr) and value.op == "call":
            return callee_of(self.typeof(value.func.name)) is bool
        return _field(value, "fn") is operator.not_

    def _cast(self, builder: Any, value: Any, source: Any, target: Any) -> Any:
        """Numba converts wherever two types meet, as in a list. The value must come through."""
        result = self._plain_cast(builder, value, source, target)
        source, target = types.unliteral(source), types.unliteral(target)
        numbers = all(isinstance(kind, types.Number | types.Boolean) for kind in (source, target))
        if builder is not self.builder or not numbers or source in (target, types.boolean):
            return result
        if target == types.boolean and self._asking_truth:
            return result
        if source != types.float64 and target != types.float64 and _holds(target, source):
            return result
        reason = f"compiled code keeps a number as {target}, which cannot hold it"
        if source == types.float64:
            self._checked_float(value)
        elif target == types.float64:
            self._checked_float(result, 2.0**63 - 1024)
        back = self._plain_cast(builder, result, target, source)
        compare = builder.fcmp_unordered if source == types.float64 else builder.icmp_signed
        self._refuse(compare("!=", back, value), reason)
        if getattr(source, "signed", None) is False and getattr(target, "signed", None):
            self._refuse(cgutils.is_neg_int(builder, result), reason)
        elif getattr(source, "signed", None) and getattr(target, "signed", None) is False:
            self._refuse(cgutils.is_neg_int(builder, value), reason)
        return result

    def _checked_float(self, value: Any, limit: float = _WHOLE_FLOATS) -> Any:
        """A variable that is a float here may be an integer in Python, which would not round."""
        beyond = partial(self.builder.fcmp_unordered, ">=")
        bound = value.type(limit)
        either = self.builder.or_(beyond(value, bound), beyond(self.builder.fneg(value), bound))
        self._refuse(either, _ROUNDED)
        return value

    def _track_binding(self, step: Any, value: Any) -> None:
        """Numba reads 0 from a variable that was never set."""
        unset, flag = self._flagged["unset"], I1(getattr(value, "op", "") in ("null", "undef"))
        for name in unset.intersection(_read_by(step)):
            held = self.builder.load(self._slot(name, "unset"))
            if isinstance(value, ir.Var):
                flag = held
            else:
                self._refuse(held, "a variable is read before it is set")
        if value is not None and step.target.name in unset:
            self.builder.store(flag, self._slot(step.target.name, "unset"))

    def _refuse(self, condition: Any, reason: str) -> None:
        if condition is not None:
            with cgutils.if_unlikely(self.builder, condition):
                self._raise(reason)

    def _raise(self, reason: str) -> None:
        site = self._function.origins.site(self._function, self.loc.line)
        self.call_conv.return_user_exc(self.builder, Inexact, (reason, site))


_PAIR = types.UniTuple(types.int64, 2)


def _is_argument(variable: Any, call: Any) -> bool:
    return _field(call, "func") not in (None, variable)


def _field(value: Any, name: str) -> Any:
    return value._kws.get(name) if isinstance(value, ir.Expr) else None


def _is_integral(kind: Any) -> bool:
    kind = kind.type if isinstance(kind, types.Optional) else kind
    return isinstance(kind, types.Integer | types.Boolean | types.IntEnumMember)


def _holds(target: Any, source: Any) -> bool:
    return (
        target != types.boolean and target.minval <= source.minval <= source.maxval <= target.maxval
    )


def _read_by(step: Any) -> list[str]:
    if not isinstance(step, ir.Assign):
        return [variable.name for variable in step.list_vars()]
    value = step.value
    if isinstance(value, ir.Var):
        return [value.name]
    return [variable.name for variable in value.list_vars()] if isinstance(value, ir.Inst) else []


def _uses(steps: list[Any]) -> dict[str, list[Any]]:
    uses = defaultdict(list)
    for step in steps:
        for name in _read_by(step):
            uses[name].append(step)
    return uses


def _reach(names: set[str], links: Iterable[tuple[str, str]]) -> set[str]:
    """The names, and all that links lead to from them."""
    reached, links = set(names), list(links)
    while more := {target for source, target in links if source in reached} - reached:
        reached |= more
    return reached
