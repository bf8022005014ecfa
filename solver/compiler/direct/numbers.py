"""Integers, truth and ranges."""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from strongsolve.solver.compiler.direct import kinds, refusals
from strongsolve.solver.compiler.direct.facts import is_table
from strongsolve.solver.compiler.direct.iteration import Generator, Iteration
from strongsolve.solver.compiler.direct.kinds import (
    BOOL,
    INT,
    NARROW,
    NUMPY_WORD,
    OPAQUE,
    SPAN,
    SYMBOL,
    Known,
    Record,
    Row,
    Value,
    Whole,
    held_by,
    known,
)
from strongsolve.solver.compiler.direct.refusals import Refused

FALSE, TRUE = known(False), known(True)

_BITWISE = (operator.and_, operator.or_, operator.xor)
_MOST_FOLDED_BITS = 4096


class Numbers(Iteration):
    suits_numba = False  # which links large tables, and can wrap over several lines

    def fold(self, function: Callable[..., Any], *operands: Value) -> Value:
        """Python's own result, for operands that are all known."""
        try:
            with np.errstate(all="ignore"):
                result = function(*map(held_by, operands))
        except (ArithmeticError, LookupError, TypeError, ValueError) as error:
            self.stop(f"Python raises {type(error).__name__}")
        return known(result)

    def whole(self, value: Value) -> Value:
        value = self.real(self.present(value))
        if not isinstance(value.kind, Whole):
            refusal = refusals.STRING if value.kind == SYMBOL else refusals.OPERATION
            raise Refused(refusal, f"arithmetic or an index with {kinds.name_of(value.kind)}")
        return value

    def word(self, value: Value) -> Any:
        return self.emit.settled(self.whole(value).parts[0], self.stop_if)

    def is_number(self, value: Value) -> bool:
        kind = self.facts.general(value.kind)
        return isinstance(kind, Whole) or type(held_by(value)) in (int, float)

    def calculate(self, operation: Any, *operands: Value, loose: bool = False) -> Value:
        """A `loose` result may have outgrown its word, and is only for more arithmetic."""
        if all(isinstance(one.kind, Known) and self.is_number(one) for one in operands):
            grows = operation in (operator.pow, operator.lshift)
            if not grows or held_by(operands[1]) < _MOST_FOLDED_BITS:
                return self.fold(operation, *operands)
        if operation is operator.truediv:
            raise Refused(refusals.FLOAT, "`/`")
        last = held_by(operands[-1])
        if operation is operator.mod and _is_wide(last) and last > 0 and last.bit_count() == 1:
            operation, operands = operator.and_, (operands[0], known(last - 1))
        given = [self._operand(one) for one in operands]
        sorts = {one.kind for one in given}
        if NARROW in sorts:
            raise Refused(refusals.NUMPY, "arithmetic on NumPy's bools or narrow integers")
        kind = BOOL if sorts == {BOOL} and operation in _BITWISE else INT
        number = self.emit.arithmetic(operation, [one.parts[0] for one in given], self.stop_if)
        number = number if loose else self.emit.settled(number, self.stop_if)
        return Value(NUMPY_WORD if NUMPY_WORD in sorts else kind, (number,))

    def _operand(self, value: Value) -> Value:
        if not _is_wide(held_by(value)):
            return self.whole(value)
        self.suits_numba = True
        return Value(INT, (self.emit.wide(held_by(value)),))

    def compare_numbers(self, sign: str, a: Value, b: Value) -> Value:
        # An integer is below 2.5 if it is below 3, and so on.
        if sign != "==" and _is_small_float(held_by(b)):
            b = known((math.ceil if sign in ("<", ">=") else math.floor)(held_by(b)))
        elif sign != "==" and _is_small_float(held_by(a)):
            a = known((math.floor if sign in ("<", ">=") else math.ceil)(held_by(a)))
        a, b = self.whole(a), self.whole(b)
        is_numpy = any(one.kind in (NARROW, NUMPY_WORD) for one in (a, b))
        return Value(NARROW if is_numpy else BOOL, (self.emit.compare(sign, *a.parts, *b.parts),))

    def truth(self, value: Value) -> Value:
        return self.unless_none(value, self._truth, lambda: FALSE)

    def _truth(self, value: Value) -> Value:
        kind, held = value.kind, held_by(value)
        if kind == OPAQUE:
            return Value(BOOL, (self.emit.word(0),))
        if isinstance(kind, Known):
            is_view = isinstance(held, Generator) and not held.is_true
            has_rule = hasattr(held, "__len__") or hasattr(held, "__bool__")
            is_plain = is_table(held) or self.is_number(value) or self.facts.general(kind) == SYMBOL
            if is_view or (has_rule and not is_plain and not isinstance(held, type)):
                raise Refused(refusals.OPERATION, f"the truth of {kinds.name_of(kind)}")
            return known(bool(held))
        if isinstance(kind, Record | Row) or kind == SPAN:
            return self._truth(self.length(value))
        self.usable(kind)
        return Value(BOOL, (self.emit.compare("!=", value.parts[0], self.emit.word(0)),))

    def negation(self, value: Value) -> Value:
        value = self.truth(value)
        if isinstance(value.kind, Known):
            return known(not value.kind.value)
        return Value(BOOL, (self.emit.unchecked("xor", value.parts[0], self.emit.word(1)),))

    def length(self, value: Value) -> Value:
        value = self.present(value)
        if isinstance(held_by(value), Generator):
            raise Refused(refusals.OPERATION, "`len` of a generator or of a dict's view")
        if type(held_by(value)) is np.ndarray:
            return self.fold(len, value)
        if (count := self.count_of(value)) is not None:
            return known(count)
        if value.kind == SPAN:
            return Value(INT, value.parts[2:])
        return Value(INT, (self.view(self.as_row(value))[1],))

    def span(self, start: Value, stop: Value, step: Value) -> Value:
        """`range`."""
        if all(isinstance(one.kind, Known) for one in (start, stop, step)):
            return known(self.facts.intern(held_by(self.fold(range, start, stop, step))))
        emit, first, stride = self.emit, self.word(start), self.word(step)
        count = emit.arithmetic(operator.sub, [self.word(stop), first], self.stop_if)
        if held_by(step) != 1:
            count = emit.arithmetic(operator.neg, [count], self.stop_if)
            count = emit.arithmetic(operator.floordiv, [count, stride], self.stop_if)
            count = emit.arithmetic(operator.neg, [count], self.stop_if)
        count = emit.settled(count, self.stop_if)
        count = emit.select(emit.compare("<", count, emit.word(0)), emit.word(0), count)
        return Value(SPAN, (first, stride, count))


def _is_small_float(value: Any) -> bool:
    return type(value) is float and abs(value) < 1 << 52


def _is_wide(value: Any) -> bool:
    return type(value) is int and not -(1 << 63) <= value < 1 << 63
