"""Compiled kernels on disk. A damaged, read-only or full cache costs only a recompile."""

import hashlib
import os
import pickle
import sys
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np

from strongsolve.solver.compiler.adapter import cpu_target, llvmlite, numba
from strongsolve.solver.compiler.executable import Executable
from strongsolve.solver.compiler.policy import cache_folder

_CHECKSUM_BYTES = 32
_MOST_FILES = 4000


def load(key: str) -> Executable | None:
    """The kernel saved under `key`, or None."""
    try:
        data = _path(key).read_bytes()
    except (OSError, RuntimeError):
        return None
    checksum, payload = data[:_CHECKSUM_BYTES], data[_CHECKSUM_BYTES:]
    if checksum != _checksum(key, payload):
        return None
    executable: Executable = pickle.loads(payload)
    return executable


def save(key: str, executable: Executable) -> None:
    """Keep a kernel, if it can be kept."""
    if not executable.is_portable:
        return
    with suppress(OSError, RuntimeError):
        payload = pickle.dumps(executable)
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
    return cache_folder() / f"{hashlib.sha256(_toolchain() + key.encode()).hexdigest()[:40]}.kernel"


def _checksum(key: str, payload: bytes) -> bytes:
    return hashlib.sha256(key.encode() + payload).digest()


@cache
def _toolchain() -> bytes:
    """All but the kernel and the game that decides what code comes out."""
    processor = cpu_target.target_context.codegen().magic_tuple()
    versions = sys.version, numba.__version__, llvmlite.__version__, np.__version__
    settings = sorted(item for item in os.environ.items() if item[0].startswith("NUMBA_"))
    sources = [file.read_bytes() for file in sorted(Path(__file__).parent.rglob("*.py"))]
    return hashlib.sha256(repr((processor, versions, settings, sources)).encode()).digest()
