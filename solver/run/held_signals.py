"""Holds back the signals that ask a process to stop, so that it can save its work first."""

import signal
import threading
import time
from typing import Any, Self

from strongsolve import system

_ECHO_SECONDS = 0.05  # a launcher such as `timeout` passes one signal on twice


class HeldSignals:
    """In a `with` block, a signal is only noted as `pending`. A second Ctrl-C goes through.

    Only the main thread gets signals, so on any other this does nothing.
    """

    def __init__(self) -> None:
        self.pending = 0
        self._since = 0.0
        self._handlers: dict[int, Any] = {}

    def __enter__(self) -> Self:
        if threading.current_thread() is threading.main_thread():
            for number in system.STOPPING:
                if signal.getsignal(number) not in (signal.SIG_IGN, None):
                    self._handlers[number] = signal.signal(number, self._hold)
        return self

    def __exit__(self, *_: object) -> None:
        while self._handlers:
            signal.signal(*self._handlers.popitem())
        number, self.pending = self.pending, 0
        if number:
            signal.raise_signal(number)

    def deliver(self) -> None:
        """Let the pending signal do what it would have done, which is nearly always to stop."""
        self.__exit__()
        self.__enter__()

    def _hold(self, number: int, _: object) -> None:
        if not self.pending:
            self.pending, self._since = number, time.monotonic()
        elif number == signal.SIGINT and time.monotonic() - self._since > _ECHO_SECONDS:
            self.deliver()
