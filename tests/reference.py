"""Outside answers from ../shared/reference. A test that asks for one skips where it is absent."""

import csv
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[2] / "shared" / "reference"


def path(name):
    if not (FOLDER / name).is_file():
        pytest.skip(f"../shared/reference/{name} is absent")
    return FOLDER / name


def rows(name):
    with path(name).open(newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))
