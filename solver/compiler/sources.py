"""The syntax of a game's functions, and which functions a game's rules reach."""

import ast
import linecache
from collections.abc import Iterable
from functools import lru_cache, partial
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from strongsolve.loading.code import captured, is_library_file, names_in, nested_in


def syntax_of(code: CodeType) -> ast.FunctionDef | ast.Lambda | None:
    """None if there is no source. The tree is shared, so copy it to change it."""
    codes, functions = _parsed("".join(linecache.getlines(code.co_filename)))
    # A file may have been edited since it ran. Its source counts only if it gives equal code.
    if code not in codes:
        return None
    found = functions.get((code.co_firstlineno, code.co_name), [])
    spans = [span for span in code.co_positions() if span[2] is not None and span[2] != span[3]]
    if len(found) > 1 and spans:
        found = [node for node in found if all(_covers(node, span) for span in spans)]
    elif len(found) > 1:  # Python 3.12 gives no columns to a lambda that returns a constant
        found = [node for node in found if _returns(node, code)]
    # Of lambdas inside one another, the innermost comes last.
    return found[-1] if found else None


def reached_functions(roots: Iterable[Any]) -> list[FunctionType]:
    """All that the roots may call, but for libraries', in an order that is always the same."""
    found: list[FunctionType] = []
    names: set[str] = set()
    seen: dict[int, Any] = {}
    spaces: list[dict[str, Any]] = []
    waiting = list(roots)
    while waiting:
        value = waiting.pop()
        if id(value) not in seen:
            seen[id(value)] = value
            if isinstance(value, FunctionType) and not is_library_file(value.__code__.co_filename):
                found.append(value)
                names.update(names_in(value.__code__))
                waiting += [*captured(value).values(), value.__defaults__, value.__kwdefaults__]
            else:
                waiting += _held_in(value)
                spaces += [_members_of(value)]
        if not waiting:
            waiting = [space.pop(name) for space in spaces for name in sorted(names & space.keys())]
    return found


def _held_in(value: Any) -> list[Any]:
    if isinstance(value, dict | list | tuple):
        items = value.values() if isinstance(value, dict) else value
        return [type(value), *(item for item in items if type(item) is not int)]
    if isinstance(value, partial):
        return [value.func, value.args, value.keywords]
    if isinstance(value, MethodType):
        return [value.__func__, value.__self__]
    if isinstance(value, property):
        return [value.fget]
    return [type(value), getattr(value, "__wrapped__", None)]


def _members_of(value: Any) -> dict[str, Any]:
    if isinstance(value, ModuleType):
        file = getattr(value, "__file__", None)
        return dict(vars(value)) if file and not is_library_file(file) else {}
    owners = reversed(value.__mro__) if isinstance(value, type) else [value]
    return {name: x for owner in owners for name, x in getattr(owner, "__dict__", {}).items()}


@lru_cache(maxsize=64)
def _parsed(source: str) -> tuple[set[CodeType], dict[tuple[int, str], list[Any]]]:
    try:
        codes = set(nested_in(compile(source, "", "exec", dont_inherit=True)))
    except (SyntaxError, ValueError):
        return set(), {}
    functions: dict[tuple[int, str], list[Any]] = {}
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.FunctionDef | ast.Lambda):
            first = min(one.lineno for one in [node, *getattr(node, "decorator_list", ())])
            functions.setdefault((first, getattr(node, "name", "<lambda>")), []).append(node)
    return codes, functions


def _returns(node: Any, code: CodeType) -> bool:
    names = tuple(one.arg for one in node.args.args)
    is_constant = isinstance(node.body, ast.Constant) and names == code.co_varnames
    return is_constant and repr(node.body.value) == repr(code.co_consts[-1])


def _covers(node: Any, span: tuple[Any, ...]) -> bool:
    body, (line, last_line, column, last_column) = node.body, span
    starts_inside = (body.lineno, body.col_offset) <= (line, column)
    return bool(
        starts_inside and (last_line, last_column) <= (body.end_lineno, body.end_col_offset)
    )
