"""A folder that one process at a time may work in, on a disk with locks or without."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

LEASE_SECONDS = 20.0  # after so long with no sign of life, a holder on another machine is gone
_SIGNS_IN_A_LEASE = 20


class InUse(Exception):
    """Another process holds the folder."""


@contextmanager
def holding_folder(folder: Path) -> Iterator[None]:
    """Make the folder if need be, and hold it. It is removed afterwards if it is empty."""
    with ExitStack() as held:
        held.callback(_remove_if_empty, folder)
        while True:
            folder.mkdir(exist_ok=True)
            # The last holder may remove the folder or its lock as it finishes.
            with suppress(FileNotFoundError):
                if _lock(folder / "lock", held):
                    break
        yield


def _lock(path: Path, held: ExitStack) -> bool:
    """The system's own lock ends with its process, so it is the first choice."""
    import filelock  # here, since a look-up should not wait for it

    with ExitStack() as opened:
        descriptor = opened.enter_context(path.open("ab")).fileno()
        try:
            if not filelock.lock_descriptor(descriptor, blocking=False):
                raise InUse
        except OSError:  # as Lustre and NFS raise, where they are mounted without locks
            opened.close()
            _remove(path)
            _lease(path.with_name("lease"), held)
            return True
        if not os.path.samestat(os.fstat(descriptor), path.stat()):
            return False
        # Windows removes no open file. Elsewhere it must go while it is still locked.
        (held if sys.platform == "win32" else opened).callback(_remove, path)
        held.push(opened.pop_all())
    return True


def _lease(path: Path, held: ExitStack) -> None:
    """A file that its holder keeps touching. That of a dead process on this machine is taken."""
    import filelock

    interval = LEASE_SECONDS / _SIGNS_IN_A_LEASE
    lease = filelock.SoftFileLease(path, lease_duration=LEASE_SECONDS, heartbeat_interval=interval)
    deadline, touches = time.monotonic() + 1.5 * LEASE_SECONDS, set[int]()
    while len(touches) < 2 and time.monotonic() < deadline:
        with suppress(filelock.Timeout):
            held.enter_context(lease.acquire(timeout=interval / 2))
            return
        with suppress(FileNotFoundError):
            touches.add(path.stat().st_mtime_ns)
    raise InUse


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
