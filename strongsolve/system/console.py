"""Text for the terminal: what it can print, and how its shell takes a command."""

import codecs
import errno
import io
import os
import re
import shlex
import stat
import sys

_ON_WINDOWS = sys.platform == "win32"
_STAND_INS = "strongsolve-stand-ins"
_SIGNS = {
    "\N{BLACK STAR}": "*",
    "\N{RIGHTWARDS ARROW}": "->",
    "\N{PLUS-MINUS SIGN}": "+-",
    "\N{MINUS SIGN}": "-",
    "\N{EN DASH}": "-",
    "\N{MULTIPLICATION SIGN}": "x",
    "\N{HORIZONTAL ELLIPSIS}": "...",
}


def print_anything() -> None:
    """Have a sign that the output's encoding lacks written in another way, and never fail."""
    codecs.register_error(_STAND_INS, _stand_in)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would write a file or a pipe in a code page of 256 characters.
            is_narrow = _ON_WINDOWS and "PYTHONIOENCODING" not in os.environ
            stream.reconfigure(encoding="utf-8" if is_narrow else None, errors=_STAND_INS)


def _stand_in(error: UnicodeError) -> tuple[str | bytes, int]:
    assert isinstance(error, UnicodeEncodeError)
    sign, after = error.object[error.start], error.start + 1
    if "\udc80" <= sign <= "\udcff" and not _ON_WINDOWS:  # a byte of a file's name
        return sign.encode(errors="surrogateescape"), after
    return _SIGNS.get(sign) or sign.encode("ascii", "backslashreplace").decode(), after


def is_closed_pipe(error: OSError) -> bool:
    """Whether the reader of the output has gone, as `head` does."""
    is_nameless = error.errno == errno.EINVAL and not error.filename  # which is all Windows says
    return isinstance(error, BrokenPipeError) or (
        _ON_WINDOWS and is_nameless and stat.S_ISFIFO(os.fstat(1).st_mode)
    )


def quoted_word(word: str) -> str:
    """As this system's shell takes it. On Windows, cmd and PowerShell both take double quotes."""
    if not _ON_WINDOWS:
        return shlex.quote(word)
    if re.fullmatch(r"[\w+=:./\\-]+", word):
        return word
    if re.search(r'["$`%]', word):  # which no quotes make plain to both, so it is PowerShell's
        return "'" + re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", word) + "'"
    return '"' + re.sub(r"\\+$", r"\g<0>\g<0>", word) + '"'


def command_line(*words: str) -> str:
    return " ".join(map(quoted_word, words))
