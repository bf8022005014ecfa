"""The program as a real process."""

import signal
import subprocess
import sys
import time

import pytest

PROGRAM = [sys.executable, "-m", "strongsolve.scripts"]
ON_WINDOWS = sys.platform == "win32"
# Ctrl-Break is the one key that Windows can send to a single process.
CTRL_C = signal.CTRL_BREAK_EVENT if ON_WINDOWS else signal.SIGINT
KILL = signal.SIGTERM if ON_WINDOWS else signal.SIGKILL
POLITE = [CTRL_C] if ON_WINDOWS else [signal.SIGINT, signal.SIGTERM, signal.SIGHUP]

not_on_windows = pytest.mark.skipif(ON_WINDOWS, reason="Windows has no such thing")
only_on_windows = pytest.mark.skipif(not ON_WINDOWS, reason="only Windows has this")


def start(*words, **options):
    usual = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    usual |= {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP} if ON_WINDOWS else {}
    return subprocess.Popen([*PROGRAM, *map(str, words)], **usual | options)


def send(process, number):
    try:
        process.send_signal(number)
    except OSError:
        process.kill()
        pytest.skip("Ctrl-Break cannot be sent here, as under Wine")


def finish(*words, timeout=900, **options):
    command = [*PROGRAM, *map(str, words)]
    return subprocess.run(
        command, capture_output=True, encoding="utf-8", timeout=timeout, **options
    )


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the awaited state never came"
        time.sleep(0.005)
