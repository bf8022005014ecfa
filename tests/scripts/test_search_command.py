import signal
import subprocess
import sys

from processes import not_on_windows

BIG = "connect4:width=7,height=6"


def test_a_proof_is_called_exact(run, plain):
    result = run("search", "tictactoe", "XX./OO./... X", "--json").json
    due = {
        "position": "XX./OO./... X",
        "value": "win",
        "remoteness": 1,
        "move": "c3",
        "exact": True,
    }
    assert due.items() <= result.items()
    assert "win by 991 (exact)" in run("search", "chips").out


def test_an_estimate_is_called_one(run, plain):
    assert run("search", BIG, "--seconds", "0.01", "--json").json["exact"] is False
    out = run("search", BIG, "--seconds", "0.01").out
    assert "estimate at depth" in out and "exact" not in out


def test_a_finished_game_has_no_move(run):
    result = run("search", BIG, "1212121", "--json").json
    assert [result[key] for key in ("value", "remoteness", "move")] == ["lose", 0, None]


def test_bad_input_is_refused(run):
    for words in ([BIG, "9"], [BIG, "--seconds", "0"], [BIG, "--database", "none.h5"]):
        result = run("search", *words)
        assert result.status == 2 and result.err.count("\n") == 1


@not_on_windows
def test_ctrl_c_stops_a_search(plain):
    command = [sys.executable, "-m", "strongsolve.scripts", "search", BIG, "--seconds", "600"]

    def restore_ctrl_c():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(command, stderr=subprocess.PIPE, preexec_fn=restore_ctrl_c) as process:
        try:
            assert any(line.startswith(b"searching") for line in process.stderr)
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 130
        finally:
            process.kill()
