"""The optional dependencies."""

from importlib.util import find_spec

from strongsolve.kit.errors import StrongsolveError


def require_extra(extra: str, *modules: str) -> None:
    """Refuse to go on without an extra's modules, and say what to install."""
    if missing := [module for module in modules if find_spec(module) is None]:
        raise StrongsolveError(
            f"this needs {missing[0]}, from the extra '{extra}': in strongsolve's folder, "
            f"run pip install '.[{extra}]'"
        )
