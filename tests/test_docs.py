"""Runs the examples in the README and the manual.

In a `console` block, each `$ strongsolve` line must succeed and print the lines shown below it.
`python` blocks run in order. A page has one folder, with the files of examples/ in it.
"""

import re
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "results/README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(console|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def squeezed(text):
    return " ".join(text.split())


@pytest.mark.parametrize(
    "page", [p for p in PAGES if BLOCK.search(p.read_text("utf-8"))], ids=lambda p: p.name
)
def test_examples_work_as_shown(page, run, plain):
    for folder in (".", "examples"):
        shutil.copytree(ROOT / "examples", folder, dirs_exist_ok=True)
    scope = {}
    for language, block in BLOCK.findall(page.read_text("utf-8")):
        if language == "python":
            exec(compile(block, str(page.name), "exec"), scope)
            continue
        for example in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
            command, *shown = example.splitlines()
            program, *words = shlex.split(command, comments=True)
            assert program == "strongsolve"
            result = run(*words)
            assert result.status == 0, f"{command}: {result.err}"
            for line in shown:
                assert line.strip() == "..." or squeezed(line) in squeezed(result.out), command


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_batch_file_on_the_page_is_the_example():
    assert (ROOT / "examples/night.toml").read_text("utf-8") in (
        ROOT / "docs/overnight.md"
    ).read_text("utf-8")
