import naive
import published
import pytest

import strongsolve
from strongsolve.kit import MalformedPositionError, SpecError
from strongsolve.loading.catalogue import load


@pytest.mark.parametrize(("discs", "pegs"), [(1, 3), (4, 3), (3, 4), (2, 9)])
def test_agrees_with_the_naive_solver(plain, discs, pegs):
    with strongsolve.solve(f"hanoi:discs={discs},pegs={pegs}") as db:
        assert len(naive.assert_agrees(db)) == pegs**discs


def test_three_pegs_have_the_distances_of_the_classic_recursion(solved):
    def distance(text):
        moves, target = 0, 3
        for disc, peg in reversed(list(enumerate(map(int, text)))):
            if peg != target:
                moves, target = moves + 2**disc, 6 - peg - target
        return moves

    with strongsolve.open_database(solved("hanoi")) as db:
        assert len(db.line()) == 255
        for text in map(db.game.position_text, range(3**8)):
            assert db.probe(text).remoteness == distance(text)


@pytest.mark.parametrize("discs", [*range(1, 7), pytest.param(11, marks=pytest.mark.heavy)])
def test_four_pegs_take_the_published_number_of_moves(solved, discs):
    moves = published.HANOI_FOUR_PEGS[discs]
    with strongsolve.open_database(solved(f"hanoi:discs={discs},pegs=4", discs > 6)) as db:
        assert db.probe().remoteness == moves


def test_only_a_top_disc_moves_and_never_onto_a_smaller_one():
    game = load("hanoi:discs=3,pegs=4").game
    towers = game.parse(" 2 1 1")
    assert {
        game.move_text(towers, move): game.position_text(game.do_move(towers, move))
        for move in game.moves(towers)
    } == {"2-1": "111", "2-3": "311", "2-4": "411", "1-3": "231", "1-4": "241"}


@pytest.mark.parametrize("text", ["11", "1111", "114", "110", ""])
def test_parser_refuses(text):
    with pytest.raises(MalformedPositionError):
        load("hanoi:discs=3").game.parse(text)


@pytest.mark.parametrize("parameters", ["discs=0", "pegs=2", "discs=32,pegs=4", "misere=true"])
def test_parameters_are_refused(parameters):
    with pytest.raises(SpecError):
        load(f"hanoi:{parameters}")
