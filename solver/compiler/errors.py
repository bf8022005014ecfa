"""Why a game could not be compiled, in words for its author."""

import os
import re
from pathlib import Path

from strongsolve.loading.code import is_library_file, is_own_file

REFUSAL = "would not mean the same"  # our own reason for refusing to compile follows these words

_HINTS = (
    (f"{REFUSAL}: (.*)", "{}"),
    ("slice|Slice", "tuples cannot be sliced by a variable: use strongsolve.kit.replace"),
    ("dict|Dict", "keep tables in lists or NumPy arrays, not in dicts"),
    ("unify", "a variable, and all that a function returns or yields, must keep one type"),
    ("unicode|str", "keep text out of the rules: use integers"),
    ("Untyped global name '(\\w+)'", "compiled code cannot use `{}`"),
    ("Unknown attribute '(\\w+)'", "compiled code cannot use `.{}` here"),
    ("", "use integers, tuples of a fixed length, loops, and tables built outside the functions"),
)


class CompileError(Exception):
    """Numba could not compile a kernel. Its own error is the cause."""


def explain(error: CompileError) -> str:
    """The user's file and line, and a hint, in place of Numba's dump."""
    dump = re.sub(r"\x1b\[[0-9;]*m", "", str(error.__cause__))
    places = re.findall(r'File "([^"]+)", line (\d+)|at (\S+) \((\d+)\)', dump)
    files = [(a or c, int(b or d)) for a, b, c, d in places]
    theirs = [
        (file, line)
        for file, line in (
            (str(Path(file).absolute()) if file[0] != "<" else file, line) for file, line in files
        )
        if not is_own_file(file) and not is_library_file(file) and "unknown" not in file
    ]
    reason = "\n".join(line for line in dump.partition("\nFile ")[0].splitlines()[:12])
    reason = dump if REFUSAL in dump else reason
    hint = next(
        hint.format(*match.groups())
        for pattern, hint in _HINTS
        if (match := re.search(pattern, reason))
    )
    where = "{}, line {}".format(*theirs[0]) if theirs else "the game"
    details = f"\n{dump}" if os.environ.get("STRONGSOLVE_NUMBA_ERRORS") else ""
    return f"{where} cannot be compiled: {hint}.{details}"
