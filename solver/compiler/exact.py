"""Lowers a game's function so that each operation gives Python's result, or raises `Inexact`."""

import operator
from functools import partial
from typing import Any

import numpy as np

from strongsolve.loading.code import is_own_file
from strongsolve.solver.compiler import flags, integers
from strongsolve.solver.compiler.adapter import cgutils, ir, types
from strongsolve.solver.compiler.bounds import BoundedLower
from strongsolve.solver.compiler.integers import COMPARISONS, I1, I64, OVERFLOW, TRUE, Number
from strongsolve.solver.compiler.origins import NARROW, NUMPY_BOOL, NUMPY_FLOAT, promoted
from strongsolve.solver.compiler.steps import definition, field, read_by, wide_constant
from strongsolve.solver.compiler.stops import Inexact
from strongsolve.solver.compiler.vetting import callee_of, refusal

_FLAGS = {"large": I1, "lost": I1, "spoilt": I64}
_PAIR = types.UniTuple(types.int64, 2)
_WRAPPED_ON_PURPOSE = ({"u4"}, {"u8"})
_WHOLE_FLOATS = 2.0**53
_ROUNDED = "a float is too large to be exact, or is no number"
_USE_INT = "; put int() round what you read from a table"


class ExactLower(BoundedLower):
    def init(self) -> None:
        super().init()
        self._function = self.func_ir.func_id.func
        self._flagged = flags.choose_flags(self.func_ir, self.fndesc)
        self._slots: dict[tuple[str, str], Any] = {}
        self._asking_truth = False
        # Numba's own code for an operation converts through the context, so that is checked too.
        self._plain_cast = self.context.cast
        self.context.cast, self.context.refuse = self._cast, self._refuse

    def lower_inst(self, step: Any) -> None:
        value = step.value if isinstance(step, ir.Assign) else None
        self._track_binding(step, value)
        self._asking_truth = isinstance(step, ir.Branch) or self._is_test(value)
        found = flags.arithmetic_in(step, self.fndesc)
        if found is None:
            super().lower_inst(step)
            if value is not None and any(step.target.name in self._flagged[f] for f in _FLAGS):
                self._keep(step.target, self._from_value(step.target))
        elif found.operator in COMPARISONS:
            result = self._arithmetic.compare(found.operator, *map(self._number, found.operands))
            kind = self.typeof(step.target.name)
            self.storevar(self._cast(self.builder, result, types.boolean, kind), step.target.name)
        else:
            self._keep(step.target, self._operate(value, *found))

    def lower_expr(self, kind: Any, expression: Any) -> Any:
        operation, operands = flags.operation_in(expression, self.fndesc) or (None, [])
        if operation is operator.invert and self._is_bool(operands[0]):
            if self._result_kinds(expression, operation) != {NUMPY_BOOL}:
                self._refuse(TRUE, "`~` of a bool is -1 or -2, which is true; use `not`")
        elif operation not in (None, flags.COPY) and kind == types.float64:
            return self._float_operation(expression, operation, operands)
        elif expression.op == "call":
            return self._call(kind, expression)
        return super().lower_expr(kind, expression)

    # Integers.

    @property
    def _arithmetic(self) -> integers.Arithmetic:
        return integers.Arithmetic(self.builder, self._refuse)

    def _operate(self, value: Any, operation: Any, operands: list[Any]) -> Number:
        if not operands:
            return integers.constant(wide_constant(value) or 0)
        numbers = [self._number(operand) for operand in operands]
        if operation is flags.COPY:
            return numbers[0]
        modulus = wide_constant(definition(self.func_ir, operands[-1])) or 0
        if operation is operator.mod and modulus > 0 and modulus.bit_count() == 1:
            result = self._arithmetic.and_(numbers[0], integers.constant(modulus - 1))
        else:
            result = getattr(self._arithmetic, operation.__name__)(*numbers)
        kinds = self._result_kinds(value, operation)
        if NUMPY_BOOL in kinds and any(map(self._is_bool, operands)):
            # Adding them is `or`, and subtracting is an error.
            undefined = operation in (operator.sub, operator.neg)
            outside = TRUE if undefined else self._arithmetic.outside(result, 0, 1)
            self._refuse(outside, "NumPy's bools do not count as numbers; put int() round them")
        return self._as_numpy(result, numbers, kinds)

    def _is_bool(self, variable: Any) -> bool:
        return isinstance(self.typeof(variable.name), types.Boolean)

    def _result_kinds(self, expression: Any, operation: Any) -> set[str]:
        kinds = promoted(self._function.origins.operands(expression.loc, operation))
        if not kinds:
            raise refusal("it is not clear what kind of number this is", self.loc)
        return kinds

    def _as_numpy(self, result: Number, operands: list[Number], kinds: set[str]) -> Number:
        """NumPy's small and unsigned integers keep their type, and so wrap."""
        if NUMPY_FLOAT in kinds:
            self._refuse(TRUE, f"NumPy makes a float of a uint64 and a signed integer{_USE_INT}")
        wraps = kinds in _WRAPPED_ON_PURPOSE
        for kind in sorted(kinds & NARROW):
            limits: np.iinfo[Any] = np.iinfo(kind)
            for number in operands if wraps else [*operands, result]:
                outside = self._arithmetic.outside(number, limits.min, limits.max)
                self._refuse(outside, f"a number does not fit NumPy's {limits.dtype}{_USE_INT}")
            if wraps:
                return self._arithmetic.and_(result, integers.constant(limits.max))
        return result

    def _from_value(self, variable: Any) -> Number:
        kind, value = self.typeof(variable.name), self.loadvar(variable.name)
        if isinstance(kind, types.Optional):
            is_set = self.context.make_helper(self.builder, kind, value=value).valid
            self._refuse(cgutils.is_null(self.builder, is_set), "None is used as a number")
            kind, value = kind.type, self._plain_cast(self.builder, value, kind, kind.type)
        if types.unliteral(kind) == types.uint64:
            return self._arithmetic.unsigned(value)
        return Number(self._plain_cast(self.builder, value, kind, types.int64))

    def _number(self, variable: Any) -> Number:
        name = variable.name
        kept = (flag for flag in _FLAGS if name in self._flagged[flag])
        loaded = {flag: self.builder.load(self._slot(name, flag)) for flag in kept}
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

    def _float_operation(self, expression: Any, operation: Any, operands: list[Any]) -> Any:
        """Numba would divide integers without a check, and raise to a power by multiplying."""
        floats = [self._cast_var(operand, types.float64) for operand in operands]
        if operation is not operator.truediv and self._result_kinds(expression, operation) & NARROW:
            self._refuse(TRUE, f"compiled code keeps a NumPy integer as a float{_USE_INT}")
        if operation in (operator.truediv, operator.floordiv, operator.mod):
            zero = self.builder.fcmp_ordered("==", floats[1], floats[1].type(0))
            self._refuse(zero, "a division is by zero")
        emit = self.context.get_function(
            operation if operation is not operator.abs else abs,
            types.float64(*[types.float64] * len(floats)),
        )
        result = emit(self.builder, floats)
        return result if len(floats) == 1 else self._checked_float(result)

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
        return field(value, "fn") is operator.not_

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
        unset, flag = self._flagged["unset"], I1(flags.is_nothing(value))
        for name in unset.intersection(read_by(step)):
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


def _holds(target: Any, source: Any) -> bool:
    if target == types.boolean:
        return False
    return bool(target.minval <= source.minval and source.maxval <= target.maxval)
