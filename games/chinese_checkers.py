"""Chinese checkers for two on a small board, by the rules of Nathan Sturtevant.

Published: the wins, draws and illegal positions of 1, 2 and 3 men on the 7x7 board, each a win for
the first player (Sturtevant, "On Strongly Solving Chinese Checkers", 2019, table 1). His wins are
one player's, whoever is to move, and so half of our wins and losses together. His total includes
the illegal positions, which a database leaves out.
"""

from collections.abc import Iterator
from typing import NamedTuple

from strongsolve.kit import (
    Cells,
    Commentary,
    Game,
    Picture,
    Setup,
    SpecError,
    Value,
    require_range,
    rhombus,
)

FAMILY = "race"


class Men(NamedTuple):
    own: Cells
    other: Cells
    side: int


def game(size: int = 7, men: int = 2) -> Game:
    """Step and hop your `men` across a diamond, into the enemy's corner.

    A man steps to a neighbouring hole, or makes a chain of hops, each over one man of either side
    to the empty hole behind it. It must end in another hole. You win when the far corner is full
    and has a man of yours, so staying at home is no defence. A move that would so win the game for
    the enemy is illegal. A side with no move has lost, and endless play is a draw. The board is the
    star without its four side points, `size` holes a side. X's corner is a1, then a2, b1 and b2
    for further men, and O's is its half turn. A position is the rows and the side, as in
    `X.../X.../...O/...O X`. A move is its first and last holes: `a1-a3`.
    """
    require_range("size", size, 3, 7)
    require_range("men", men, 1, 4)
    if size < men:
        raise SpecError(f"the corners of {men} men overlap unless size is at least {men}")
    board = rhombus(size, size)
    corner, turned = [*map(board.cell, ["a1", "a2", "b1", "b2"][:men])], board.symmetry("half turn")
    homes = [Cells(corner), Cells(turned[hole] for hole in corner)]
    near = [Cells(holes) for holes in board.neighbours]
    behind = [
        [Cells(ray[1] for ray in rays if ray[0] == over and ray[1:]) for over in board.cells]
        for rays in board.rays
    ]

    def targets(origin: int, taken: Cells) -> Cells:
        landed = waiting = Cells() | {origin}
        while waiting:
            further = Cells()
            for hole in waiting:
                for over in near[hole] & taken:
                    further |= behind[hole][over]
            waiting = further - taken - landed
            landed |= waiting
        return (landed | near[origin]) - taken

    def has_won(own: Cells, other: Cells, side: int) -> bool:
        return homes[1 - side] <= own | other and not homes[1 - side].isdisjoint(own)

    def moves(at: Men) -> Iterator[Cells]:
        for origin in at.own:
            for target in targets(origin, at.own | at.other):
                changed = Cells() | {origin, target}
                if not has_won(at.other, at.own ^ changed, 1 - at.side):
                    yield changed

    def do_move(at: Men, changed: Cells) -> Men:
        return Men(at.other, at.own ^ changed, 1 - at.side)

    def parents(at: Men) -> Iterator[Men]:
        """Any move can be taken back."""
        for origin in at.other:
            for target in targets(origin, at.own | at.other):
                yield Men(at.other ^ {origin, target}, at.own, 1 - at.side)

    def primitive(at: Men) -> Value:
        goes_on = not has_won(at.other, at.own, 1 - at.side) and any(True for _ in moves(at))
        return Value.UNDECIDED if goes_on else Value.LOSE

    def ending(at: Men) -> str:
        return "{other} has filled the far corner" * has_won(at.other, at.own, 1 - at.side)

    return Game(
        start=Men(homes[0], homes[1], 0),
        moves=moves,
        do_move=do_move,
        primitive=primitive,
        parents=parents,
        legal=lambda at: not has_won(at.own, at.other, at.side),
        sides=("First", "Second"),
        picture=Picture(ground={"#9db9e6": homes[0], "#f3d49a": homes[1]}),
        commentary=Commentary(ending=ending),
        setup=Setup(
            board,
            "XO",
            play="move",
            layout="sets side",
            relative=True,
            symmetries=False if men == 2 else "antidiagonal",  # a corner of two is lopsided
            colours="half turn",
        ),
    )
