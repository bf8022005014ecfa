"""Which names a piece of syntax sets, and which it may still read at each statement."""

import ast
from collections.abc import Iterable, Iterator
from functools import lru_cache

Function = ast.FunctionDef | ast.Lambda
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
Names = frozenset[str]


def own_nodes(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """All but the insides of nested functions and comprehensions."""
    for node in nodes:
        yield node
        if not isinstance(node, Function | Comprehension):
            yield from own_nodes(ast.iter_child_nodes(node))


def assigned_in(nodes: Iterable[ast.AST]) -> Names:
    names = set()
    for node in own_nodes(nodes):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            names.add(node.id)
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            names.add(node.name)
        elif isinstance(node, ast.alias):
            names.add(node.asname or node.name.partition(".")[0])
    return frozenset(names)


def own_names(node: Function | Comprehension) -> Names:
    if isinstance(node, Function):
        given = {one.arg for one in ast.walk(node.args) if isinstance(one, ast.arg)}
        return assigned_in(body_of(node)) | given
    return assigned_in(ast.iter_child_nodes(node))


def read_in(*nodes: ast.AST | None) -> Names:
    names: set[str] = set()
    for node in own_nodes(filter(None, nodes)):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif isinstance(node, Function | Comprehension):
            outer = node.args if isinstance(node, Function) else node.generators[0].iter
            names |= read_in(*ast.iter_child_nodes(node)) - own_names(node) | read_in(outer)
    return frozenset(names)


@lru_cache(maxsize=4096)
def body_of(function: Function) -> list[ast.stmt]:
    if isinstance(function, ast.FunctionDef):
        return function.body
    return [ast.copy_location(ast.Return(function.body), function.body)]


class Scope:
    """A function's names. Only those that are live need a kind where paths meet."""

    def __init__(self, function: Function) -> None:
        nodes = list(own_nodes(body_of(function)))
        self.names = own_names(function)
        self.is_generator = any(isinstance(node, ast.Yield | ast.YieldFrom) for node in nodes)
        self.live_after: dict[ast.stmt, Names] = {}
        self.live_at_head: dict[ast.stmt, Names] = {}
        self.leaking = _leaking(function)
        # These may run at any later time.
        named = [node.value for node in nodes if isinstance(node, ast.Assign | ast.Return)]
        later = [node for node in nodes if isinstance(node, Function)]
        self._captured = read_in(*later, *(n for n in named if isinstance(n, ast.GeneratorExp)))
        self._block(body_of(function), self._captured, (frozenset(), frozenset()))

    def _block(self, body: list[ast.stmt], live: Names, loop: tuple[Names, Names]) -> Names:
        for statement in reversed(body):
            self.live_after[statement] = live
            live = self._before(statement, live, loop) | self._captured
        return live

    def _before(self, node: ast.stmt, live: Names, loop: tuple[Names, Names]) -> Names:
        if isinstance(node, ast.If):
            either = self._block(node.body, live, loop) | self._block(node.orelse, live, loop)
            return either | read_in(node.test)
        if isinstance(node, ast.For | ast.While):
            return self._loop(node, live, loop)
        if isinstance(node, ast.Break | ast.Continue):
            return loop[isinstance(node, ast.Continue)]
        if isinstance(node, ast.Return | ast.Raise):
            return read_in(node)
        if isinstance(node, ast.Assign):
            return live - assigned_in(node.targets) | read_in(node)
        return live | read_in(node) | assigned_in([node])

    def _loop(self, node: ast.For | ast.While, live: Names, outer: tuple[Names, Names]) -> Names:
        head = self._block(node.orelse, live, outer)
        targets = [node.target] if isinstance(node, ast.For) else []
        head |= read_in(node.iter if isinstance(node, ast.For) else node.test, *targets)
        while more := self._block(node.body, head, (live, head)) - assigned_in(targets) - head:
            head |= more
        self.live_at_head[node] = head
        return head


def _leaking(function: Function) -> set[ast.AST]:
    """The comprehensions in which `:=` sets a name that is used outside them too."""
    found: set[ast.AST] = set()
    for node in (node for node in ast.walk(function) if isinstance(node, Comprehension)):
        named = own_nodes(ast.iter_child_nodes(node))
        names = {one.target.id for one in named if isinstance(one, ast.NamedExpr)}
        if names and any(_mentions(function, name, node) for name in names):
            found.add(node)
    return found


def _mentions(node: ast.AST, name: str, but_in: ast.AST) -> bool:
    if node is but_in or (isinstance(node, Comprehension) and name in own_names(node)):
        return False
    if getattr(node, "id", None) == name or getattr(node, "arg", None) == name:
        return True
    return any(_mentions(child, name, but_in) for child in ast.iter_child_nodes(node))


scope_of = lru_cache(maxsize=4096)(Scope)
