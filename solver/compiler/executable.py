"""A kernel's machine code, as it is kept on disk, and how it becomes a function of this process."""

import sys
from collections.abc import Callable
from typing import Any, NamedTuple

from strongsolve.solver.compiler.adapter import (
    binding,
    cpu_target,
    global_compiler_lock,
    make_function,
    rtsys,
)
from strongsolve.solver.compiler.linking import ObjectCode

# Machine code reads its objects and environments for as long as the process lives.
_loaded: dict[str, ObjectCode] = {}


class Executable(NamedTuple):
    objects: list[ObjectCode]
    wrapper: str  # the symbol that Python calls
    environment: Any

    @property
    def is_portable(self) -> bool:
        return all(one.is_portable for one in self.objects)

    def load(self) -> Callable[..., Any]:
        """It skips Numba's dispatch, so its arrays must stay contiguous and of one type."""
        generator = cpu_target.target_context.codegen()
        engine = generator._engine._ee
        with global_compiler_lock:
            rtsys.initialize(cpu_target.target_context)
            for one in self.objects:
                if one.symbol not in _loaded:
                    engine.add_object_file(binding.ObjectFileRef.from_data(one.code))
                    engine.finalize_object()
                    for environment in one.environments:
                        generator.set_env(environment.env_name, environment)
                    _loaded[one.symbol] = one
            address = engine.get_function_address(self.wrapper)
        function: Callable[..., Any] = make_function(
            sys.modules[__name__], "kernel", "", address, self.environment, ()
        )
        return function
