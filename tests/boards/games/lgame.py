"""Neutral pieces, a move of several cells at once, and positions as the mover sees them."""

from strongsolve import Game, Value
from strongsolve.kit import Cells, Setup, rectangle

BOARD = rectangle(4, 4)
UPRIGHT = BOARD.shapes((0, 0), (1, 0), (0, 1), (0, 2))
ELLS = sorted(
    {Cells(turn[n] for n in ell) for ell in UPRIGHT for turn in BOARD.symmetries}, key=list
)
EVERY = Cells(BOARD.cells)


def moves(position):
    own, other, coins = position
    for ell in ELLS:
        if ell != own and ell.isdisjoint(other | coins):
            yield ell, coins
            for coin in coins:
                for target in EVERY - ell - other - coins:
                    yield ell, coins - {coin} | {target}


def game():
    """Move your L, and then perhaps a coin. Whoever cannot move has lost."""
    return Game(
        start=(Cells([5, 9, 13, 14]), Cells([1, 2, 6, 10]), Cells([0, 15])),
        moves=moves,
        do_move=lambda position, move: (position[1], move[0], move[1]),
        primitive=lambda position: None if any(True for _ in moves(position)) else Value.LOSE,
        setup=Setup(
            BOARD, ("X", "O", "C"), play="move", layout="sets", relative=True, symmetries=True
        ),
    )
