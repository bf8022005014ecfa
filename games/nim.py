"""Nim, as in Bouton, "Nim, a game with a complete mathematical theory" (1901)."""

from collections.abc import Iterator
from math import prod
from typing import NoReturn

from strongsolve.kit import (
    Commentary,
    Game,
    SpecError,
    Value,
    heap_picture,
    mixed_radix,
    parse_integers,
    replace,
    require_range,
)

FAMILY = "blocking"

Heaps = tuple[int, ...]


def game(heaps: tuple[int, ...] = (2, 3, 5, 7)) -> Game:
    """Take any number of tokens from one heap. Whoever cannot move loses.

    A position is the heaps, `2,3,5,7`, and the move `4:3` takes 3 from the 4th heap.
    """
    count = len(heaps)
    require_range("the number of heaps", count, 1, 62)
    for heap in heaps:
        require_range("a heap", heap, 0, 10**18)
    bases = [heap + 1 for heap in heaps]
    rank, unrank, size = mixed_radix(bases) if prod(bases) < 1 << 63 else (_refuse, _refuse, None)

    def moves(heaps: Heaps) -> Iterator[tuple[int, int]]:
        for index in range(count):
            for amount in range(1, heaps[index] + 1):
                yield index, amount

    def do_move(heaps: Heaps, move: tuple[int, int]) -> Heaps:
        index, amount = move
        return replace(heaps, index, heaps[index] - amount)

    def primitive(heaps: Heaps) -> Value:
        return Value.UNDECIDED if max(heaps) else Value.LOSE

    return Game(
        start=tuple(heaps),
        moves=moves,
        do_move=do_move,
        primitive=primitive,
        hash=rank,
        unhash=unrank,
        size=size,
        legal=(lambda heaps: min(heaps) >= 0) if size else None,
        impartial=True,
        heap_rule="nim",
        sized_for=lambda text: game(parse_integers(text)),
        picture=heap_picture(heaps, lambda heaps: heaps, lambda heaps, move: move),
        commentary=Commentary(ending="{other} has taken the last token"),
        move_text=lambda heaps, move: f"{move[0] + 1}:{move[1]}",
    )


def _refuse(_: object) -> NoReturn:
    raise SpecError("these heaps have more than 2**63 positions, too many to solve: use cgt")
