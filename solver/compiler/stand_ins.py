"""What a compiled game calls in place of built-in functions that Numba lacks or bends.

The intrinsics here stop by `context.refuse`, which `ExactLower` provides.
"""

import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from strongsolve.kit import bits, ranking
from strongsolve.solver.compiler import rewrite
from strongsolve.solver.compiler.adapter import cgutils, intrinsic, typeof_impl, types
from strongsolve.solver.compiler.integers import I64


@dataclass(frozen=True)
class WideConstant:
    """An integer beyond int64, which `ExactLower` holds as its low word and flags."""

    value: int


typeof_impl.register(WideConstant)(lambda constant, context: types.int64)


def by_name(position_length: int) -> dict[str, Any]:
    """For the names that a function does not define itself."""
    to_tuple = _to_tuple(position_length)
    return {
        "any": _any,
        "all": _all,
        "sum": _sum,
        "tuple": intrinsic(lambda context, items: to_tuple(items)),
        rewrite.TUPLE_LIKE: intrinsic(prefer_literal=True)(
            lambda context, items, model: to_tuple(items, model)
        ),
        rewrite.REPLACE: _replacer(last_is_minus_one=False),
    }


def by_function() -> dict[Callable[..., Any], Any]:
    return {ranking.replace: _replacer(last_is_minus_one=True), bits.popcount: _popcount}


@intrinsic  # type: ignore[untyped-decorator]
def whole(context: Any, number: Any) -> Any:
    """`int`, which in Numba would leave a narrow integer narrow."""

    def truncate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        if number == types.float64:
            return builder.fptosi(arguments[0], I64)
        return context.cast(builder, arguments[0], number, signature.return_type)

    return (types.uint64 if number == types.uint64 else types.int64)(number), truncate


@intrinsic  # type: ignore[untyped-decorator]
def _popcount(context: Any, number: Any) -> Any:
    def count(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        if number != types.uint64:
            negative = cgutils.is_neg_int(builder, arguments[0])
            context.refuse(negative, "`popcount` is given a negative number")
        return builder.ctpop(arguments[0])

    return types.int64(number if number == types.uint64 else types.int64), count


def _any(items: Iterable[Any]) -> bool:
    for item in items:  # noqa: SIM110 (this is `any`, for Numba)
        if item:
            return True
    return False


def _all(items: Iterable[Any]) -> bool:
    for item in items:  # noqa: SIM110 (this is `all`, for Numba)
        if not item:
            return False
    return True


def _sum(items: Iterable[int], start: int = 0) -> int:
    total = start
    for item in items:
        total += item | 0  # which no float passes: Pythons differ in how they add those up
    return total


def _replacer(last_is_minus_one: bool) -> Any:
    """`kit.replace`; or the same by slices, which at -1 make a longer tuple."""

    def typer(context: Any, items: Any, index: Any, item: Any) -> Any:
        if not isinstance(items, types.UniTuple):
            return None
        kind = types.UniTuple(context.unify_pairs(types.unliteral(items.dtype), item), len(items))

        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            row, place, new = arguments
            if not last_is_minus_one:
                context.refuse(builder.icmp_signed("==", place, I64(-1)), "a tuple grows longer")
            from_end = builder.add(place, I64(len(items)))
            place = builder.select(cgutils.is_neg_int(builder, place), from_end, place)
            outside = builder.icmp_unsigned(">=", place, I64(len(items)))
            context.refuse(outside, "a tuple has no such place")
            copy = cgutils.alloca_once_value(builder, row)
            builder.store(new, builder.gep(copy, [I64(0), place], inbounds=True))
            result = builder.load(copy)
            context.nrt.incref(builder, kind, result)
            return result

        return kind(kind, types.int64, kind.dtype), generate

    return intrinsic(typer)


def _to_tuple(position_length: int) -> Callable[..., Any]:
    """Numba must know a tuple's length. Where no `model` gives it, it is taken for a position."""

    def typer(items: Any, *model: Any) -> Any:
        if isinstance(items, types.BaseTuple):
            return items(items, *model), _first_argument
        is_row = isinstance(items, types.List) or getattr(items, "ndim", 0) == 1
        if not is_row or not items.is_precise():
            return None
        length = position_length
        if model and isinstance(model[0], types.BaseTuple):
            length = len(model[0])
        elif model and isinstance(model[0], types.IntegerLiteral):
            length = max(model[0].literal_value, 0)
        is_whole = isinstance(items.dtype, types.Integer | types.Boolean | types.IntEnumMember)
        kind = types.UniTuple(types.int64 if is_whole else items.dtype, length)

        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            size = context.get_function(len, types.intp(items))(builder, arguments[:1])
            reason = f"compiled code takes this tuple() to have {length} items, like a position"
            context.refuse(builder.icmp_signed("!=", size, I64(length)), reason)
            get = context.get_function(operator.getitem, items.dtype(items, types.intp))
            found = (get(builder, [arguments[0], I64(index)]) for index in range(length))
            cast = [context.cast(builder, item, items.dtype, kind.dtype) for item in found]
            return context.make_tuple(builder, kind, cast)

        return (kind(items, *model), generate) if length else None

    return typer


def _first_argument(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    context.nrt.incref(builder, signature.return_type, arguments[0])
    return arguments[0]
