"""The only module that imports Numba or llvmlite.

Most of these names are Numba's internals, which any release may change, so `pyproject.toml` allows
one series at a time. `tests/solver/test_adapter.py` says which of them a new Numba has broken.
"""

import llvmlite
import numba
from llvmlite import binding
from llvmlite import ir as llvm
from numba._dynfunc import make_function
from numba.core import (
    cgutils,
    codegen,
    compiler,
    errors,
    ir,
    ir_utils,
    lowering,
    typed_passes,
    types,
    untyped_passes,
)
from numba.core.compiler_lock import global_compiler_lock
from numba.core.compiler_machinery import AnalysisPass, FunctionPass, register_pass
from numba.core.environment import lookup_environment
from numba.core.imputils import (
    RefType,
    iternext_impl,
    lower_builtin,
    lower_constant,
    lower_getattr_generic,
)
from numba.core.registry import CPUDispatcher, cpu_target
from numba.core.runtime import rtsys
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.core.typing.templates import _IntrinsicTemplate as IntrinsicTemplate
from numba.cpython.unsafe.tuple import tuple_setitem
from numba.extending import (
    NativeValue,
    intrinsic,
    models,
    overload,
    overload_method,
    register_model,
    typeof_impl,
    unbox,
)
from numba.np import numpy_support
