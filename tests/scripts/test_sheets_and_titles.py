"""What goes on a puzzle sheet, and what sheets and reports say of a game."""

import json
import re
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import pytest
from matplotlib.backends.backend_pdf import PdfPages

import strongsolve
from strongsolve.loading.catalogue import load
from strongsolve.scripts.pictures import boards, style
from strongsolve.scripts.reports import contents, prose
from strongsolve.scripts.reports.choosing import varied
from strongsolve.scripts.reports.document import Document, Line, Picture, as_html, as_latex

pytestmark = pytest.mark.usefixtures("plain")

HEAP = """
from strongsolve import Game, Value

def game(tokens=7, most=2, spare=0):
    {about!r}
    return Game(
        start=tokens,
        moves=lambda heap: range(1, min(most, heap) + 1),
        do_move=lambda heap, n: heap - n,
        primitive=lambda heap: Value.UNDECIDED if heap else Value.LOSE,
        position_text=lambda heap: str(heap).rjust(41, "0"),
        parse=int,
    )
"""


def heap(about="Take up to `most` tokens.", name="heap_v2.py"):
    Path(name).write_text(HEAP.format(about=about))
    return name


@pytest.mark.parametrize(
    ("about", "title"),
    [
        ("Fox and Hounds. The hounds move up.", "Fox and Hounds"),
        ("Snort: colour a vertex.", "Snort"),
        ("Small Bagh-Chal (two tigers)", "Small Bagh-Chal"),
        ("Last one wins. Take a token.", "Last one wins"),
        ("Take one or two.", "Last one wins v2"),
        ("Play on a heap.", "Last one wins v2"),
        ("Rules: take a token.", "Last one wins v2"),
        ("", "Last one wins v2"),
    ],
)
def test_a_title_is_the_name_that_opens_the_rules(run, about, title):
    assert prose.name_of(load(heap(about, "last_one_wins_v2.py"))) == title


def test_a_sheet_has_the_rules_in_brief_and_each_position_on_one_line(run, monkeypatch):
    pages = []
    monkeypatch.setattr(PdfPages, "savefig", lambda _, page: pages.append(page.axes[0].texts))
    monkeypatch.setattr(PdfPages, "close", lambda pdf: Path(pdf._filename).write_text("sheet"))
    with strongsolve.solve(heap("Take up to `most` tokens. " + "And so on. " * 99)) as database:
        strongsolve.write_puzzles(database, "sheet.pdf", ["7"])
    front, back = ("\n".join(text.get_text() for text in page) for page in pages)
    assert "Take up to 2 tokens. And" in front and "on.\n1. Move and win" in front
    assert 30 < front.count("And") < 60 and "0" * 40 + "7" in back.splitlines()


def test_the_default_sheet_has_every_length_and_no_solution_twice(run, solved):
    words = "find", solved("tictactoe", compiled=False), "--puzzles", "--json"

    def puzzles(*more):
        return [json.loads(line) for line in run(*words, *more).out.splitlines()]

    chosen = puzzles("-o", "sheet.pdf")
    assert Counter(one["remoteness"] for one in chosen) == {1: 4, 3: 4, 5: 4}
    assert len({tuple(one["line"]) for one in chosen}) == 12
    sampled = puzzles("--sample", 2, "-o", "sheet.pdf"), puzzles("--sample", 2, "--unique")
    assert sorted(map(str, sampled[0])) == sorted(map(str, sampled[1]))


@pytest.mark.parametrize(
    ("lines", "count", "chosen"),
    [
        (["axy", "bxy", "czy", "dzw"], 2, {"axy", "dzw"}),
        (["axy", "bxy", "czy"], 2, {"axy", "czy"}),
        (["axy", "y", "bzw"], 2, {"axy", "bzw"}),
        (["a", "bb", "ccc", "dddd", "eeeee"], 3, {"a", "ccc", "eeeee"}),
        (["axy", "y"], 5, {"axy", "y"}),
    ],
)
def test_puzzles_are_chosen_to_differ_where_they_can(lines, count, chosen):
    answers = [SimpleNamespace(position=line, remoteness=len(line)) for line in lines]
    assert {one.position for one in varied(answers, count, list)} == chosen


def test_quickest_is_suggested_only_if_it_finds_some(run, solved):
    words = "find", solved("tictactoe", compiled=False), "--puzzles", "--remoteness"
    assert "with or without --quickest" in run(*words, 7).err
    slower = "find", words[1], "--puzzles", "--where", "text == 'XX./O../O.. X'"
    assert "--quickest finds some" in run(*slower).err
    assert run(*slower, "--quickest").out.startswith("XX./O../O.. X")


def test_variants_show_each_different_start_and_what_they_share(run):
    specs = [f"{heap()}:tokens={tokens},most={most}" for tokens in (4, 5) for most in (2, 3)]
    databases = [strongsolve.solve(spec) for spec in specs]
    with style.styled():
        blocks = contents.variants(databases, [one.stats() for one in databases], [])
    for database in databases:
        database.close()
    captions = [block.caption for block in blocks if isinstance(block, Picture)]
    assert captions == ["The start for tokens = 4.", "The start for tokens = 5."]
    assert "In every variant, spare = 0." in blocks


@pytest.mark.parametrize(("tokens", "lines"), [(7, 1), (6, 2)])
def test_best_play_is_not_printed_again_as_the_longest_win(run, tokens, lines):
    with strongsolve.solve(f"{heap()}:tokens={tokens}") as database, style.styled():
        blocks, _ = contents.one_game(database, database.stats(), [])
    assert sum(isinstance(block, Line) for block in blocks) == lines
    assert "longest" in [block.name for block in blocks if isinstance(block, Picture)]


def test_a_plys_number_is_not_taken_for_a_move():
    document = Document("Title", [], [Line("Best play:", ["0", "2"])])
    assert "(1) 0 (2) 2" in re.sub("<.*?>", "", as_html(document, Path()))
    assert re.search(r"Best play:.*\\nopagebreak.*\(1\)", as_latex(document))


def test_a_short_line_has_large_boards(solved):
    with strongsolve.open_database(solved("tictactoe", compiled=False)) as database, style.styled():
        figure, caption = boards.line_figure(database, database.probe())
    ground = figure.axes[0].collections[0]
    cell = ground.get_paths()[0].get_extents(ground.get_transform())
    assert caption == "move by move" and cell.width / figure.dpi > 0.25


def test_report_on_a_folder_gives_the_command_that_makes_it_again(run, monkeypatch):
    for tokens in (3, 30):
        run("solve", f"subtraction:tokens={tokens}", "-o", f"night/{tokens}.h5")
    monkeypatch.setattr("strongsolve.scripts.report.MIDDLING_POSITIONS", 10)
    run("report", "night", "-o", "paper")
    page = Path("paper/report.html").read_text(encoding="utf-8").replace("\\", "/")
    assert "strongsolve report night/3.h5 night/30.h5 --scope reachable -o report" in page
    chart = Path("paper/games.svg").read_text(encoding="utf-8")
    assert "tokens = 3" in chart and "tokens = 30" not in chart
