import socket
from concurrent.futures import ThreadPoolExecutor

import naive
import pytest

from strongsolve.kit.text import position_text
from strongsolve.loading.catalogue import load


def test_it_listens_on_loopback(served):
    assert served.address.startswith("127.0.0.1:")


@pytest.mark.parametrize(("name", "after"), [("tictactoe", "b2 a2"), ("chips", "left")])
def test_the_route_gives_the_object_of_query(served, run, name, after):
    due = run("query", served.folder / f"{name}.h5", "--after", after, "--line", "--json").json
    assert served.get(f"/api/{name}/query", after=after, line="true") == (200, due)


def test_twenty_clients_get_the_naive_values(served):
    game = load("connect4:width=3,height=3,line=3").game
    due = {position_text(game, p): (str(v), r) for p, (v, r, _) in naive.solve(game).items()}
    texts = list(due)[::3]
    with ThreadPoolExecutor(20) as clients:
        answers = clients.map(lambda text: served.get("/api/connect4/query", position=text), texts)
    assert [(body["value"], body["remoteness"]) for _, body in answers] == [due[t] for t in texts]


def test_statistics_are_the_published_ones(served):
    status, stats = served.get("/api/tictactoe/stats")
    assert (status, stats["positions"], stats["values"]["win"]) == (200, 5478, 2836)


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("/api/tictactoe/query?position=XX", 400, "malformed"),
        ("/api/tictactoe/query?position=%ff%00", 400, "malformed"),
        ("/api/tictactoe/query?position=XXX/XX./...", 400, "illegal"),
        ("/api/tictactoe/query?after=z9", 400, "illegal move"),
        ("/api/othello/query?position=..../.OX./.XO./....+X", 404, "not in the database"),
        ("/api/wrong/query?position=4", 500, "strongsolve verify"),
        ("/api/wrong/view?position=4", 500, "strongsolve verify"),
        ("/api/sliding/query", 400, "no start"),
        ("/api/tictactoe/query?postion=1", 400, "Did you mean 'position'"),
        ("/api/nim/query?position=1,1,1&position=1,2,3", 400, "twice"),
        ("/api/nim/query?line=maybe", 400, "true or false"),
        ("/api/nim/stats?scope=some", 400, "scope"),
        ("/api/nim/turn?side=2", 400, "0 or 1"),
        ("/api/chips/turn?won=1", 400, "whole numbers"),
        ("/api/wrong/turn?position=4", 500, "strongsolve verify"),
        ("/api/nim/placed?cells=X", 400, "cannot be set up"),
        ("/api/tictactoe/placed?cells=X", 400, "9 cells"),
        ("/api/hex/placed?cells=X+Q+.+.", 400, "not one of the pieces"),
        ("/api/junk/query", 404, "no database"),
        ("/api/private/query", 404, "no database"),
        ("/api/..%2Fprivate/query", 404, "no route"),
        ("/static/../routes.py", 404, "no route"),
        pytest.param("/api/nim/query?position=" + "1" * 9000, 414, "too long", id="long"),
    ],
)
def test_a_bad_request_is_told_its_cause(served, path, status, cause):
    got, body = served.get(path)
    assert got == status and cause in body["error"] and "value" not in body


def test_only_plain_requests_to_localhost_are_answered(served):
    assert served.get("/api/databases", headers={"Host": "localhost:1"})[0] == 200
    assert served.get("/api/databases", headers={"Host": "localhost.example.test"})[0] == 403
    assert served.get("/api/databases", "POST")[0] == 405
    assert served.get("/api/databases", body="x")[0] == 413


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_record_is_read_as_far_as_it_is_legal(served, encoding):
    body = "Title\r\nX,O,Moves\r\nZoë,Al,B2 a1\r\n\r\nAl,Zoë,b2 b2\r\n".encode(encoding)
    first, second = served.get("/api/tictactoe/record", "POST", body=body)[1]["games"]
    assert (first["title"], first["moves"], first["error"]) == ("Zoë \u2013 Al", ["b2", "a1"], None)
    assert second["moves"] == ["b2"] and "line 5, move 2: illegal move" in second["error"]


def test_what_is_no_record_is_refused(served):
    path = "/api/tictactoe/record"
    assert (
        served.get(path, "POST", body=b"\0PNG")[0] == served.get(path, "POST", body=b" ")[0] == 400
    )
    assert served.get(path, "POST", {"Content-Length": "3000000"})[0] == 413
    assert served.get(path)[0] == 405


def test_a_view_describes_the_board_and_the_clicks(served):
    view = served.get("/api/tictactoe/view", after="b2")[1]
    assert [cell["name"] for cell in view["board"]["cells"] if cell["piece"]] == ["b2"]
    assert all(move["clicks"] == [move["move"]] for move in view["moves"])
    assert view["names"] == ["O", "X"]


def test_a_busy_port_an_empty_folder_and_an_unnamed_game_are_refused(served, run, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        result = run("serve", served.folder / "nim.h5", "--port", busy.getsockname()[1])
    assert result.status == 2 and "--port" in result.err
    assert "holds no database" in run("serve", tmp_path).err
    assert "--game" in run("serve", served.folder / "grid.h5").err
