"""A user's own file: solved, checked, edited, and broken in each way that we can think of."""

import textwrap
from pathlib import Path

import h5py
import pytest

import strongsolve
from strongsolve import StrongsolveError
from strongsolve.solver.checks import preflight

HEAP = """
from strongsolve import Game, Tier, Value

def game(tokens: int = 21, most: int = 3) -> Game:
    '''Take up to `most` tokens from the heap. Whoever takes the last one wins.'''

    def moves(heap):
        for count in range(1, min(heap, most) + 1):
            yield count

    def do_move(heap, count):
        return heap - count

    def primitive(heap):
        return Value.LOSE if heap == 0 else Value.UNDECIDED

    return Game(start=tokens, moves=moves, do_move=do_move, primitive=primitive)
"""


def write(extra="", name="heap.py", **replacements):
    source = HEAP.replace("primitive=primitive", f"primitive=primitive, {extra}")
    for old, new in replacements.values():
        assert old in source
        source = source.replace(old, new)
    Path(name).write_text(source)
    return f"./{name}"


def test_plain_contract_is_solved_compiled_and_read_by_naming_it(run):
    spec = write() + ":tokens=1000"
    result = run("solve", spec, "--json").json
    assert (result["value"], result["remoteness"]) == ("lose", 500)
    assert run("query", spec, "5", "--json").json["moves"][0]["move"] == "1"
    assert run("query", result["file"], "5", "--game", "heap.py", "--json").json["value"] == "win"
    assert "--game ./heap.py" in run("query", result["file"], "5").err
    assert run("info", result["file"], "--json").json["game"] == "./heap.py:tokens=1000,most=3"


def test_new_writes_a_game_that_checks_and_solves_and_is_never_overwritten(run):
    assert run("new", "mine").status == 0
    assert run("check", "./mine.py", "--seconds", "1", "--json").json["not_compiled"] is None
    assert run("solve", "./mine.py", "--start", "3,5", "--json").json["value"] == "lose"  # Wythoff
    Path("mine.py").write_text("precious")
    assert run("new", "mine.py").status == 2
    assert Path("mine.py").read_text() == "precious"


def test_edit_to_a_helper_makes_the_database_stale_but_a_comment_does_not(run, plain):
    Path("helper.py").write_text("def last():\n    return 0\n")
    spec = write(
        imports=("from strongsolve", "import helper\nfrom strongsolve"),
        end=("== 0", "<= helper.last()"),
    )
    assert run("solve", spec, "--json").json["value"] == "win"
    Path("helper.py").write_text('# A comment.\n\ndef last():\n    """Words."""\n    return (0)\n')
    assert run("query", spec).status == 0
    Path("helper.py").write_text("def last():\n    return 1\n")
    for command in ("query", "solve", "stats", "verify"):
        result = run(command, spec)
        assert (result.status, "stale" in result.err) == (2, True)
    assert run("solve", spec, "--force", "--json").json["value"] == "lose"


def test_edit_to_data_that_the_game_reads_makes_it_stale(run, plain):
    Path("end.txt").write_text("0")
    spec = write(
        read=("def game", "END = int(open('end.txt').read())\ndef game"), end=("== 0", "<= END")
    )
    assert run("solve", spec).status == 0
    Path("end.txt").write_text("1")
    assert "stale" in run("query", spec).err


def test_games_in_two_folders_have_their_own_helpers(run, plain):
    for folder, last in (("a", 0), ("b", 1)):
        Path(folder).mkdir()
        Path(folder, "helper.py").write_text(f"LAST = {last}")
        write(
            name=f"{folder}/heap.py",
            i=("def game", "from helper import LAST\ndef game"),
            e=("== 0", "<= LAST"),
        )
        run("solve", f"{folder}/heap.py", "-o", f"{folder}.h5")
    both = ("--game", "a/heap.py", "--game", "b/heap.py", "--json")
    assert [run("query", f"{name}.h5", *both).json["value"] for name in "ab"] == ["win", "lose"]


def test_opening_a_database_runs_no_code_that_was_not_named(run, plain):
    spec = write(trace=("def game", "open('ran', 'w').close()\ndef game"))
    run("solve", spec, "-o", "db.h5")
    Path("ran").unlink()
    assert [run(command, "db.h5").status for command in ("info", "query", "verify")] == [0, 2, 2]
    assert not Path("ran").exists()
    with h5py.File("db.h5") as file:
        assert b"Whoever takes the last one wins" in file["sources"][:].tobytes()


def test_game_object_from_a_notebook_cell(tmp_path, plain):
    cell = {}
    exec(HEAP, cell)
    strongsolve.solve(cell["game"](tokens=8), tmp_path / "db.h5").close()
    with strongsolve.open_database(tmp_path / "db.h5", game=cell["game"](tokens=8)) as database:
        assert database.probe(8).remoteness == 4
    with pytest.raises(StrongsolveError, match="stale"):
        strongsolve.open_database(tmp_path / "db.h5", game=cell["game"](tokens=8, most=2))


FAULTS = {
    "hash round trip": {"extra": "hash=lambda h: h, unhash=lambda n: n + (n == 5)"},
    "clash": {"extra": "hash=lambda h: 6 if h == 5 else h, unhash=lambda n: n"},
    "hash past size": {"extra": "size=22, hash=lambda h: 99 if h == 5 else h, unhash=lambda n: n"},
    "hash": {"extra": "hash=lambda h: -5 if h == 5 else h, unhash=abs"},
    "dead end": {"edit": ("min(heap, most)", "min(heap, most) * (heap != 5)")},
    "parents": {
        "extra": "size=22, parents=lambda h: [p for p in range(h + 1, min(h + 4, 22)) if p != 5]"
    },
    "symmetries": {"extra": "symmetries=lambda h: [11 - h if h in (5, 6) else h]"},
    "tier order": {"extra": "tiers=[Tier(5, [0, 1]), Tier(1), Tier(16, [0, 1, 2])]"},
    "legal": {"extra": "size=22, legal=lambda h: h != 5"},
    "primitive": {"edit": ("else Value.UNDECIDED", "else 'no' if heap == 5 else Value.UNDECIDED")},
    "exception": {"edit": ("heap - count", "heap - count + 0 // (heap - 5)")},
    "cycle": {
        "extra": "points=lambda h, n: n",
        "edit": ("heap - count", "8 if heap == 5 else heap - count"),
    },
    "text round trip": {"extra": "position_text=str, parse=lambda text: int(text) + (text == '5')"},
}


@pytest.mark.parametrize("kind", FAULTS)
def test_check_and_solve_name_the_fault_and_the_moves_that_reach_it(kind, run, plain):
    spec = write(**FAULTS[kind])
    result = run("check", spec, "--seconds", "1")
    assert (result.status, f"{kind}: " in result.out) == (1, True)
    position, moves = (
        result.out.partition(f"  {key}: ")[2].partition("\n")[0] for key in ("position", "moves")
    )
    if kind not in ("cycle", "legal"):
        assert 21 - sum(map(int, moves.split())) == int(position)
    assert run("solve", spec).status == 1
    assert sorted(path.name for path in Path().iterdir()) == ["heap.py"]


@pytest.mark.parametrize("kind", [kind for kind in FAULTS if kind != "text round trip"])
@pytest.mark.parametrize("mode", ["interpret", "0"])
def test_solve_finds_a_fault_that_random_play_missed(kind, mode, run, monkeypatch):
    monkeypatch.setenv("STRONGSOLVE_COMPILE", mode)
    monkeypatch.setattr(preflight, "_BRIEF_GAMES", 0)
    monkeypatch.setattr(preflight, "_QUICK_GAMES", 0)
    result = run("solve", write(**FAULTS[kind]))
    assert result.status == 1
    assert "breaks the contract" in result.err
    assert "position: " in result.err
    assert not list(Path().glob("*.h5*"))


def test_compiled_exception_deep_in_the_game_shows_the_users_frames(run):
    spec = write(edit=("heap - count", "heap - count + 0 // (heap - 5)"))
    result = run("solve", f"{spec}:tokens=3000")
    assert result.status == 1
    assert 'heap.py", line 12, in do_move' in result.err
    assert "ZeroDivisionError" in result.err
    assert "position: 5\n  moves: " in result.err
    assert "numba" not in result.err
    assert "solver" not in result.err


def test_code_that_cannot_compile_is_solved_with_its_line_and_a_hint(run):
    spec = write(
        table=("def game", "import fractions\ndef game"),
        edit=("heap - count", "heap - int(fractions.Fraction(count))"),
    )
    with pytest.warns(
        UserWarning,
        match=r"(?s)heap\.py, line 13 cannot be compiled: `fractions.Fraction`.*uncompiled",
    ):
        assert run("solve", spec, "--json").json["remoteness"] == 11


def test_overflow_in_compiled_code_is_noticed_and_avoided(run):
    spec = write(edit=("heap == 0", "(heap + 1 << 70) >> 70 == 1"))
    with pytest.warns(UserWarning, match=r"heap\.py, line 15: an integer outgrows 64 bits"):
        assert run("solve", spec, "--json").json["remoteness"] == 11


def test_file_that_fails_to_load_shows_only_its_own_frames(run):
    Path("bad.py").write_text(textwrap.dedent("def game():\n    return 1 / 0\n"))
    result = run("solve", "bad.py")
    assert (result.status, result.err.count("File ")) == (2, 1)
    Path("bad.py").write_text("def game(:\n")
    assert "bad.py, line 1" in run("solve", "bad.py").err


def test_numbers_that_borrow_another_positions_hash_get_no_value(run, plain):
    run("new", "mine")
    hashed = "hash=lambda at: at[0] * 13 + at[1], unhash=lambda n: divmod(n, 13), start="
    Path("mine.py").write_text(Path("mine.py").read_text().replace("start=", hashed))
    run("solve", "mine.py")
    assert "illegal position" in run("query", "mine.py", "0,14").err
