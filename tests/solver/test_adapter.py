"""Each test is one thing that the compiler takes from Numba, and its name says which.

So nothing here imports the compiler, which a new Numba might stop from loading at all.
"""

import ast
import inspect
from importlib import import_module
from pathlib import Path

import pytest

COMPILER = Path(__file__).parents[2] / "solver" / "compiler"


def nodes_of(file, kind):
    return [node for node in ast.walk(ast.parse(file.read_text())) if isinstance(node, kind)]


def names_in_use():
    """What the adapter imports, and each attribute of those that the compiler's source names."""
    homes = {
        name.asname or name.name: ".".join(filter(None, [getattr(line, "module", ""), name.name]))
        for line in nodes_of(COMPILER / "adapter.py", ast.Import | ast.ImportFrom)
        for name in line.names
    }
    used = set(homes.values())
    for file in COMPILER.glob("*.py"):
        lines = (line for line in nodes_of(file, ast.ImportFrom) if line.module.endswith("adapter"))
        imported = {name.name for line in lines for name in line.names}
        for node in nodes_of(file, ast.Attribute):
            owner, _, rest = ast.unparse(node).partition(".")
            if owner in imported and "(" not in rest:
                used.add(f"{homes[owner]}.{rest}")
    return sorted(used)


def resolved(path):
    first, *rest = path.split(".")
    found = import_module(first)
    for name in rest:
        found = (
            getattr(found, name)
            if hasattr(found, name)
            else import_module(f"{found.__name__}.{name}")
        )
    return found


@pytest.mark.parametrize("path", names_in_use())
def test_name_exists(path):
    resolved("numba.core.registry.cpu_target").target_context.refresh()
    assert resolved(path) is not None


# The methods that we override, or call on objects that Numba hands us.
METHODS = {
    "lowering.Lower.init": "",
    "lowering.Lower.setup_function": "fndesc",
    "lowering.Lower.lower_inst": "inst",
    "lowering.Lower.lower_expr": "resty expr",
    "lowering.Lower.lower_getitem": "resty expr value index signature",
    "lowering.Lower.lower_setitem": "target_var index_var value_var signature",
    "lowering.Lower._cast_var": "var ty",
    "lowering.Lower.fold_call_args": "fnty signature pos_args vararg kw_args",
    "lowering.Lower.lower_binop": "resty expr op",
    "lowering.Lower.alloca_lltype": "name lltype datamodel",
    "datamodel.models.DataModel.contains_nrt_meminfo": "",
    "base.BaseContext.get_arg_packer": "fe_args",
    "base.BaseContext.cast": "builder val fromty toty",
    "base.BaseContext.call_internal_no_propagate": "builder fndesc sig args",
    "callconv.CPUCallConv.return_user_exc": "builder exc exc_args loc func_name",
    "codegen.JITCodeLibrary.add_ir_module": "ir_module",
    "codegen.JITCodeLibrary.finalize": "",
    "codegen.JITCodeLibrary._get_module_for_linking": "",
    "codegen.JITCPUCodegen.magic_tuple": "",
    "codegen.JITCPUCodegen.set_env": "env_name env",
    "codegen.JITCPUCodegen._customize_tm_options": "options",
    "cpu.CPUContext.get_executable": "library fndesc env",
    "registry.CPUDispatcher.__init__": "py_func locals targetoptions pipeline_class",
    "registry.CPUDispatcher.add_overload": "cres",
    "typing.context.BaseContext.resolve_function_type": "func args kws",
    "datamodel.packer._Unflattener.unflatten": "flatiter",
    "compiler.CompilerBase.define_pipelines": "",
    "datamodel.models.ArrayModel.traverse": "builder",
    "datamodel.models.ArrayModel.inner_models": "",
    "pythonapi.PythonAPI.numba_array_adaptor": "ary ptr",
}


@pytest.mark.parametrize("method", METHODS)
def test_method_takes_the_same_arguments(method):
    _, *parameters = inspect.signature(resolved(f"numba.core.{method}")).parameters
    assert parameters == METHODS[method].split()


@pytest.fixture(scope="module")
def state():
    """What Numba's own pipeline knows once it has compiled a small function."""
    compiler, seen = resolved("numba.core.compiler"), []

    class Watched(compiler.Compiler):
        def define_pipelines(self):
            seen.append(self.state)
            return super().define_pipelines()

    resolved("numba.njit")(lambda n: n.real + 1, pipeline_class=Watched)(1)
    return seen[0]


@pytest.mark.parametrize(
    "name",
    [
        "IRProcessing",
        "IRLegalization",
        "InlineClosureLikes",
        "NopythonTypeInference",
        "NativeLowering",
    ],
)
def test_pass_that_we_replace_is_in_the_pipeline(name, state):
    """Were it gone, our checks would be left out in silence."""
    builder = resolved("numba.core.compiler.DefaultPassBuilder")
    assert name in [step.__name__ for step, _ in builder.define_nopython_pipeline(state).passes]


def test_lowering_pass_asks_for_its_class():
    lowering = resolved("numba.core.typed_passes.NativeLowering")
    assert lowering().lowering_class is resolved("numba.core.lowering.Lower")


def test_expression_keeps_its_parts_in_kws(state):
    steps = [step for block in state.func_ir.blocks.values() for step in block.body]
    parts = [getattr(getattr(step, "value", None), "_kws", {}) for step in steps]
    assert {"attr", "fn", "lhs"} <= {name for some in parts for name in some}
    assert state.func_ir._definitions


def test_try_is_made_of_intrinsics_that_say_where_they_are_from():
    check = resolved("numba.core.unsafe.eh.exception_check")
    context = resolved("numba.core.registry.cpu_target").typing_context
    context.refresh()
    template = context.resolve_value_type(check).templates[0]
    assert template._definition_func.__module__ == "numba.core.unsafe.eh"


def test_library_lists_what_it_links_and_that_includes_the_runtime(state):
    assert resolved("numba.core.runtime.rtsys").library in state.library._linking_libraries


def test_environment_is_a_global_under_its_own_name(state):
    name = state.cr.environment.env_name
    assert name.startswith("_ZN08NumbaEnv")
    assert name in [variable.name for variable in state.library._final_module.global_variables]
    assert resolved("numba.core.environment.lookup_environment")(name) is state.cr.environment


def test_address_in_this_process_is_a_global_of_a_known_name():
    context = resolved("numba.core.registry.cpu_target").target_context
    assert "numba.dynamic.globals" in inspect.getsource(context.add_dynamic_addr)


def test_engine_takes_object_code(state):
    assert isinstance(
        state.library.codegen._engine._ee, resolved("llvmlite.binding.ExecutionEngine")
    )


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("RunNewFunctionPassManager", 3),
        ("RunNewModulePassManager", 3),
        ("TargetMachineEmitToMemory", 4),
    ],
)
def test_llvm_can_be_called_without_the_lock(name, arguments):
    assert len(resolved(f"llvmlite.binding.ffi.lib.LLVMPY_{name}")._cfn.argtypes) == arguments
