"""The commands cgt, grundy and matrix."""

import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_cgt_prints_the_fixed_fields(run):
    found = run("cgt", "-{1/2|-2}", "--json").json
    fixed = {"value": "{2|-1/2}", "outcome": "N", "temperature": "5/4", "mean": "3/4"}
    assert found.items() >= fixed.items()
    assert found["moves"]["left"] == [{"part": 1, "value": "2", "move": None, "position": None}]


def test_cgt_shows_the_nim_sum_and_names_the_part(run):
    out = run("cgt", "[nim:heaps=2,3,5,7] + [domineering @ .]").out
    assert "nim-sum  011  *3" in out
    assert "in part 1, [nim:heaps=2,3,5,7]:  play 4:3, leaving 2,3,5,4" in out


def test_small_jobs_do_not_import_numba():
    script = (
        "import sys; from strongsolve.scripts.cli import main; "
        "assert not main(['cgt', '1+*+[domineering @ .../...]+[octal @ 1000]']); "
        "assert not main(['grundy', 'subtraction']); assert 'numba' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)


def test_cgt_draws_a_thermograph(run):
    assert run("cgt", "{2||1|0}", "--thermograph", "t.svg").status == 0
    assert ElementTree.parse("t.svg").getroot().tag.endswith("svg")
    assert "temperature 3/4, mean 5/4" in Path("t.svg").read_text()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("cgt", "{3|2|1}"), "at character 5"),
        (("cgt", "[nim:misere=true]"), "misere"),
        (("cgt", "[tictactoe]"), "does not declare"),
        (("cgt", "[domineering @ ../.]"), "malformed"),
        (("cgt", "[subtraction @ -1]"), "illegal"),
        (("cgt", "1", "--thermograph", "t.txt"), ".svg"),
        (("grundy", "domineering"), "not impartial"),
        (("grundy", "octal:code=0.8"), "digits from 0 to 7"),
        (("matrix", "absent.csv"), "cannot read"),
        (("solve", f"nim:heaps={10**18},{10**18}"), "too many to solve"),
        (("solve", "octal:tokens=1000"), "up to 300 tokens"),
    ],
)
def test_bad_input_is_refused(run, words, cause):
    status, out, err = run(*words)
    assert (status, out) == (2, "") and cause in err


def test_grundy_lists_values_in_each_format(run):
    found = run("grundy", "subtraction:tokens=5", "--json").json
    assert (found["values"], found["preperiod"], found["period"]) == ([0, 1, 2, 3, 0, 1], 0, 4)
    assert run("grundy", "nim:heaps=1200", "--json").json["values"] == list(range(1201))
    assert "period 12, preperiod 71" in run("grundy", "octal").out
    assert run("grundy", "octal", "--format", "csv").out.splitlines()[6].startswith("5,4,")
    assert "| 5 | 4 |" in run("grundy", "octal", "--format", "markdown").out


def test_grundy_says_when_it_lists_only_the_first_heaps(run):
    result = run("grundy", f"subtraction:tokens={10**18 - 1}", "--json")
    assert (result.json["start"], result.json["complete"]) == (3, False)
    assert "only the first" in result.err


def test_matrix_solves_the_prisoners_dilemma(run):
    found = run("matrix", EXAMPLES / "prisoners_dilemma.csv", "--json").json
    assert found["dominant"]["row"] == {"strategy": "Defect", "strict": True}
    assert found["equilibria"] == [
        {"row": ["0", "1"], "column": ["0", "1"], "payoffs": ["1", "1"], "pure": True}
    ]


def test_matrix_warns_of_a_degenerate_game(run):
    Path("flat.csv").write_text("0,0\n0,0\n")
    status, out, err = run("matrix", "flat.csv")
    assert status == 0 and "The value to the row player is 0." in out and "degenerate" in err
