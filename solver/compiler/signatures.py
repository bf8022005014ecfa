"""Stand-ins for Numba's typing context, which spare it from doing the same work again."""

from typing import Any

from strongsolve.solver.compiler.adapter import types

_known: dict[Any, Any] = {}
_known_to_kernels: dict[Any, Any] = {}


class RuleTyping:
    """Remembers each operator's signature for integers. Numba would try all its templates."""

    def __init__(self, context: Any) -> None:
        self._context = context

    def __getattr__(self, name: str) -> Any:
        return getattr(self._context, name)

    def resolve_function_type(self, function: Any, arguments: Any, keywords: Any) -> Any:
        if keywords or not _is_operator(function) or not all(map(_is_plain, arguments)):
            return self._context.resolve_function_type(function, arguments, keywords)
        key = function, *((type(kind), types.unliteral(kind)) for kind in arguments)
        if (signature := _known.get(key)) is None:
            signature = self._context.resolve_function_type(function, arguments, keywords)
            if signature and not any(isinstance(kind, types.Literal) for kind in signature.args):
                _known[key] = signature
        return signature


class KernelTyping(RuleTyping):
    """Remembers every built-in's signature, and compiles no function anew for a constant."""

    def resolve_function_type(self, function: Any, arguments: Any, keywords: Any) -> Any:
        if isinstance(function, types.Dispatcher):
            arguments = tuple(map(_general, arguments))
        if keywords or not isinstance(function, types.Function):
            return self._context.resolve_function_type(function, arguments, keywords)
        if (key := (function, *arguments)) not in _known_to_kernels:
            _known_to_kernels[key] = super().resolve_function_type(function, arguments, keywords)
        return _known_to_kernels[key]


def _general(kind: Any) -> Any:
    if isinstance(kind, types.Tuple | types.UniTuple):
        return types.BaseTuple.from_types([*map(_general, kind)])
    return types.unliteral(kind)


def _is_operator(function: Any) -> bool:
    callee = function.typing_key if isinstance(function, types.Function) else None
    return getattr(callee, "__module__", None) == "_operator"


def _is_plain(kind: Any) -> bool:
    return isinstance(kind, types.Integer | types.Boolean)
