"""Subtraction games: one heap, and a set of amounts that may be taken."""

from collections.abc import Iterator

import numpy as np

from strongsolve.kit import Game, Value, heap_picture, require_range

FAMILY = "blocking"

MOST_TOKENS = 10**18


def game(tokens: int = 21, take: tuple[int, ...] = (1, 2, 3)) -> Game:
    """Take one of the amounts in `take` from the heap. Whoever cannot move loses.

    A position is the heap, `21`, and a move is the amount, `3`. Every heap from 0 to `tokens`
    can be looked up.
    """
    require_range("tokens", tokens, 0, MOST_TOKENS)
    for amount in take:
        require_range("take", amount, 1, MOST_TOKENS)
    amounts = np.unique(take)
    least = min(take)

    def moves(heap: int) -> Iterator[int]:
        for index in range(len(amounts)):
            if amounts[index] <= heap:
                yield int(amounts[index])

    def do_move(heap: int, amount: int) -> int:
        return heap - amount

    def primitive(heap: int) -> Value:
        return Value.LOSE if heap < least else Value.UNDECIDED

    def heap_itself(heap: int) -> int:
        return heap

    return Game(
        start=tokens,
        moves=moves,
        do_move=do_move,
        primitive=primitive,
        hash=heap_itself,
        unhash=heap_itself,
        size=tokens + 1,
        legal=lambda heap: heap >= 0,
        impartial=True,
        picture=heap_picture([tokens], lambda heap: [heap], lambda heap, amount: (0, amount)),
        heap_rule=dict.fromkeys(take, 3),
    )
