import csv
from collections import Counter
from decimal import Decimal

import naive
import pytest
from pyarrow import parquet

import strongsolve
from strongsolve import StrongsolveError, Value
from strongsolve.analysis import listing
from strongsolve.kit.text import position_text

pytestmark = pytest.mark.usefixtures("plain")


@pytest.fixture
def tictactoe(solved):
    with strongsolve.open_database(solved("tictactoe", compiled=False)) as database:
        yield database


def positions(answers):
    found = [answer.position for answer in answers]
    assert len(found) == len(set(found))
    return set(found)


def stored(database):
    """The naive answer for each position that a file should hold, by its text."""
    game = database.game
    answers = naive.solve(game, naive.legal_positions(game) if game.legal else None)
    roots = {game.unhash(int(game.hash(position))) for position in answers}
    answers = naive.solve(game, roots)
    return {position_text(game, position): answers[position] for position in roots}


def test_tictactoe_has_122_wins_in_5(tictactoe, monkeypatch):
    monkeypatch.setattr(listing, "STEP", 7)  # less than one orbit
    expected = {text for text, due in stored(tictactoe).items() if due[:2] == (Value.WIN, 5)}
    assert positions(tictactoe.find("win", 5)) == expected
    assert positions(tictactoe.find(longest=True)) == expected and len(expected) == 122
    merged = tictactoe.stats("all", unique=True).remoteness["win"][5]
    assert len(positions(tictactoe.find(Value.WIN, 5, unique=True))) == merged < 122


def test_a_sample_follows_its_seed_and_a_limit_takes_the_first(tictactoe):
    every = list(tictactoe.find("tie", 7))
    assert list(tictactoe.find("tie", 7, limit=11)) == every[:11]
    one, again, other = (list(tictactoe.find("tie", 7, sample=9, seed=n)) for n in (1, 1, 2))
    assert one == again != other and len(positions(one)) == 9
    assert positions(one) < positions(every) == positions(tictactoe.find("tie", 7, sample=99))


@pytest.mark.parametrize(
    "spec",
    ["connect4:width=3,height=3,line=3", "quixo:size=2", "kalah:pits=2,seeds=2", "hanoi:discs=1"],
)
def test_only_moves_are_those_that_a_query_shows(spec):
    with strongsolve.solve(spec) as database:
        expected = {
            answer.position
            for answer in database.find()
            if [move.value for move in database.moves(answer.position)].count(answer.value) == 1
        }
        assert positions(database.find(only_move=True)) == expected


def test_the_longest_is_taken_among_those_that_pass_the_other_tests(tictactoe):
    ties = list(tictactoe.find("tie", only_move=True))
    most = max(answer.remoteness for answer in ties)
    longest = [answer for answer in ties if answer.remoteness == most]
    assert list(tictactoe.find("tie", only_move=True, longest=True)) == longest and most < 9


@pytest.mark.heavy
def test_compiled_searches_and_exports_of_quixo_agree_with_look_ups(solved, monkeypatch, tmp_path):
    monkeypatch.setenv("STRONGSOLVE_COMPILE", "1")
    monkeypatch.setattr("strongsolve.solver.compiler.policy.KERNEL_SECONDS", 1)
    with strongsolve.open_database(solved("quixo:size=3,misere=true")) as database:
        game, worth = database.game, {Value.WIN: 1, Value.LOSE: -1, Value.DRAW: 0}
        values = {p: worth[database.probe(p).value] for p in naive.legal_positions(game)}
        expected = {
            game.position_text((own, other, 0))
            for (own, other, _), value in values.items()
            if not game.primitive((own, other, 0)) and -values[other, own, 0] > value
        }
        assert positions(database.find(zugzwang=True)) == expected != set()
        assert database.export(tmp_path / "q.parquet", integers=True) == 3**9
    rows = parquet.read_table(tmp_path / "q.parquet").to_pylist()
    assert {(r["p0"], r["p1"], r["p2"]): worth[Value[r["value"].upper()]] for r in rows} == values


@pytest.mark.parametrize(
    ("criteria", "cause"),
    [
        ({"zugzwang": True}, "cannot pass"),
        ({"value": "won"}, "Did you mean 'win'"),
        ({"value": "draw", "remoteness": 3}, "no remoteness"),
        ({"remoteness": -1}, "0 or more"),
        ({"limit": 1, "sample": 1}, "not both"),
    ],
)
def test_a_search_that_makes_no_sense_is_refused_at_once(tictactoe, criteria, cause):
    with pytest.raises(StrongsolveError, match=cause):
        tictactoe.find(**criteria)


@pytest.mark.parametrize(
    "spec", ["tictactoe:width=2", "chips:values=-1.5,2,0.25", "sliding:width=2,height=2"]
)
def test_both_exports_hold_every_position_with_its_naive_value(spec, tmp_path):
    with strongsolve.solve(spec) as database:
        expected = stored(database)
        for name in ("all.csv", "all.parquet"):
            assert database.export(tmp_path / name) == len(expected)
    with (tmp_path / "all.csv").open(newline="") as file:
        tables = [list(csv.DictReader(file)), parquet.read_table(tmp_path / name).to_pylist()]

    def number(cell):
        return None if cell in (None, "") else Decimal(cell)

    for rows in tables:
        assert expected == {
            row["position"]: (
                Value[row["value"].upper()],
                number(row["remoteness"]),
                number(row.get("margin")),
            )
            for row in rows
        }


def test_a_failed_export_leaves_the_old_file(tictactoe, tmp_path):
    def interrupt(stage, done):
        if done:
            raise KeyboardInterrupt

    (tmp_path / "old.csv").write_text("kept")
    with pytest.raises(KeyboardInterrupt):
        tictactoe.export(tmp_path / "old.csv", progress=interrupt)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["kept"]


@pytest.mark.parametrize("by_kernel", [False, True])
@pytest.mark.parametrize(
    "specs",
    [
        ("tictactoe:width=2,line=2", "tictactoe:width=2,line=3"),
        ("subtraction:tokens=30", "subtraction:tokens=20,take=1,3,4"),
        ("nim:heaps=4,2,3", "nim:heaps=2,3,3,misere=true"),
        ("kalah:pits=2,seeds=2", "kalah:pits=2,seeds=2,empty_capture=false"),
    ],
)
def test_variants_are_compared_by_the_text_of_their_positions(specs, by_kernel, monkeypatch):
    monkeypatch.setattr("strongsolve.solver.compiler.policy.KERNEL_SECONDS", 1 if by_kernel else 0)
    with strongsolve.solve(specs[0]) as first, strongsolve.solve(specs[1]) as second:
        ours, theirs, difference = stored(first), stored(second), first.diff(second)
    pairs = [(ours[text], theirs[text]) for text in ours.keys() & theirs.keys()]
    counts = Counter((str(old[0]), str(new[0])) for old, new in pairs)
    assert {change[:2]: change.positions for change in difference.changes} == counts
    assert difference.retimed == sum(old[0] == new[0] and old != new for old, new in pairs)
    for change in difference.changes:
        assert bool(change.examples) == (change.first != change.second)
        assert all((str(a.value), str(b.value)) == change[:2] for a, b in change.examples)


def test_one_text_in_a_hundred_that_differs_is_not_matched_by_its_integers():
    rest = ",".join(map(str, range(2, 101)))
    with (
        strongsolve.solve(f"chips:values=1,{rest}") as first,
        strongsolve.solve(f"chips:values=9000,{rest}") as second,
    ):
        difference = first.diff(second)
    assert (difference.shared, difference.changed, difference.retimed) == (4951, 0, 0)


def test_long_texts_are_exported_a_few_at_a_time(tictactoe, tmp_path, monkeypatch):
    tictactoe.export(tmp_path / "whole.parquet")
    monkeypatch.setattr("strongsolve.analysis.export._MOST_CHARACTERS", 130)
    tictactoe.export(tmp_path / "cut.parquet")
    whole, cut = (parquet.ParquetFile(tmp_path / f"{name}.parquet") for name in ("whole", "cut"))
    assert cut.read().to_pylist() == whole.read().to_pylist()
    assert max(cut.metadata.row_group(n).num_rows for n in range(cut.num_row_groups)) == 11


def test_games_with_no_notation_in_common_are_not_compared(tictactoe):
    with (
        strongsolve.solve("subtraction") as heap,
        pytest.raises(StrongsolveError, match="share no"),
    ):
        heap.diff(tictactoe)
