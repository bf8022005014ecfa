import os
import shutil

import pytest
from browsing import Explorer, Served
from declared_games import SOURCES
from pictured_games import PICTURED
from playwright.sync_api import sync_playwright
from tampering import tamper

import strongsolve

SPECS = {
    "tictactoe": ("tictactoe", None),
    "connect4": ("connect4:width=3,height=3,line=3", None),
    "quixo": ("quixo:size=2", None),
    "subtraction": ("subtraction:tokens=7", None),
    "nim": ("nim:heaps=1,2,3", None),
    "big_chips": ("chips:values=12345678901234567,0.5,2", None),
    "four_chips": ("chips", None),
    "kalah3": ("kalah:pits=3,seeds=3", None),
    "dots2": ("dots:width=2,height=1", None),
    "hanoi3": ("hanoi:discs=3", None),
    "octal": ("octal:tokens=5", None),
    "chips": ("chips:values=0.1,0.2,7,0.4", None),
    "kalah": ("kalah:pits=2,seeds=2", None),
    "dots": ("dots:width=1,height=1", None),
    "othello": ("othello", "X.../.XOO/XXXX/OO.. O"),
    "domineering": ("domineering:width=3,height=2", None),
    "hex": ("hex:size=2", None),
    "hanoi": ("hanoi:discs=2", None),
    "sim": ("sim:points=3", None),
    "gobblers": ("gobblers:sizes=2,each=1,moving=false", "S../.../... s"),
    "sliding": ("sliding:width=2,height=2", None),
}

# Its moves are bare numbers, so the page must work the cells out from the positions.
USERS_GRID = '''
from strongsolve import Game, Value
from strongsolve.kit import Grid

def game():
    """Fill the <b>last</b> cell."""
    grid = Grid(2, 2)
    return Game(
        start=(0, 0, 0),
        moves=lambda b: [cell for cell in range(4) if not (b[0] | b[1]) >> cell & 1],
        do_move=lambda b, cell: (b[1], b[0] | 1 << cell, 1 - b[2]),
        primitive=lambda b: Value.LOSE if b[0] | b[1] == 15 else Value.UNDECIDED,
        hash=lambda b: b[0] << 5 | b[1] << 1 | b[2],
        unhash=lambda n: (n >> 5, n >> 1 & 15, n & 1),
        position_text=grid.text,
        parse=grid.parse_alternating,
    )
'''
USERS_TEXT = """
from strongsolve import Game, Value

def game():
    return Game(
        start=2,
        moves=lambda n: [1],
        do_move=lambda n, move: n - 1,
        primitive=lambda n: Value.UNDECIDED if n else Value.LOSE,
        position_text=lambda n: f"<i>{n}",
        parse=lambda text: int(text[3:]),
        move_text=lambda n, move: "<img src=x> & go",
    )
"""


@pytest.fixture(scope="session")
def served(tmp_path_factory):
    """`strongsolve serve` on a folder of tiny databases, with one more outside the folder."""
    top = tmp_path_factory.mktemp("served")
    folder, games = top / "shelf", {"grid": USERS_GRID, "text": USERS_TEXT} | SOURCES | PICTURED
    for name, source in games.items():
        (top / f"{name}.py").write_text(source)
    jobs = SPECS | {name: (str(top / f"{name}.py"), None) for name in games}
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("STRONGSOLVE_COMPILE")
        for name, (spec, start) in jobs.items():
            strongsolve.solve(spec, folder / f"{name}.h5", start=start, threads=1).close()
        strongsolve.solve("subtraction", top / "private.h5").close()
        strongsolve.solve("subtraction", folder / "wrong.h5").close()
        tamper(folder / "wrong.h5", "subtraction", "4", lambda record: record + 8)
    (folder / "junk.h5").write_text("not a database")
    with Served(folder, *(f"--game={top / name}.py" for name in games)) as server:
        yield server


@pytest.fixture(scope="module")
def browser():
    """Chromium, unless STRONGSOLVE_BROWSER names another."""
    program = os.environ.get("STRONGSOLVE_BROWSER", "chromium")
    if not (path := shutil.which(program)):
        pytest.skip(f"there is no `{program}` on PATH")
    with sync_playwright() as playwright:
        if "firefox" in program:
            yield playwright.firefox.launch(channel="moz-firefox", executable_path=path)
        else:
            yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="module")
def tab(browser):
    return browser.new_page()


@pytest.fixture
def explore(tab):
    """Gives a server's `Explorer`. A script error, or a request to elsewhere, fails the test."""
    errors, requests, servers = [], [], []

    def note_error(error):
        errors.append(error)

    def note_request(request):
        requests.append(request.url)

    def explore(server):
        servers.append(server.url)
        return Explorer(tab, server)

    tab.goto("about:blank")
    tab.set_viewport_size({"width": 1100, "height": 900})
    tab.on("pageerror", note_error)
    tab.on("request", note_request)
    yield explore
    tab.remove_listener("pageerror", note_error)
    tab.remove_listener("request", note_request)
    assert not errors and all(url.startswith(tuple(servers)) for url in requests)


@pytest.fixture
def site(explore, served):
    return explore(served)
