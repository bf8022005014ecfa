import random
from decimal import Decimal

import naive
import pytest

import strongsolve
from strongsolve.kit import (
    IllegalPositionError,
    MalformedPositionError,
    SpecError,
    StrongsolveError,
)
from strongsolve.loading.catalogue import load

pytestmark = pytest.mark.usefixtures("plain")


def best_margin(chips):
    """The rules on lists, with none of the game's code."""
    if not chips:
        return 0
    return max(chips[0] - best_margin(chips[1:]), chips[-1] - best_margin(chips[:-1]))


def test_default_is_worth_991_and_starts_with_right(run):
    run("solve", "chips")
    answer = run("query", "chips", "--line", "--json").json
    assert (answer["value"], answer["margin"], answer["remoteness"]) == ("win", 991, None)
    assert [(move["move"], move["margin"], move["position"]) for move in answer["moves"]] == [
        ("right", 991, "10,1000,3"),
        ("left", -989, "1000,3,4"),
    ]
    assert answer["line"][:3] == ["right", "left", "left"]
    assert len(answer["line"]) == 4


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("sign", [1, -1], ids=["normal", "misere"])
def test_every_run_has_its_margin_and_equal_runs_count_once(seed, sign):
    chance = random.Random(seed)
    choices = chance.sample(["0", "0.1", "-0.25", "3", "100"], 1 + seed % 4)
    row = tuple(Decimal(chance.choice(choices)) for _ in range(9))
    runs = {row[first:last] for first in range(10) for last in range(first, 10)}
    with strongsolve.solve(f"chips:values={','.join(map(str, row))},misere={sign < 0}") as db:
        assert len(naive.assert_agrees(db)) == len(runs) == db.info()["positions"]
        for chips in runs:
            margin = db.probe(",".join(map(str, chips)) or "none").margin
            assert margin == best_margin([sign * chip for chip in chips])


def test_decimals_are_exact():
    with strongsolve.solve("chips:values=0.1,0.30,0.2,1e2,1234567.123456789") as db:
        assert db.probe("0.1,0.3,0.2").value == strongsolve.Value.TIE
        assert db.probe(" .20 , 100.0").position == "0.2,100"
        assert db.probe("100,1234567.123456789").margin == Decimal("1234467.123456789")


@pytest.mark.parametrize(
    "saved",
    [
        b"10\n1000\n3\n4\n",
        b"\xef\xbb\xbfValue\r\n10\r\n\r\n1000\r\n3\r\n4.00\r\n",
        b"Chips of 2024\nvalue\n10\n1000\n3\n4\n",
        b"10;1000;3;4;\n",
        b"Chips, final\nname,value\na,10\nb,1000\nc,3\nd,4\nTotal,1017\n",
        b"My chips,\nname,points\na,10\nb,1000\nc,3\nd,4\n",
        b",value\n0,10\n1,1000\n2,3\n3,4\n",
        b"10,red\n1000,blue\n3\n4,red\n",
        b'"10", "1000", "3", "4"',
        "10\t1000\t3\t4".encode("utf-16"),
    ],
)
def test_values_come_from_a_file_as_people_save_it(tmp_path, saved):
    (tmp_path / "chips.csv").write_bytes(saved)
    assert load(f"chips:values=@{tmp_path / 'chips.csv'}").spec == "chips:values=10,1000,3,4"


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        ("NaN\n3\n4", "NaN"),
        ("value\n#DIV/0!\n3\n4", "DIV"),
        ("value\nabout 10\n3\n4", "about 10"),
        ("value\n1,5\n2,5", "decimals with a point"),
        ("value,\n1,5\n2,5", "decimals with a point"),
        ("name,value\na,NaN\nb,3\nc,4", "NaN"),
        ("a,n/a\nb,3\nc,4", "n/a"),
        ("name,points\na,\nb,3\nc,4", "number 1 is empty"),
        ("value\nten\n3\n4", "ten"),
        ("10,,3", "number 2 is empty"),
    ],
)
def test_a_damaged_value_in_a_file_is_never_dropped(tmp_path, saved, cause):
    (tmp_path / "chips.csv").write_text(saved)
    with pytest.raises(StrongsolveError, match=cause):
        load(f"chips:values=@{tmp_path / 'chips.csv'}")


@pytest.mark.parametrize("values", ["1e18", "1e-19", "1000,0.30000000000000004", "nan", "ten"])
def test_values_that_cannot_be_exact_are_refused(values):
    with pytest.raises(SpecError, match=r"digits|number"):
        load(f"chips:values={values}")


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("10,3", IllegalPositionError),
        ("3,1000", IllegalPositionError),
        ("7", IllegalPositionError),
        ("10,,1000", MalformedPositionError),
        ("snan", MalformedPositionError),
        ("", MalformedPositionError),
    ],
)
def test_parser_refuses(text, error):
    with pytest.raises(error):
        load("chips").game.parse(text)
