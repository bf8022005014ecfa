import random
from itertools import product

import naive
import published
import pytest

import strongsolve
from strongsolve.kit import IllegalPositionError, MalformedPositionError, SpecError
from strongsolve.kit.text import legal_moves
from strongsolve.loading.catalogue import load


def children(game, board):
    return {
        game.move_text(board, move): game.position_text(game.do_move(board, move))
        for move in legal_moves(game, board)
    }


def placements(text):
    """The rules on text, with none of the game's code: {cell: the position after it}."""
    rows, own = text[:-2].split("/"), text[-1]
    other, found = "XO"[own == "X"], {}
    marks = {(y, x): mark for y, row in enumerate(rows) for x, mark in enumerate(row)}
    for y, x in (cell for cell in marks if marks[cell] == "."):
        turned = []
        for down, right in product((-1, 0, 1), repeat=2):
            ray = [(y + n * down, x + n * right) for n in range(1, 20)]
            end = next(n for n, cell in enumerate(ray) if marks.get(cell) != other)
            turned += ray[:end] if marks.get(ray[end]) == own else []
        if turned:
            new = marks | dict.fromkeys([(y, x), *turned], own)
            lines = ("".join(new[r, c] for c in range(len(rows[0]))) for r in range(len(rows)))
            found[f"{chr(ord('a') + x)}{len(rows) - y}"] = f"{'/'.join(lines)} {other}"
    return found


@pytest.mark.parametrize("size", ["width=4,height=3", "width=3,height=3", "width=2,height=4"])
@pytest.mark.parametrize("misere", [False, True])
def test_agrees_with_the_naive_solver(plain, size, misere):
    with strongsolve.solve(f"othello:{size},misere={misere}") as db:
        assert len(naive.assert_agrees(db)) == db.info()["positions"]


@pytest.mark.heavy
def test_four_by_four_has_the_published_margin_and_count(solved):
    due = published.OTHELLO_4X4
    with strongsolve.open_database(solved("othello")) as db:
        assert db.probe().position == "..../.OX./.XO./.... X"
        assert db.probe().margin == due["margin"]
        assert db.info()["positions"] == due["reachable"]


@pytest.mark.heavy
def test_four_by_four_agrees_with_the_naive_solver(solved):
    due = published.OTHELLO_4X4
    with strongsolve.open_database(solved("othello")) as db:
        boards = naive.assert_agrees(db)
        assert sum(not db.game.primitive(board) for board in boards) == due["not_primitive"]


@pytest.mark.parametrize(("width", "height"), [(4, 4), (6, 6), (13, 3), (4, 9), (2, 19)])
def test_random_play_follows_the_rules(width, height):
    game, chance = load(f"othello:width={width},height={height}").game, random.Random(width)
    for _ in range(4):
        board = game.start
        while True:
            text, passed = game.position_text(board), game.position_text(game.pass_turn(board))
            due = placements(text) or ({"pass": passed} if placements(passed) else {})
            assert children(game, board) == due
            assert game.hash(board) < 2**63
            assert game.unhash(game.hash(board)) == board
            assert game.evaluate(board) == -game.evaluate(game.pass_turn(board))
            if not due:
                break
            board = game.parse(chance.choice(sorted(due.values())))


def test_empty_cells_do_not_count_in_the_margin():
    game = load("othello").game
    board = game.parse("..X./.XX./.XX./.... O")
    assert game.primitive(board)
    assert game.final_points(board) == -5


def test_evaluate_likes_a_corner():
    game = load("othello").game
    assert game.evaluate(game.parse("X.../.XX./.OO./.... X")) > game.evaluate(
        game.parse(".X../.XX./.OO./.... X")
    )


def test_refusals():
    game = load("othello").game
    with pytest.raises(MalformedPositionError, match="side to move"):
        game.parse("..../.OX./.XO./....")
    with pytest.raises(IllegalPositionError, match="centre"):
        game.parse("..../.OX./.X../.... X")
    with pytest.raises(SpecError, match="63-bit"):
        load("othello:width=8,height=8")
