"""Other rules are never taken for the same, and the same rules are known again."""

import json
import os
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from tampering import rewrite_header

import strongsolve
from strongsolve.loading.catalogue import load
from strongsolve.loading.syntax import syntax_of
from strongsolve.solver.run.workdir import WorkDir

pytestmark = pytest.mark.usefixtures("plain")

PROVED = "is verified before it is used"
TEMPLATE = """
import array, collections, dataclasses, enum, functools, operator, os, pathlib, re, typing
import numpy as np
from strongsolve import Game, Value, kit

N = int(open("n.txt").read())
{setup}

def game(tokens: int = 12, colour: str = "red"):
    return Game(
        start=tokens,
        moves=lambda heap: range(1, min(heap, {most}) + 1),
        do_move=lambda heap, count: heap - count,
        primitive=lambda heap: Value.UNDECIDED if heap else Value.LOSE,
    )
"""

# Ways for a number in a data file to reach the rules: what is set up, and how it is read.
SEEN = {
    "a kit closure": ("finds = kit.Grid(5, 1).line_finder(N)", "3 - finds(3)"),
    "a kit ranking": ("rank = kit.mixed_radix([N, 2]).rank", "rank((0, 1))"),
    "itemgetter": ("pick = operator.itemgetter(N)", "pick(range(9))"),
    "a pattern": ("PATTERN = re.compile('x' * N)", "PATTERN.match('xxxx').end()"),
    "a bound method": ("get = {0: N}.get", "get(0)"),
    "a deque": ("QUEUE = collections.deque([N])", "QUEUE[0]"),
    "a deque's limit": ("QUEUE = collections.deque(maxlen=N)", "QUEUE.maxlen"),
    "a default factory": ("D = collections.defaultdict(lambda n=N: n)", "D.default_factory()"),
    "an array": ("A = array.array('b', [N])", "A[0]"),
    "a partial": ("most = functools.partial(max, N)", "most(0)"),
    "a named partial": ("most = functools.wraps(max)(functools.partial(max, N))", "most(0)"),
    "a private name": ("__most = N", "__most"),
    "enums that name each other": (
        "class E(enum.Enum):\n    A = 1\n    B = 2\nE.A.to_, E.B.to_ = E.B, (E.A, N)",
        "E.A.to_.to_[1]",
    ),
    "a cache": ("@functools.cache\ndef most(): return N", "most()"),
    "a choice of function": ("most = [lambda: 2, lambda: 3][N - 2]", "most()"),
    "a function's attribute": ("def f(): pass\nf.most = N", "f.most"),
    "an enum": ("class E(enum.IntEnum):\n    MOST = N", "E.MOST"),
    "an enum's method": ("class E(enum.Enum):\n    A = 1\n    def m(self): return N", "E.A.m()"),
    "a special method": ("class C:\n    def __len__(self): return N\nc = C()", "len(c)"),
    "a constructor": ("class C:\n    def __init__(self): self.n = N", "C().n"),
    "a base class": ("class B:\n    most = N\nclass C(B): pass\nc = C()", "c.most"),
    "slots": ("class C:\n    __slots__ = ('n',)\nc = C()\nc.n = N", "c.n"),
    "a subclass of list": ("class L(list): pass\nrow = L()\nrow.n = N", "row.n"),
    "a dataclass": ("@dataclasses.dataclass(frozen=True)\nclass C:\n    n: int = N", "C().n"),
    "a named tuple": ("class T(typing.NamedTuple):\n    n: int = N", "T().n"),
    "an object that read it": (
        "class C:\n    def __init__(self): self.n = int(open('n.txt').read())\nc = C()",
        "c.n",
    ),
    "a nested f-string": ("def most(): return int(f'{N:>{N}}')", "most()"),
    "a set of words": ("WORDS = frozenset('abcdef'[:N])", "len(WORDS)"),
}
UNSEEN = {
    "open": ("", "int(open('n.txt').read())"),
    "a path": ("FILE = pathlib.Path('n.txt')", "int(FILE.read_text())"),
    "numpy's reader": ("", "int(np.loadtxt('n.txt'))"),
    "the environment": ("os.environ['MOST'] = str(N)", "int(os.environ['MOST'])"),
    "a generator": (
        "def forever(n):\n    while True: yield n\nmost = forever(N)",
        "next(most)",
    ),
}


@pytest.fixture
def write(run, monkeypatch):
    monkeypatch.setenv("MOST", "")

    def write(way, number):
        setup, most = (SEEN | UNSEEN)[way]
        Path("heap.py").write_text(TEMPLATE.format(setup=setup, most=most))
        Path("n.txt").write_text(str(number))
        return "./heap.py"

    return write


@pytest.mark.parametrize("way", SEEN)
def test_data_that_reaches_the_rules_is_in_their_fingerprint(way, write):
    first, again, other = (load(write(way, number)) for number in (2, 2, 3))
    assert first.unseen == ""
    assert first.fingerprint == again.fingerprint != other.fingerprint
    assert first.code_fingerprint == again.code_fingerprint != other.code_fingerprint


@pytest.mark.parametrize("way", UNSEEN)
def test_what_no_fingerprint_covers_is_proved_each_time(way, write, run):
    spec = write(way, 2)
    assert run("solve", spec, "--json").json["remoteness"] == 8
    with pytest.warns(match=PROVED):
        assert "already solved" in run("solve", spec).err
        assert run("query", spec).status == 0
    write(way, 3)
    for command in ("solve", "query"):
        with pytest.warns(match=PROVED):
            result = run(command, spec)
        assert (result.status, "stale" in result.err) == (2, True)


@pytest.mark.parametrize("change", ["tokens=11", "misere=true", "colour=blue"])
def test_every_parameter_counts(change, write, run):
    spec = write("a kit closure", 2)
    run("solve", spec, "-o", "db.h5")
    for words in (["solve", f"{spec}:{change}", "-o"], ["query", "--game", f"{spec}:{change}"]):
        result = run(*words, "db.h5")
        assert (result.status, change in result.err) == (2, True)


@pytest.mark.filterwarnings(f"ignore:.*{PROVED}")
@pytest.mark.parametrize("way", ["a kit closure", "open"])
@pytest.mark.parametrize("second", [2, 3])
def test_pieces_of_other_rules_never_reach_the_file(way, second, write, monkeypatch):
    def stop(*given):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("strongsolve.solver.executor.join", stop)
        strongsolve.solve(write(way, 2), "db.h5")
    saved, save = [], WorkDir.save
    monkeypatch.setattr(WorkDir, "save", lambda *a, **k: saved.append(a[1]) or save(*a, **k))
    with strongsolve.solve(write(way, second), "db.h5") as database:
        assert database.probe().remoteness == {2: 8, 3: 6}[second]
    assert ("records-0" in saved) == (second == 3), "the same rules go on from their pieces"


def test_batch_does_not_skip_a_job_whose_data_changed(write, run):
    Path("night.toml").write_text(f'[[job]]\ngame = "{write("itemgetter", 2)}"')
    assert run("batch", "night.toml").status == 0
    write("itemgetter", 3)
    result = run("batch", "night.toml")
    assert (result.status, "stale" in result.err, "skipped" in result.err) == (1, True, False)


def test_file_of_one_built_in_game_does_not_answer_for_another(solved, run):
    misere = "tictactoe:misere=true"
    shutil.copy(solved("tictactoe", compiled=False), "t.h5")
    shutil.copy("t.h5", run("solve", misere, "--dry-run", "--json").json["file"])
    for words in (["t.h5", "--game", misere], [misere]):
        result = run("query", *words)
        assert result.status == 2
        assert "line=3', not from 'tictactoe:width=3,height=3,line=3,misere=true'" in result.err
    assert run("query", "t.h5", "--game", misere, "--game", "tictactoe").status == 0


def test_built_in_file_under_a_users_default_name_is_refused(solved, write, run):
    spec = write("a deque", 2)
    shutil.copy(
        solved("nim", compiled=False), run("solve", spec, "--dry-run", "--json").json["file"]
    )
    assert "not from './heap.py" in run("query", spec).err


def test_fingerprint_from_another_release_is_settled_by_a_proof(write, run):
    spec = write("a kit closure", 2)
    run("solve", spec, "-o", "db.h5")
    rewrite_header("db.h5", fingerprint="other", fingerprint_basis="strongsolve 0.0.1")
    with pytest.warns(match=PROVED):
        assert run("query", "db.h5", "--game", spec).status == 0
        assert "stale" in run("query", "db.h5", "--game", write("a kit closure", 3)).err


def test_long_chain_of_objects_is_no_trouble(run):
    setup = "class Link: pass\nlast = None\nfor _ in range(20000):\n"
    setup += "    link = Link()\n    link.next, last = last, link"
    Path("n.txt").write_text("2")
    Path("heap.py").write_text(TEMPLATE.format(setup=setup, most="2 if last else 3"))
    assert load("./heap.py").unseen == ""


def test_syntax_leaves_out_layout_but_not_text():
    assert syntax_of("x = f'{a:>{b}}' 'c'  # words") == syntax_of('x = (f"{a:>{b}}c")')
    assert syntax_of("x = f'{a:>{b}}'") != syntax_of("x = f'{a:<{b}}'")


@pytest.mark.parametrize("python", ["", *os.environ.get("STRONGSOLVE_OTHER_PYTHONS", "").split()])
def test_fingerprint_is_the_same_in_another_process(python, write):
    """Also under other Pythons that have strongsolve installed, if the variable lists them."""
    for number, way in enumerate(SEEN):
        Path(write(way, 2)).rename(f"heap{number}.py")
    script = f"""
        import json
        from strongsolve.loading.catalogue import load
        print(json.dumps([load(f"heap{{n}}.py").fingerprint for n in range({len(SEEN)})]))
    """
    printed = subprocess.check_output([python or sys.executable, "-c", textwrap.dedent(script)])
    theirs = dict(zip(SEEN, json.loads(printed), strict=True))
    assert theirs == {way: load(f"heap{n}.py").fingerprint for n, way in enumerate(SEEN)}
