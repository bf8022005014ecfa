"""`python -m strongsolve.scripts` is the `strongsolve` program."""

from strongsolve.scripts.cli import run

run()
