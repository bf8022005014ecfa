"""What is printed suits the terminal and its shell."""

import os
import subprocess
from pathlib import Path

import pytest
from processes import PROGRAM, start

from strongsolve import system

FLOWERS = """
from strongsolve import Game, Value

def game():
    return Game(start="é✿✿", moves=lambda row: ["→"], do_move=lambda row, move: row[:-1],
                primitive=lambda row: Value.UNDECIDED if row else Value.LOSE)
"""


@pytest.mark.parametrize(
    ("encoding", "shown"),
    [("utf-8", "é✿✿"), ("cp437", "é\\u273f\\u273f"), ("ascii", "\\xe9\\u273f\\u273f")],
)
def test_any_text_is_printed_in_any_encoding(encoding, shown, run, plain):
    Path("flowers.py").write_text(FLOWERS, "utf-8")
    run("solve", "./flowers.py")
    narrow = os.environ | {"PYTHONIOENCODING": encoding}
    result = subprocess.run([*PROGRAM, "query", "./flowers.py"], capture_output=True, env=narrow)
    assert result.returncode == 0, result.stderr
    assert result.stdout.decode(encoding).startswith(f"{shown}: win in 3")
    assert ("→" if encoding == "utf-8" else "->") in result.stdout.decode(encoding)


def test_reader_that_leaves_is_no_error(solved):
    with start("find", solved("tictactoe", compiled=False)) as process:
        process.stdout.close()
        errors = process.stderr.read()
    assert (process.returncode, "strongsolve:" in errors or "Error" in errors) == (0, False)


@pytest.mark.parametrize(
    ("word", "on_windows", "elsewhere"),
    [
        ("--by=side", "--by=side", "--by=side"),
        ("my games\\", '"my games\\\\"', "'my games\\'"),
        ("nim:heaps=1,2", '"nim:heaps=1,2"', "nim:heaps=1,2"),
        ("a&b", '"a&b"', "'a&b'"),
        ("$(it's)", "'$(it''s)'", "'$(it'\"'\"'s)'"),
        ("", '""', "''"),
    ],
)
def test_words_are_quoted_for_the_shell(word, on_windows, elsewhere, monkeypatch):
    for is_windows, due in ((True, on_windows), (False, elsewhere)):
        monkeypatch.setattr("strongsolve.system.console._ON_WINDOWS", is_windows)
        assert system.quoted_word(word) == due
