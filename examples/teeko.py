"""Teeko on a tuple of 25 cells and the side to move. 0 is an empty cell, 1 is X and 2 is O."""

from strongsolve import Game, Value
from strongsolve.kit import Setup, rectangle

BOARD = rectangle(5, 5)
WINS = BOARD.runs(4) + BOARD.shapes((0, 0), (1, 0), (0, 1), (1, 1))
STONES, SIDE = 4, 25


def moves(position):
    """A move is (from, to), and a drop comes from None."""
    side = position[SIDE]
    is_dropping = position[:SIDE].count(side) < STONES
    for cell in BOARD.cells:
        if is_dropping:
            if position[cell] == 0:
                yield None, cell
        elif position[cell] == side:
            for target in BOARD.neighbours[cell]:
                if position[target] == 0:
                    yield cell, target


def do_move(position, move):
    origin, target = move
    after = list(position)
    if origin is not None:
        after[origin] = 0
    after[target] = position[SIDE]
    after[SIDE] = 3 - position[SIDE]
    return tuple(after)


def primitive(position):
    last = 3 - position[SIDE]
    for cells in WINS:
        if all(position[cell] == last for cell in cells):
            return Value.LOSE
    return Value.UNDECIDED


def game():
    """Drop four stones each, then step them like kings, to make a line of four or a square."""
    return Game(
        start=(0,) * 25 + (1,),
        moves=moves,
        do_move=do_move,
        primitive=primitive,
        setup=Setup(
            BOARD,
            "XO",
            play="drop, then move",
            count=STONES,
            layout="cells side",
            symmetries=True,
            colours=True,
        ),
    )
