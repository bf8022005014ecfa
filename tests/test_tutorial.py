"""Every step of docs/tutorial.md is the same game."""

from pathlib import Path

import naive
import pytest

import strongsolve
from strongsolve.kit import PositionError
from strongsolve.loading.catalogue import load

EXAMPLES = Path(__file__).parents[1] / "examples"
STEPS = ["morris", "morris_dense", "morris_symmetries", "morris_tiers", "morris_parents"]


@pytest.fixture(scope="module")
def expected():
    game = load(f"{EXAMPLES / 'morris.py'}:size=3").game
    return {game.position_text(board): result for board, result in naive.solve(game).items()}


@pytest.mark.parametrize(
    ("step", "compiled"),
    [
        *((step, False) for step in STEPS),
        *(pytest.param(step, True, marks=pytest.mark.heavy) for step in STEPS),
    ],
)
def test_step_gives_the_naive_answers_of_the_plain_game(solved, expected, step, compiled):
    spec = f"{EXAMPLES / step}.py:size=3"
    with strongsolve.open_database(solved(spec, compiled), game=spec) as db:
        for text, due in expected.items():
            answer = db.probe(text)
            assert (answer.value, answer.remoteness, answer.margin) == due, text
        for impossible in ["O../.../... X", "XX./XX./OO. O", "XX./XX./... X", "X../.../... X"]:
            with pytest.raises(PositionError):
                db.probe(impossible)


def test_the_page_quotes_the_examples_as_they_are():
    page = (EXAMPLES.parent / "docs" / "tutorial.md").read_text()
    quotes = [part.partition("```")[0] for part in page.split("```py\n")[1:]]
    assert len(quotes) == len(STEPS)
    for step, quote in zip(STEPS, quotes, strict=True):
        assert quote in (EXAMPLES / f"{step}.py").read_text()
