"""What holds while any thread is compiling: a clock runs, and the interpreter is set up for it."""

import gc
import sys
import threading
import time

# A thread in LLVM needs the GIL often and briefly, and would wait 5 ms for it each time.
_SWITCH_SECONDS = 0.0002


class _WhileAnyIsInside:
    """A context that threads share. It begins when the first enters, and ends with the last."""

    def __init__(self) -> None:
        self._lock, self._inside = threading.Lock(), 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._inside:
                self._begin()
            self._inside += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._inside -= 1
            if not self._inside:
                self._end()

    def _begin(self) -> None:
        raise NotImplementedError

    def _end(self) -> None:
        raise NotImplementedError


class Clock(_WhileAnyIsInside):
    _spent = _began = 0.0

    @property
    def seconds(self) -> float:
        with self._lock:
            return self._spent + (time.monotonic() - self._began if self._inside else 0)

    def _begin(self) -> None:
        self._began = time.monotonic()

    def _end(self) -> None:
        self._spent += time.monotonic() - self._began


class _TunedInterpreter(_WhileAnyIsInside):
    """Most of what Numba makes lives on, and the collector would go through it again and again."""

    def _begin(self) -> None:
        self._collects, self._usual_seconds = gc.isenabled(), sys.getswitchinterval()
        gc.disable()
        sys.setswitchinterval(_SWITCH_SECONDS)

    def _end(self) -> None:
        sys.setswitchinterval(self._usual_seconds)
        if not gc.get_freeze_count():
            # This makes every object old at once, without going through them.
            gc.freeze()
            gc.unfreeze()
        if self._collects:
            gc.enable()


tuned_interpreter = _TunedInterpreter()
