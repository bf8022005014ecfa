"""Functions that are written at run time, for positions of one shape."""

import hashlib
import linecache
from collections.abc import Iterable
from typing import Any

FILE_NAME = "<generated"  # how the name of their source starts


def define(lines: Iterable[str], scope: dict[str, Any]) -> None:
    """Run some source in a scope, and keep it, since the compiler reads functions from theirs."""
    text = "\n".join(lines) + "\n"
    file = f"{FILE_NAME} {hashlib.sha256(text.encode()).hexdigest()[:16]}>"
    linecache.cache[file] = len(text), None, text.splitlines(keepends=True), file
    exec(compile(text, file, "exec"), scope)
