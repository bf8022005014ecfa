"""`Cells` do what a frozenset does, and planes hold what a tuple of cells does."""

import copy
import operator
import pickle
import random

import naive
import pytest

import strongsolve
from strongsolve import Game, Value
from strongsolve.kit.boards.cells import Cells, cells_of
from strongsolve.kit.boards.planes import plane_of, spread
from strongsolve.kit.literals import literal
from strongsolve.loading.fingerprint import code_fingerprint
from strongsolve.positions.keys import Keys
from strongsolve.positions.reading import read_literal

OPERATORS = (operator.or_, operator.and_, operator.sub, operator.xor)
RELATIONS = (operator.eq, operator.ne, operator.le, operator.lt, operator.ge, operator.gt)


def pairs_of_sets(members):
    chance = random.Random(0)
    for _ in range(300):
        yield [frozenset(chance.sample(some, chance.randrange(4))) for some in members]


def test_cells_do_what_frozensets_do():
    for a, b in pairs_of_sets([[0, 1, 5, 61]] * 2):
        cells = Cells(a)
        assert (list(cells), len(cells), bool(cells)) == (sorted(a), len(a), bool(a))
        assert hash(cells) == hash(a) and cells_of(cells.bits) == cells
        assert cells.isdisjoint(Cells(b)) == cells.isdisjoint(list(b)) == a.isdisjoint(b)
        for x, y in [(cells, Cells(b)), (cells, set(b)), (a, Cells(b))]:
            assert [repr(f(x, y)) for f in OPERATORS] == [repr(Cells(f(a, b))) for f in OPERATORS]
            assert [f(x, y) for f in RELATIONS] == [f(a, b) for f in RELATIONS]


def test_what_is_no_cell_may_be_asked_for_but_not_added():
    for a, b in pairs_of_sets([[0, 1, 61], [0, 1, 61, -1, 62, None, "a"]]):
        assert [f(Cells(a), b) for f in RELATIONS] == [f(a, b) for f in RELATIONS]
        assert (Cells(a) - b, b & Cells(a)) == (a - b, a & b)
        assert [x in Cells(a) for x in b] == [x in a for x in b]
    for stray in (-1, 62, None):
        for add in (operator.or_, operator.xor, operator.sub):
            with pytest.raises(ValueError, match="is not a cell"):
                add({stray}, Cells())
    with pytest.raises(TypeError):
        Cells() | [1]


def test_cells_are_values():
    cells = Cells([5, 0])
    assert repr(cells) == "Cells([0, 5])"
    assert pickle.loads(pickle.dumps(cells)) == copy.deepcopy(cells) == cells
    assert read_literal(repr(cells), []).bits == read_literal(literal(cells), []).bits == 33
    with pytest.raises(AttributeError):
        cells.bits = 0
    prints = [code_fingerprint(one, Cells, cells_of) for one in (cells, Cells([0]))]
    assert prints[0] != prints[1] and not prints[0].unseen


def test_planes_give_back_their_cells():
    cells = (*random.Random(0).choices(".XO", k=25), "X")
    assert spread(25, ".XO", plane_of(cells, 25, "X"), plane_of(cells, 25, "O")) == cells[:25]
    with pytest.raises(IndexError):
        plane_of(cells, 27, "X")


def test_game_on_cells_is_solved_without_a_declaration(tmp_path):
    board, lines = Cells(range(6)), [Cells([n, n + 1, n + 2]) for n in range(4)]

    def primitive(position):
        if any(line <= position[1] for line in lines):
            return Value.LOSE
        return Value.TIE if position[0] | position[1] == board else Value.UNDECIDED

    game = Game(
        start=(Cells(), Cells([2])),
        moves=lambda position: board - position[0] - position[1],
        do_move=lambda position, cell: (position[1], position[0] | {cell}),
        primitive=primitive,
    )
    keys = Keys(game)
    assert repr(keys.decode(keys.encode(game.start))) == repr(game.start)
    with strongsolve.solve(game, tmp_path / "cells.h5") as db:
        naive.assert_agrees(db)
