"""The Tower of Hanoi.

Published: with four pegs, 1 to 10 discs take 1, 3, 5, 9, 13, 17, 25, 33, 41 and 49 moves (OEIS
A007664).

A position's digits in base `pegs` are the discs' pegs, smallest lowest.
"""

from collections.abc import Iterator
from itertools import permutations

import numpy as np

from strongsolve.kit import (
    Commentary,
    Game,
    MalformedPositionError,
    Part,
    Picture,
    SpecError,
    Value,
    require_range,
)

FAMILY = "puzzle"

# The disc, the peg that it leaves, and the peg that it goes to.
Shift = tuple[int, int, int]

WOOD = "#c79a62"


def game(discs: int = 8, pegs: int = 3) -> Game:
    """Move all the discs to the last peg, never putting one on a smaller.

    Only the top disc of a peg can move, and there are from 3 to 9 `pegs`. A puzzle for one player.
    A position is each disc's peg, smallest first, `11111111`, and a move is two pegs, `1-3`.
    """
    require_range("discs", discs, 1, 39)
    require_range("pegs", pegs, 3, 9)
    size = int(pegs**discs)
    if size >> 63:
        raise SpecError(f"{discs} discs on {pegs} pegs have more positions than a hash can number")
    weights = pegs ** np.arange(discs)

    def moves(towers: int) -> Iterator[Shift]:
        # Going from the smallest disc up, `free` is the pegs that hold no smaller one.
        free, rest = (1 << pegs) - 1, towers
        for disc in range(discs):
            rest, source = divmod(rest, pegs)
            if free >> source & 1:
                free ^= 1 << source
                for target in range(pegs):
                    if free >> target & 1:
                        yield disc, source, target
                if not free & free - 1:
                    break

    def do_move(towers: int, shift: Shift) -> int:
        disc, source, target = shift
        return towers + (target - source) * int(weights[disc])

    def primitive(towers: int) -> Value:
        return Value.WIN if towers == size - 1 else Value.UNDECIDED

    def parents(towers: int) -> Iterator[int]:
        # Every move can be taken back.
        for shift in moves(towers):
            yield do_move(towers, shift)

    def position_text(towers: int) -> str:
        return "".join(str(towers // pegs**disc % pegs + 1) for disc in range(discs))

    def parse(text: str) -> int:
        marks = "".join(text.split())
        if len(marks) != discs or set(marks) - set("123456789"[:pegs]):
            raise MalformedPositionError(f"give a peg from 1 to {pegs} for each of {discs} discs")
        return int("".join(str(int(mark) - 1) for mark in reversed(marks)), pegs)

    def diagram(towers: int) -> str:
        lines = ([f"{peg} |", *map(str, stack)] for peg, stack in enumerate(stacks(towers), 1))
        return "\n".join(map(" ".join, lines))

    def stacks(towers: int) -> list[list[int]]:
        """The discs on each peg from the bottom, with 1 for the smallest."""
        largest_first = list(enumerate(map(int, position_text(towers)), 1))[::-1]
        return [[disc for disc, at in largest_first if at == peg + 1] for peg in range(pegs)]

    def parts(towers: int) -> Iterator[Part]:
        tall = 0.3 * max(discs, 4) + 0.3
        yield Part("box", 1.1 * (pegs - 1), -0.08, 2.2 * pegs, 0.16, paint=WOOD)
        for peg, stack in enumerate(stacks(towers)):
            yield Part("box", 2.2 * peg, tall / 2, 0.12, tall, paint=WOOD)
            yield Part("text", 2.2 * peg, -0.4, 0.8, 0.25, str(peg + 1))
            for level, disc in enumerate(stack):
                across, paint = 0.55 + 1.4 * disc / discs, ("mover", "other")[disc % 2]
                yield Part("box", 2.2 * peg, 0.3 * level + 0.15, across, 0.28, str(disc), paint)
            yield Part("area", 2.2 * peg, tall / 2 + 0.1, 2.1, tall + 0.2, name=f"peg {peg + 1}")

    def refusals(towers: int) -> Iterator[tuple[list[str], str]]:
        tops = {f"peg {peg}": stack[-1:] for peg, stack in enumerate(stacks(towers), 1)}
        yield from (([peg], f"There is no disc on {peg}") for peg in tops if not tops[peg])
        for source, target in permutations(filter(tops.__getitem__, tops), 2):
            if tops[source] > tops[target]:
                why = (
                    f"Disc {tops[source][0]} cannot go on disc {tops[target][0]}, which is smaller"
                )
                yield [source, target], why

    return Game(
        start=0,
        moves=moves,
        do_move=do_move,
        primitive=primitive,
        players=1,
        size=size,
        legal=lambda towers: 0 <= towers < size,
        parents=parents,
        position_text=position_text,
        parse=parse,
        move_text=lambda towers, shift: f"{shift[1] + 1}-{shift[2] + 1}",
        diagram=diagram,
        picture=Picture(parts=parts, clicks=lambda _, shift: [[f"peg {n + 1}" for n in shift[1:]]]),
        commentary=Commentary(refusals=refusals, ending="Every disc is on the last peg"),
    )
