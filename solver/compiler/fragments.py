"""Keeps each function as LLVM code that calls the others by name, until a kernel is linked.

Numba would optimise each function with all that it calls, and make machine code that nothing runs.
"""

import threading
from collections.abc import Callable
from typing import Any, TypeVar, cast
from weakref import WeakValueDictionary

from strongsolve.solver.compiler.adapter import binding, cgutils, codegen, llvm, rtsys

Made = TypeVar("Made")

_by_symbol: WeakValueDictionary[str, "Fragment"] = WeakValueDictionary()


class Fragment(codegen.JITCodeLibrary):  # type: ignore[misc]
    """Numba takes it for a library. One that is not inlined gets machine code of its own."""

    def __init__(self, generator: Any, name: str, inlined: bool) -> None:
        super().__init__(generator, name)
        self.inlined, self.symbol, self.source, self.wrapper = inlined, "", "", ""
        self._uses_runtime, self._awaited = False, list[str]()
        self._lock = threading.Lock()
        self._made: object = None

    def name_function(self, symbol: str) -> None:
        self.symbol, _by_symbol[symbol] = symbol, self

    def reached(self, apart_too: bool = False) -> list[Any]:
        """The libraries that it calls, however indirectly, each before its own callees."""
        seen, finished = {self}, []

        def visit(library: Any) -> None:
            # A library of Numba's own already holds all that it calls.
            for other in library._callees() if isinstance(library, Fragment) else ():
                if other not in seen and (apart_too or not stands_apart(other)):
                    seen.add(other)
                    visit(other)
                    finished.append(other)

        visit(self)
        return finished[::-1]

    def once(self, make: Callable[["Fragment"], Made]) -> Made:
        """What `make` turns it into, for every kernel and thread that asks."""
        with self._lock:
            self._made = self._made or make(self)
            return cast(Made, self._made)

    def add_ir_module(self, module: Any) -> None:
        """The function comes first. A kernel then has a wrapper, by which Python calls it."""
        self._uses_runtime |= any(name.startswith("NRT_") for name in module.globals)
        if self.source:
            for function in (one for one in module.functions if not one.is_declaration):
                function.attributes.add("noinline")
                function.attributes.add("optnone")
            self.wrapper = cgutils.normalize_ir_text(str(module))
        else:
            self._name_awaited(module)
            self.source = cgutils.normalize_ir_text(str(module))

    def finalize(self) -> None:
        self._finalized = True

    def _name_awaited(self, module: Any) -> None:
        """In mutual recursion, Numba calls through a pointer that it means to fill in later."""
        for name, pointer in list(module.globals.items()):
            if (symbol := name.removeprefix(codegen.RuntimeLinker.PREFIX)) != name:
                callee = llvm.Function(module, llvm.FunctionType(llvm.VoidType(), []), symbol)
                pointer.linkage, pointer.global_constant = "internal", True
                pointer.initializer = callee.bitcast(cgutils.voidptr_t)
                self._awaited.append(symbol)

    def _callees(self) -> list[Any]:
        unused = None if self._uses_runtime else rtsys.library
        needed = [other for other in self._linking_libraries if other is not unused]
        return needed + [_by_symbol[symbol] for symbol in self._awaited]

    def _get_module_for_linking(self) -> Any:
        """For a function of Numba's that calls this one, as `list` does a generator."""
        if self._shared_module is None:
            for library in (self, *self.reached()):
                if isinstance(library, Fragment):
                    self._final_module.link_in(binding.parse_assembly(library.source))
                else:
                    self._final_module.link_in(library._get_module_for_linking(), preserve=True)
        return super()._get_module_for_linking()


def stands_apart(library: Any) -> bool:
    return isinstance(library, Fragment) and not library.inlined
