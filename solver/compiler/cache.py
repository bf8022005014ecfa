"""Compiled kernels on disk. A damaged, read-only or full cache costs only a recompile."""

import hashlib
import os
import pickle
import sys
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from strongsolve.solver.compiler.adapter import (
    CompileResult,
    cpu_target,
    global_compiler_lock,
    llvmlite,
    numba,
    rtsys,
    serialize,
)

_CHECKSUM_BYTES = 32
_MOST_FILES = 4000


def load(key: str) -> Any:
    """The compile result saved under `key`, or None."""
    try:
        data = _path(key).read_bytes()
    except (OSError, RuntimeError):
        return None
    checksum, payload = data[:_CHECKSUM_BYTES], data[_CHECKSUM_BYTES:]
    if checksum != _checksum(key, payload):
        return None
    with global_compiler_lock:
        rtsys.initialize(cpu_target.target_context)
        return CompileResult._rebuild(cpu_target.target_context, *pickle.loads(payload))


def save(key: str, result: Any) -> None:
    """Keep a compile result, if it can be kept."""
    if result.library.has_dynamic_globals:
        return
    with suppress(OSError, RuntimeError), global_compiler_lock:
        payload = serialize.dumps(result._reduce())
        path = _path(key)
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder, "draft")
            draft.write_bytes(_checksum(key, payload) + payload)
            draft.replace(path)
        files = list(path.parent.glob("*.kernel"))
        if len(files) > _MOST_FILES:
            for old in sorted(files, key=os.path.getmtime)[: _MOST_FILES // 4]:
                old.unlink()


def _path(key: str) -> Path:
    folder = os.environ.get("STRONGSOLVE_CACHE")
    if not folder:
        folder = f"{os.environ.get('XDG_CACHE_HOME') or Path.home() / '.cache'}/strongsolve"
    return Path(folder, hashlib.sha256(_toolchain() + key.encode()).hexdigest()[:40] + ".kernel")


def _checksum(key: str, payload: bytes) -> bytes:
    return hashlib.sha256(key.encode() + payload).digest()


@cache
def _toolchain() -> bytes:
    """All but the kernel and the game that decides what code comes out."""
    processor = cpu_target.target_context.codegen().magic_tuple()
    versions = sys.version, numba.__version__, llvmlite.__version__, np.__version__
    settings = sorted(item for item in os.environ.items() if item[0].startswith("NUMBA_"))
    sources = [file.read_bytes() for file in sorted(Path(__file__).parent.glob("*.py"))]
    return hashlib.sha256(repr((processor, versions, settings, sources)).encode()).digest()
