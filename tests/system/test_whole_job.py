"""A user's whole job, each command in a process of its own, under names that try a system."""

import json
import shutil
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from processes import KILL, finish, start, wait_until

pytestmark = pytest.mark.heavy


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "Zoë's games 象").mkdir()
    monkeypatch.chdir(tmp_path / "Zoë's games 象")
    monkeypatch.delenv("STRONGSOLVE_COMPILE")


def answer(*words):
    result = finish(*words, "--json")
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def test_users_game_is_solved_queried_reported_and_served():
    game = Path(shutil.copy(Path(__file__).with_name("letters.py"), "tríó.py")).absolute()
    solved = answer("solve", game)
    assert answer("query", game)["value"] == solved["value"]
    assert answer("verify", solved["file"], "--game", game.name)["ok"]
    assert finish("report", game, "-o", "paper").returncode == 0
    assert "Tríó" in Path("paper/report.html").read_text("utf-8")
    assert b"\r\r" not in Path("paper/plies.csv").read_bytes()
    with start("serve", ".", "--game", game, "--port", 0) as server:
        try:
            address = urlsplit(server.stdout.readline().strip())
            connection = HTTPConnection(address.netloc, timeout=60)
            connection.request("GET", "/api/databases")
            assert "tr" in connection.getresponse().read().decode()
            second = finish("serve", ".", "--game", game, "--port", address.port, timeout=60)
            assert (second.returncode, "--port" in second.stderr) == (2, True)
        finally:
            server.kill()


def test_compiled_solve_is_killed_and_resumed_within_its_memory():
    command = "solve", "connect4:width=5,height=5", "-o", "c4.h5", "--memory", "600M"
    with start(*command, "--checkpoint", "0.1") as process:
        wait_until(lambda: len(list(Path("c4.h5.work").glob("*-records-*"))) > 3, 600)
        process.send_signal(KILL)
    assert not Path("c4.h5").exists()
    solved = answer(*command)
    assert (solved["value"], solved["positions"]) == ("tie", 69_763_700)  # John Tromp's count
    assert answer("info", "c4.h5")["peak_memory"] < 600 << 20
    assert list(Path().iterdir()) == [Path("c4.h5")]


def test_batch_solves_and_then_skips():
    Path("night.toml").write_text('[[job]]\ngame = "subtraction"\nsweep = { tokens = [8, 9] }')
    assert [job["value"] for job in answer("batch", "night.toml")["jobs"]] == ["lose", "win"]
    assert finish("batch", "night.toml").stderr.count("skipped") == 2
