"""The `strongsolve` program: picks the command, and turns errors into a line and a status."""

import argparse
import ast
import gc
import os
import signal
import sys
import threading
import warnings
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any, NoReturn

from strongsolve import system
from strongsolve.kit.errors import StrongsolveError, suggest
from strongsolve.kit.version import VERSION

INTERRUPTED = 130
_GRACE_SECONDS = 0.5
_COMMANDS = Path(__file__).with_name("commands")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise StrongsolveError(f"{message} (see '{self.prog} --help')")

    def _parse_optional(self, word: str) -> Any:
        # A position or an expression may start with dashes, as in "--X/..." and "-3/4".
        name = word.partition("=")[0]
        mistyped = name.startswith("--") and name[2:].replace("-", "").isalpha() and len(name) > 4
        known = name in self._option_string_actions
        return super()._parse_optional(word) if known or mistyped else None


def run() -> NoReturn:
    """The installed program's entry point."""
    for number in system.STOPPING:
        is_nohup = number in system.HANG_UPS and signal.getsignal(number) == signal.SIG_IGN
        if not is_nohup:
            signal.signal(number, _interrupt)
    system.print_anything()
    warnings.showwarning = lambda message, *_, **__: print(f"warning: {message}", file=sys.stderr)
    status = main(sys.argv[1:])
    if status == INTERRUPTED:
        # Threads still in compiled code would hold up a normal exit.
        system.exit_at_once(status)
    gc.freeze()  # or the exit takes half a second to go through all that Numba has made
    sys.exit(status)


def main(words: Sequence[str]) -> int:
    """Run one command, and return its exit status."""
    try:
        status = _dispatch(words)
        sys.stdout.flush()
        return status
    except StrongsolveError as error:
        return _fail(str(error), error.exit_status)
    except KeyboardInterrupt:
        return _fail("interrupted", INTERRUPTED)
    except MemoryError:
        return _fail("out of memory", 1)
    except OSError as error:
        if system.is_closed_pipe(error):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 0
        where = f"{error.filename}: " if error.filename else ""
        return _fail(f"{where}{error.strerror or error}", 2)


def _interrupt(*_: object) -> NoReturn:
    # Tidying up may wait on the compiler, and nothing is lost by cutting it short.
    deadline = threading.Timer(_GRACE_SECONDS, _give_up)
    deadline.daemon = True
    deadline.start()
    raise KeyboardInterrupt


def _give_up() -> NoReturn:
    system.exit_at_once(_fail("interrupted", INTERRUPTED))


def _dispatch(words: Sequence[str]) -> int:
    names = sorted(file.stem for file in _COMMANDS.glob("[a-z]*.py"))
    if not words or words[0] in ("-h", "--help", "help"):
        print(_overview(names), file=sys.stdout if words else sys.stderr)
        return 0 if words else 2
    if words[0] == "--version":
        print(f"strongsolve {VERSION}")
        return 0
    if words[0] not in names:
        raise StrongsolveError(f"there is no command {words[0]!r}. {suggest(words[0], names)}")
    command = import_module(f"strongsolve.scripts.commands.{words[0]}")
    parser = _Parser(
        prog=f"strongsolve {words[0]}",
        description=command.__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    command.configure(parser)
    return int(command.run(parser.parse_intermixed_args(words[1:])) or 0)


def _overview(names: list[str]) -> str:
    lines = ["usage: strongsolve COMMAND ...", ""]
    for name in names:
        doc = ast.get_docstring(ast.parse((_COMMANDS / f"{name}.py").read_bytes())) or ""
        lines.append(f"  {name:8} {doc.splitlines()[0]}")
    lines += ["", "Each command takes --help. Example:", "  strongsolve solve tictactoe"]
    return "\n".join(lines)


def _fail(message: str, status: int) -> int:
    with suppress(OSError):  # the terminal may be gone
        print(f"strongsolve: {message}", file=sys.stderr, flush=True)
    return status
