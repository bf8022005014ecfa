"""Python's integer arithmetic in machine words: each result is right, or says that it is not.

A number is its low 64 bits and three flags. It may outgrow the word for a while, as in
`x * K & MASK`, so long as the bits that were lost are masked away before it is used.
"""

import operator
from collections.abc import Callable
from functools import reduce
from typing import Any, NamedTuple

from strongsolve.solver.compiler.adapter import cgutils, llvm

I1, I64, _I128 = llvm.IntType(1), llvm.IntType(64), llvm.IntType(128)
TRUE = I1(1)

OVERFLOW = "an integer outgrows 64 bits"

COMPARISONS = {
    **{operator.eq: "==", operator.ne: "!=", operator.lt: "<"},
    **{operator.le: "<=", operator.gt: ">", operator.ge: ">="},
}


class Number(NamedTuple):
    """A flag is None where it is known at compile time to be clear."""

    low: Any
    large: Any = None  # its top bit is set, and is no sign: it is from 2**63 to 2**64 - 1
    lost: Any = None  # the bits above `low` are not known
    spoilt: Any = None  # a mask of the bits of `low` that a shift has filled from those


def constant(value: int) -> Number:
    lost = not -(1 << 63) <= value < 1 << 64
    large = TRUE if value >= 1 << 63 and not lost else None
    return Number(I64(signed_word(value)), large, TRUE if lost else None)


def signed_word(value: int) -> int:
    return (value + (1 << 63)) % (1 << 64) - (1 << 63)


class Arithmetic:
    """Emits operations. `refuse(condition, reason)` emits the way out for what has no result."""

    def __init__(self, builder: Any, refuse: Callable[[Any, str], None]) -> None:
        self._builder, self._refuse = builder, refuse

    def word(self, a: Number) -> Any:
        """The number as an int64, which it must be."""
        self._refuse(self._any(a.lost, a.large), OVERFLOW)
        return a.low

    def unsigned(self, low: Any) -> Number:
        return Number(low, self._below_zero(low))

    def as_unsigned(self, a: Number) -> Number:
        """For a variable whose type implies `large`, and which cannot hold a negative number."""
        return Number(a.low, None, self._any(a.lost, self._negative(a)), a.spoilt)

    def outside(self, a: Number, least: int, most: int) -> Any:
        below, above = self._compare("<", a, constant(least)), self._compare(">", a, constant(most))
        return self._any(a.lost, below, above)

    def compare(self, operation: Any, a: Number, b: Number) -> Any:
        self._refuse(self._any(a.lost, b.lost), OVERFLOW)
        return self._compare(COMPARISONS[operation], a, b)

    def add(self, a: Number, b: Number) -> Number:
        return self._carrying("add", a, b)

    def sub(self, a: Number, b: Number) -> Number:
        return self._carrying("sub", a, b)

    def mul(self, a: Number, b: Number) -> Number:
        return self._carrying("mul", a, b)

    def pos(self, a: Number) -> Number:
        return a

    def neg(self, a: Number) -> Number:
        return self.sub(constant(0), a)

    def invert(self, a: Number) -> Number:
        return self.xor(a, constant(-1))

    def abs(self, a: Number) -> Number:
        negated = self.neg(Number(self.word(a)))
        return negated._replace(low=self._builder.select(self._negative(a), negated.low, a.low))

    def and_(self, a: Number, b: Number) -> Number:
        builder = self._builder
        low = builder.and_(a.low, b.low)
        if a[1:] == b[1:] == (None, None, None):
            return Number(low)
        # A number that is not negative clears all the high bits of the other.
        clears = [builder.not_(self._any(side.lost, self._negative(side))) for side in (a, b)]
        cleared = self._any(*clears)
        lost = self._all(self._any(a.lost, b.lost), builder.not_(cleared))
        spoilt = self._any(
            self._all(a.spoilt, self._any(b.low, b.spoilt)),
            self._all(b.spoilt, self._any(a.low, a.spoilt)),
        )
        if spoilt:
            lost = self._any(lost, builder.icmp_unsigned("!=", spoilt, I64(0)))
        large = (a.large or b.large) and self._all(cleared, self._below_zero(low))
        return Number(low, large, lost, spoilt)

    def or_(self, a: Number, b: Number) -> Number:
        return self._bitwise(self._builder.or_, a, b)

    def xor(self, a: Number, b: Number) -> Number:
        return self._bitwise(self._builder.xor, a, b)

    def lshift(self, a: Number, b: Number) -> Number:
        builder = self._builder
        count, kept, far = self._shift_count(b, a.low, lambda: I64(0))
        low = builder.shl(kept, count)
        dropped = builder.icmp_signed("!=", builder.ashr(low, count), kept)
        gone = self._all(far, builder.icmp_signed("!=", a.low, I64(0)))
        spoilt = a.spoilt and builder.shl(a.spoilt, count)
        return Number(low, None, self._any(a.lost, a.large, dropped, gone), spoilt)

    def rshift(self, a: Number, b: Number) -> Number:
        builder = self._builder
        count, kept, far = self._shift_count(b, a.low, lambda: builder.sext(self._negative(a), I64))
        low, large, spoilt = builder.ashr(kept, count), None, None
        if a.large:
            low = builder.select(a.large, builder.lshr(kept, count), low)
            large = self._all(a.large, self._below_zero(low))
        if a.lost:
            sound = builder.lshr(builder.not_(a.spoilt or I64(0)), count)
            spoilt = builder.or_(builder.not_(sound), builder.sext(far, I64))
            spoilt = builder.select(a.lost, spoilt, I64(0))
        return Number(low, large, a.lost, spoilt)

    def floordiv(self, a: Number, b: Number) -> Number:
        self._refuse(a.lost, OVERFLOW)
        quotient = self._divide(a, self.word(b))[0]
        return Number(quotient, self._all(a.large, self._below_zero(quotient)))

    def mod(self, a: Number, b: Number) -> Number:
        builder, divisor = self._builder, self.word(b)
        if a.lost:
            # Only a power of two leaves a remainder that the lost bits have no part in.
            mask = builder.sub(divisor, I64(1))
            stray = builder.and_(mask, self._any(divisor, a.spoilt))
            unfit = self._any(builder.icmp_unsigned("!=", stray, I64(0)), self._negative(b))
            self._refuse(self._all(a.lost, unfit), OVERFLOW)
        return Number(self._divide(a, divisor)[1])

    def pow(self, a: Number, b: Number) -> Number:
        builder, exponent = self._builder, self.word(b)
        self._refuse(self._below_zero(exponent), "a negative power is a fraction")
        power = builder.call(_power_function(builder.module), [self.word(a), exponent])
        return Number(builder.extract_value(power, 0), lost=builder.extract_value(power, 1))

    def _carrying(self, name: str, a: Number, b: Number) -> Number:
        builder, large = self._builder, None
        if a.large or b.large:
            exact = getattr(builder, name)(self._widened(a), self._widened(b))
            low = getattr(builder, name)(a.low, b.low)
            unlike = builder.icmp_signed("!=", builder.sext(low, _I128), exact)
            large = self._all(unlike, builder.icmp_signed("==", builder.zext(low, _I128), exact))
            overflow = builder.xor(unlike, large)
        else:
            pair = getattr(builder, f"s{name}_with_overflow")(a.low, b.low)
            low, overflow = builder.extract_value(pair, 0), builder.extract_value(pair, 1)
        # A doubt travels upwards with the carries.
        spoilt = self._any(a.spoilt, b.spoilt)
        spoilt = spoilt and builder.or_(spoilt, builder.neg(spoilt))
        return Number(low, large, self._any(a.lost, b.lost, overflow), spoilt)

    def _bitwise(self, emit: Callable[[Any, Any], Any], a: Number, b: Number) -> Number:
        low, large, lost = emit(a.low, b.low), None, self._any(a.lost, b.lost)
        if a.large or b.large:
            negative, top = emit(self._negative(a), self._negative(b)), self._below_zero(low)
            large = self._all(top, self._builder.not_(negative))
            lost = self._any(lost, self._all(negative, self._builder.not_(top)))
        return Number(low, large, lost, self._any(a.spoilt, b.spoilt))

    def _shift_count(self, b: Number, low: Any, outcome: Callable[[], Any]) -> tuple[Any, Any, Any]:
        """The count, what to shift, and whether the count was 64 or more.

        The processor takes a count modulo 64, so such a one becomes a shift of `outcome` by 0.
        """
        builder, count = self._builder, self.word(b)
        near = builder.block
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">", count, I64(63))):
            self._refuse(self._below_zero(count), "a shift is by a negative count")
            rest, far = outcome(), builder.block

        def either(usual: Any, rare: Any) -> Any:
            phi = builder.phi(usual.type)
            phi.add_incoming(usual, near)
            phi.add_incoming(rare, far)
            return phi

        return either(count, I64(0)), either(low, rest), either(I1(0), TRUE)

    def _divide(self, a: Number, divisor: Any) -> tuple[Any, Any]:
        """The quotient, rounded down, and the remainder."""
        builder = self._builder
        with cgutils.if_unlikely(builder, builder.icmp_signed("<=", divisor, I64(0))):
            self._refuse(builder.icmp_signed("==", divisor, I64(0)), "a division is by zero")
            least = builder.icmp_signed("==", a.low, I64(-1 << 63))
            self._refuse(self._any(least, a.large), OVERFLOW)
        quotient, rest = builder.sdiv(a.low, divisor), builder.srem(a.low, divisor)
        rounded_up = self._all(
            builder.icmp_signed("!=", rest, I64(0)), self._below_zero(builder.xor(rest, divisor))
        )
        quotient = builder.sub(quotient, builder.zext(rounded_up, I64))
        rest = builder.add(rest, builder.select(rounded_up, divisor, I64(0)))
        if a.large:
            quotient = builder.select(a.large, builder.udiv(a.low, divisor), quotient)
            rest = builder.select(a.large, builder.urem(a.low, divisor), rest)
        return quotient, rest

    def _compare(self, sign: str, a: Number, b: Number) -> Any:
        if a.large or b.large:
            return self._builder.icmp_signed(sign, self._widened(a), self._widened(b))
        return self._builder.icmp_signed(sign, a.low, b.low)

    def _widened(self, a: Number) -> Any:
        builder = self._builder
        signed = builder.sext(a.low, _I128)
        return builder.select(a.large, builder.zext(a.low, _I128), signed) if a.large else signed

    def _negative(self, a: Number) -> Any:
        top = self._below_zero(a.low)
        return self._builder.and_(top, self._builder.not_(a.large)) if a.large else top

    def _below_zero(self, word: Any) -> Any:
        return self._builder.icmp_signed("<", word, I64(0))

    def _any(self, *flags: Any) -> Any:
        present = [flag for flag in flags if flag]
        return reduce(self._builder.or_, present) if present else None

    def _all(self, *flags: Any) -> Any:
        return reduce(self._builder.and_, flags) if all(flags) else None


def _power_function(module: Any) -> Any:
    """By repeated squaring. It returns the low word, and whether that overflowed."""
    pair = llvm.LiteralStructType([I64, I1])
    kind = llvm.FunctionType(pair, [I64, I64])
    function = cgutils.get_or_insert_function(module, kind, "strongsolve.power")
    if not function.is_declaration:
        return function
    function.linkage = "linkonce_odr"
    function.attributes.add("alwaysinline")
    builder = llvm.IRBuilder(function.append_basic_block())
    base, exponent, result, lost = (
        cgutils.alloca_once_value(builder, value) for value in (*function.args, I64(1), I1(0))
    )

    def multiply(target: Any) -> None:
        product = builder.smul_with_overflow(builder.load(target), builder.load(base))
        builder.store(builder.extract_value(product, 0), target)
        builder.store(builder.or_(builder.load(lost), builder.extract_value(product, 1)), lost)

    loop = builder.append_basic_block()
    builder.branch(loop)
    builder.position_at_end(loop)
    with builder.if_then(builder.trunc(builder.load(exponent), I1)):
        multiply(result)
    builder.store(builder.lshr(builder.load(exponent), I64(1)), exponent)
    with builder.if_then(builder.icmp_unsigned("==", builder.load(exponent), I64(0))):
        outcome = builder.insert_value(pair(None), builder.load(result), 0)
        builder.ret(builder.insert_value(outcome, builder.load(lost), 1))
    multiply(base)
    builder.branch(loop)
    return function
