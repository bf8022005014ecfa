"""What a source file says, apart from its comments, its layout and the Python that reads it."""

import ast
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from types import CodeType
from typing import Any

from strongsolve.loading.code import nested_in


def syntax_of(source: str) -> list[str]:
    return list(_words(ast.parse(source)))


def function_names(source: str) -> dict[CodeType, str]:
    """A name for each function's code, such as `<lambda> 2` for the second lambda."""
    names, counts = {}, Counter[str]()
    for code in nested_in(compile(source, "", "exec", dont_inherit=True)):
        counts[code.co_name] += 1
        names[code] = f"{code.co_name} {counts[code.co_name]}"
    return names


def _words(node: Any) -> Iterator[str]:
    """Without docstrings, and the empty fields that Pythons differ in."""
    if isinstance(node, list):
        for item in node:
            yield from _words(item)
    elif isinstance(node, ast.Constant):
        yield hex(node.value) if type(node.value) is int else ascii(node.value)
    elif isinstance(node, ast.JoinedStr):
        yield from _format_words(node)
    elif not isinstance(node, ast.AST):
        yield ascii(node)
    elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
        yield type(node).__name__
        for name, field in sorted(ast.iter_fields(node)):
            if field is not None and field != []:
                yield name
                yield from _format_words(field) if name == "format_spec" else _words(field)
        yield "end"


def _format_words(node: ast.expr) -> Iterator[str]:
    """Pythons cut an f-string's plain text into different pieces, some of them empty."""
    yield "format"
    parts = node.values if isinstance(node, ast.JoinedStr) else [node]
    for is_text, run in groupby(parts, lambda part: isinstance(part, ast.Constant)):
        if not is_text:
            yield from _words(list(run))
        elif text := "".join(vars(part)["value"] for part in run):
            yield ascii(text)
    yield "end"
