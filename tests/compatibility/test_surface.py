"""What programs are written against. A pinned line may be added, but never changed or removed."""

import json
import shlex
import shutil
import tomllib
from collections import defaultdict
from pathlib import Path

import pytest
from compatibility import surface

import strongsolve

ROOT = Path(__file__).parents[2]
JSON_FIELDS = json.loads(Path(__file__).with_name("json_fields.json").read_text())


@pytest.mark.parametrize("file", surface.LISTS)
def test_nothing_pinned_is_lost_and_all_that_is_new_is_pinned(file):
    present = set(surface.LISTS[file]())
    assert surface.pinned(file) - present == set(), "this breaks programs"
    assert present - surface.pinned(file) == set(), "run tests/compatibility/surface.py"


@pytest.mark.parametrize("command", JSON_FIELDS)
def test_json_keeps_its_fields(command, run, plain):
    shutil.copytree(ROOT / "examples", ".", dirs_exist_ok=True)
    shutil.copytree(Path(__file__).with_name("format1"), ".", dirs_exist_ok=True)
    Path("list.txt").write_text("XX./OO./... X\nnonsense\n")
    Path("games.txt").write_text("b2 a2 a1\nnonsense\n")
    printed = run(*shlex.split(command), "--json").out.splitlines()
    fields = {field for line in printed for field in surface.json_fields(json.loads(line), "")}
    assert set(JSON_FIELDS[command].split()) - fields == set()


def test_every_command_with_json_is_pinned():
    with_json = {line.split()[0] for line in surface.flags() if line.endswith(" --json")}
    assert with_json == {command.split()[0] for command in JSON_FIELDS}


def test_flag_takes_the_same_kind_of_value_in_every_command():
    kinds = defaultdict(set)
    for _, parser in surface.parsers():
        for action in parser._actions:
            for flag in set(action.option_strings) - {"-o", "--output"}:
                kinds[flag].add((action.nargs, action.type, action.metavar))
    assert [flag for flag in kinds if len(kinds[flag]) > 1] == []


def test_every_help_has_an_example():
    for name, parser in surface.parsers():
        assert f"\n  strongsolve {name}" in parser.description


def test_every_public_name_is_in_the_manual():
    manual = "".join(page.read_text("utf-8") for page in (ROOT / "docs").glob("*.md"))
    names = [*strongsolve.__all__, *surface.kit.__all__]
    assert [name for name in names if f"`{name}" not in manual] == []


def test_every_package_is_installed():
    setup = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]
    packages = {
        ".".join([name, *file.parent.relative_to(ROOT / folder).parts])
        for name, folder in setup["package-dir"].items()
        for file in (ROOT / folder).rglob("__init__.py")
    }
    assert packages - set(setup["packages"]) == set()


def test_games_package_still_offers_its_loader():
    from strongsolve.games import LoadedGame, game_names, load

    assert isinstance(load(game_names()[-1]), LoadedGame)
