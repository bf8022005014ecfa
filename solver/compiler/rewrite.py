"""Rewrites common Python that Numba rejects, for the rules that `direct` does not translate.

yield from xs                    ->  for x in xs: yield x
sum(f(x) for x in xs)            ->  sum([f(x) for x in xs])
tuple(f(x) for x in xs)          ->  tuple_like([f(x) for x in xs], xs)
row[:i] + (item,) + row[i + 1:]  ->  replace(row, i, item)
"""

import ast
import copy
import dis
import re
from types import CodeType

from strongsolve.loading.code import nested_in
from strongsolve.solver.compiler.sources import syntax_of

REPLACE, TUPLE_LIKE = "_strongsolve_replace", "_strongsolve_tuple_like"

# A generator expression is left as it is, for Numba to refuse, unless a list surely does the same.
_READ_ALL = {"list", "max", "min", "set", "sorted", "sum", "tuple"}
_PURE = {*_READ_ALL, "abs", "all", "any", "enumerate", "int", "len", "popcount", "range", "zip"}


def rewritten(code: CodeType) -> CodeType | None:
    """Code whose free variables are globals; None if there is nothing to do, or no source."""
    if not any(map(_has_trouble, nested_in(code))):
        return None
    syntax = syntax_of(code)
    if not syntax or getattr(syntax, "decorator_list", None):
        return None
    if any(isinstance(node, ast.Nonlocal) for node in ast.walk(syntax)):
        return None
    node = _Rewriter().visit(copy.deepcopy(syntax))
    node.args.defaults = []
    module = ast.Module([ast.Expr(node) if isinstance(node, ast.Lambda) else node], [])
    outer = compile(ast.fix_missing_locations(module), code.co_filename, "exec", dont_inherit=True)
    return next(inner for inner in nested_in(outer) if inner.co_name == code.co_name)


def without_tidying(code: CodeType) -> CodeType:
    """From Python 3.12 a comprehension has a handler that restores its variable.

    If it has a condition, Numba takes that for a `try`.
    """
    inner = (without_tidying(one) if isinstance(one, CodeType) else one for one in code.co_consts)
    code, steps = code.replace(co_consts=tuple(inner)), dis.Bytecode(code)
    names = {step.offset: step.opname for step in steps}
    if "LOAD_FAST_AND_CLEAR" not in names.values() or "PUSH_EXC_INFO" in names.values():
        return code
    # An entry starts with the only byte that has its top bit set. A generator keeps its own.
    rows = re.findall(rb"[\x80-\xff][\x00-\x7f]*", code.co_exceptiontable)
    entries = zip(rows, steps.exception_entries, strict=True)  # type: ignore[attr-defined]
    kept = (row for row, entry in entries if names[entry.target] == "CALL_INTRINSIC_1")
    return code.replace(co_exceptiontable=b"".join(kept))


def _has_trouble(code: CodeType) -> bool:
    troubles = ("GET_YIELD_FROM_ITER", "BUILD_SLICE", "BINARY_SLICE")
    operations = (instruction.opname for instruction in dis.get_instructions(code))
    builds = code.co_name == "<genexpr>" or "tuple" in code.co_names
    return builds or any(name in troubles for name in operations)


class _Rewriter(ast.NodeTransformer):
    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        match node:
            case ast.Call(ast.Name(name), [ast.GeneratorExp() as items, *_]) if (
                name in _READ_ALL or (name in ("any", "all") and _changes_nothing(items))
            ):
                node.args[0] = ast.copy_location(ast.ListComp(items.elt, items.generators), items)
        match node:
            case ast.Call(ast.Name("tuple"), [ast.ListComp(_, [ast.comprehension(_, over, [])])]):
                if model := _model_of(over):
                    node.func, node.args = ast.Name(TUPLE_LIKE, ast.Load()), [*node.args, model]
        return node

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        self.generic_visit(node)
        if not isinstance(node.value, ast.YieldFrom):
            return node
        if isinstance(node.value.value, ast.GeneratorExp):
            return ast.copy_location(_as_loops(node.value.value), node)
        name = f"_yielded_{node.lineno}"
        body: list[ast.stmt] = [ast.Expr(ast.Yield(ast.Name(name, ast.Load())))]
        loop = ast.For(ast.Name(name, ast.Store()), node.value.value, body, [])
        return ast.copy_location(loop, node)

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        match node:
            case ast.BinOp(
                ast.BinOp(ast.Subscript(row, ast.Slice(None, index, None)), _, ast.Tuple([item]))
            ) if index is not None:
                return _as_replace(node, row, index, item)
        return node

    def visit_Tuple(self, node: ast.Tuple) -> ast.AST:
        self.generic_visit(node)
        match node.elts:
            case [ast.Starred(ast.Subscript(row, ast.Slice(None, index, None))), item, _] if index:
                return _as_replace(node, row, index, item)
        return node


def _changes_nothing(items: ast.GeneratorExp) -> bool:
    """Whether it is all one to go on past the item at which Python would stop."""
    calls = (node.func for node in ast.walk(items) if isinstance(node, ast.Call))
    return all(isinstance(name, ast.Name) and name.id in _PURE for name in calls)


def _as_loops(items: ast.GeneratorExp) -> ast.stmt:
    """Loops that yield its items. Its variables get names that nothing outside it has."""
    outer = set(ast.walk(items.generators[0].iter))
    own = {
        node.id
        for clause in items.generators
        for node in ast.walk(clause.target)
        if isinstance(node, ast.Name)
    }
    for node in ast.walk(items):
        if isinstance(node, ast.Name) and node.id in own and node not in outer:
            node.id = f"_{node.id}_{items.lineno}_{items.col_offset}"
        elif isinstance(node, ast.arg) and node.arg in own and node not in outer:
            node.arg = f"_{node.arg}_{items.lineno}_{items.col_offset}"
    body: ast.stmt = ast.Expr(ast.Yield(items.elt))
    for clause in reversed(items.generators):
        for test in reversed(clause.ifs):
            body = ast.If(test, [body], [])
        body = ast.For(clause.target, clause.iter, [body], [])
    return body


def _model_of(items: ast.expr) -> ast.expr | None:
    """What may be a tuple of the same length as `items`, or that length. It has no effect."""
    match items:
        case ast.Tuple(parts) | ast.List(parts) if not any(type(p) is ast.Starred for p in parts):
            return ast.Constant(len(parts))
        case ast.Call(ast.Name("range"), [ast.Call(ast.Name("len"), [inner])]):
            return _model_of(inner)
        case ast.Call(ast.Name("range"), [ast.Constant() | ast.Name() as count]):
            return count
        case ast.Call(ast.Name("enumerate" | "zip"), [inner, *_]):
            return _model_of(inner)
        case ast.Name() | ast.Subscript(ast.Name(), ast.Name() | ast.Constant()):
            return items
    return None


def _as_replace(node: ast.expr, row: ast.expr, index: ast.expr, item: ast.expr) -> ast.expr:
    after = ast.BinOp(index, ast.Add(), ast.Constant(1))
    head = ast.Subscript(row, ast.Slice(None, index), ast.Load())
    tail = ast.Subscript(row, ast.Slice(after), ast.Load())
    added = ast.BinOp(ast.BinOp(head, ast.Add(), ast.Tuple([item], ast.Load())), ast.Add(), tail)
    starred = ast.Tuple(
        [ast.Starred(head, ast.Load()), item, ast.Starred(tail, ast.Load())], ast.Load()
    )
    if ast.unparse(node) not in (ast.unparse(added), ast.unparse(starred)):
        return node
    return ast.copy_location(ast.Call(ast.Name(REPLACE, ast.Load()), [row, index, item], []), node)
