"""Lets Numba call a translated rule: its types for the forms, and the code of the call."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from strongsolve.solver.compiler.adapter import (
    ListInstance,
    cgutils,
    intrinsic,
    llvm,
    models,
    register_model,
    types,
)
from strongsolve.solver.compiler.direct import forms
from strongsolve.solver.compiler.direct.facts import is_named_tuple
from strongsolve.solver.compiler.direct.kinds import BOOL, INT, Kind, Record, Whole
from strongsolve.solver.compiler.direct.llvm_emitter import LlvmEmitter
from strongsolve.solver.compiler.direct.translation import GIVE_MANY, Translation
from strongsolve.solver.compiler.integers import I1, I64

_FIRST_CAPACITY_WORDS = 112  # so that `malloc` takes its quickest path


class Sealed(types.Type):  # type: ignore[misc]
    """A move that only translated rules can look into."""

    def __init__(self, form: Kind) -> None:
        self.form = form
        super().__init__(f"sealed_{hashlib.sha256(repr(form).encode()).hexdigest()[:16]}")

    @property
    def key(self) -> Kind:
        return self.form


@register_model(Sealed)
class _SealedModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, sealed: Sealed) -> None:
        super().__init__(manager, sealed, llvm.ArrayType(I64, len(sealed.form.layout) + 1))


def type_of(form: Kind) -> Any:
    if not forms.is_plain(form):
        return Sealed(form)
    if isinstance(form, Record):
        items = [type_of(item) for item in form.items]
        return types.BaseTuple.from_types(items, form.cls)
    assert isinstance(form, Whole)
    if form in (INT, BOOL):
        return types.int64 if form == INT else types.boolean
    return types.IntEnumMember(form.cls, types.int64)


def form_of(kind: Any) -> Kind | None:
    """None for a type of Numba's that the translation does not take."""
    kind = types.unliteral(kind)
    if isinstance(kind, types.BaseTuple):
        items, cls = [*map(form_of, kind)], getattr(kind, "instance_class", tuple)
        is_taken = None not in items and (cls is tuple or is_named_tuple(cls))
        return Record(tuple(filter(None, items)), cls) if is_taken else None
    if isinstance(kind, types.IntEnumMember) and kind.dtype == types.int64:
        return Whole(kind.instance_class)
    return (
        kind.form if isinstance(kind, Sealed) else {types.int64: INT, types.boolean: BOOL}.get(kind)
    )


def variadic(typer: Callable[..., Any], count: int) -> Any:
    """An intrinsic. Numba reads the number of arguments from the signature."""
    one, two = (lambda context, a: typer(context, a)), (lambda context, a, b: typer(context, a, b))
    return intrinsic(one if count == 1 else two)


def entry_to(studied: Translation, site_of: Callable[..., Any]) -> Callable[..., Any]:
    """A function for Numba to compile, which is the rule. Many results come as a list."""
    item = type_of(studied.form)
    result = types.List(item) if studied.rule.name in GIVE_MANY else item

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        receiver = (_Many if result != item else _One)(context, builder, result)
        emitter = LlvmEmitter(context, builder, site_of, receiver.take)
        translation = Translation(studied.rule, studied.facts, emitter)
        pairs = zip(signature.args, arguments, strict=True)
        words = [word for pair in pairs for word in _words(builder, *pair)]
        if not translation.go_through(words):
            emitter.enter(emitter.block())
        if translation.obstacles or translation.opaque_values or translation.facts.changed:
            raise RuntimeError(f"the last pass over `{studied.rule.name}` found something new")
        emitter.finish()
        return receiver.result()

    rule = variadic(lambda _, *given: (result(*given), generate), len(studied.rule.arguments))
    return (lambda a: rule(a)) if len(studied.rule.arguments) == 1 else (lambda a, b: rule(a, b))


class _One:
    def __init__(self, context: Any, builder: Any, kind: Any) -> None:
        self._context, self._builder, self._kind = context, builder, kind
        self._value = context.get_constant_null(kind)

    def take(self, words: Sequence[Any]) -> None:
        self._value = _value(self._context, self._builder, self._kind, iter(words))

    def result(self) -> Any:
        return self._value


class _Many:
    def __init__(self, context: Any, builder: Any, kind: Any) -> None:
        self._context, self._builder, self._kind = context, builder, kind
        words = context.get_abi_sizeof(context.get_data_type(kind.dtype)) // 8
        room = max(_FIRST_CAPACITY_WORDS // max(words, 1), 16)
        self._list = ListInstance.allocate(context, builder, kind, room)
        self._list.size = I64(room)
        self._count = cgutils.alloca_once_value(builder, I64(0))

    def take(self, words: Sequence[Any]) -> None:
        builder, count = self._builder, self._builder.load(self._count)
        with cgutils.if_unlikely(builder, builder.icmp_signed("==", count, self._list.size)):
            self._list.resize(builder.mul(count, I64(2)))
        item = _value(self._context, builder, self._kind.dtype, iter(words))
        self._list.inititem(count, item, incref=False)
        builder.store(builder.add(count, I64(1)), self._count)

    def result(self) -> Any:
        self._list.size = self._builder.load(self._count)
        return self._list.value


def _words(builder: Any, kind: Any, value: Any) -> list[Any]:
    if isinstance(kind, Sealed):
        return [builder.extract_value(value, n) for n in range(len(kind.form.layout))]
    if not isinstance(kind, types.BaseTuple):
        return [builder.zext(value, I64)]
    items = (_words(builder, one, builder.extract_value(value, n)) for n, one in enumerate(kind))
    return [word for item in items for word in item]


def _value(context: Any, builder: Any, kind: Any, words: Iterator[Any]) -> Any:
    if isinstance(kind, Sealed):
        return cgutils.pack_array(builder, [*words, I64(0)])
    if isinstance(kind, types.BaseTuple):
        items = [_value(context, builder, one, words) for one in kind]
        return context.make_tuple(builder, kind, items)
    return builder.trunc(next(words), I1) if kind == types.boolean else next(words)
