"""Morris, or Mill, which Ralph Gasser solved for nine men in 1993.

Published: with `rings=2,flying=false` it is a draw, and play reaches 17,844,721 positions with five
men and 42,372,745 with six (GamesmanOne, branch rs/mills; brianhliou/solved-games).
"""

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from strongsolve.kit import (
    Cells,
    Commentary,
    Game,
    Geometry,
    Picture,
    Setup,
    Value,
    graph,
    require_range,
)

FAMILY = "capture"

Move: TypeAlias = tuple[Cells, Cells]  # the points that change for the mover, and the man taken

MILL = 3
NOWHERE = Cells()


class Men(NamedTuple):
    own: Cells
    other: Cells
    own_hand: int
    other_hand: int
    side: int


def board_of(rings: int) -> Geometry:
    """Squares inside each other, joined at the middles of their sides."""

    def point(ring: int, x: int, y: int) -> str:
        return f"{'abcdefg'[rings + ring * x]}{rings + ring * y + 1}"

    around = [(-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)]
    squares = [[point(ring, x, y) for x, y in around] for ring in range(rings, 0, -1)]
    sides = [square[corner : corner + 3] for square in squares for corner in (0, 2, 4, 6)]
    spokes = [[square[middle] for square in squares] for middle in (1, 3, 5, 7)]
    return graph([name for square in squares for name in square[:-1]], sides + spokes)


def game(men: int = 9, rings: int = 3, flying: bool = True, endings: bool = False) -> Game:
    """Place `men` each, then slide them. Three in a line take an enemy man.

    Men slide along the lines, and three in one are a mill. A man in a mill is safe, unless all are.
    Two mills at once take one man. With `flying`, a side's last three men move to any point. A side
    with two men left, or no move, has lost, and endless play is a draw. Five and Six Men's Morris
    have `rings=2,flying=false`. `endings` has no start, and no men in hand. A position is the
    points by rows, X's and O's men in hand, and the side: `.../.../.../....../.../.../... 9,9 X`.
    Moves are `d7`, `d7-a7` and `d7-a7xb2`. A database holds every arrangement of each count of men
    that play reaches.
    """
    require_range("rings", rings, 2, 3)
    require_range("men", men, MILL, 4 * rings)
    board = board_of(rings)
    points, near = Cells(board.cells), [Cells(cells) for cells in board.neighbours]
    mills = [Cells(line) for line in board.runs(MILL)]
    mills_at = [[mill for mill in mills if point in mill] for point in board.cells]

    def in_mill(point: int, stones: Cells) -> bool:
        return any(mill <= stones for mill in mills_at[point])

    def takeable(stones: Cells) -> Cells:
        return Cells(point for point in stones if not in_mill(point, stones)) or stones

    def steps(at: Men) -> Iterator[tuple[Cells, int]]:
        """Where a man comes from, if he is on the board, and where he goes."""
        empty = points - at.own - at.other
        if at.own_hand:
            yield from ((NOWHERE, target) for target in empty)
            return
        for origin in at.own:
            for target in empty if flying and len(at.own) == MILL else near[origin] & empty:
                yield NOWHERE | {origin}, target

    def moves(at: Men) -> Iterator[Move]:
        for origin, target in steps(at):
            changed = origin | {target}
            if at.other and in_mill(target, at.own ^ changed):
                yield from ((changed, NOWHERE | {point}) for point in takeable(at.other))
            else:
                yield changed, NOWHERE

    def do_move(at: Men, move: Move) -> Men:
        changed, taken = move
        hand = max(at.own_hand - 1, 0)
        return Men(at.other - taken, at.own ^ changed, at.other_hand, hand, 1 - at.side)

    def primitive(at: Men) -> Value:
        goes_on = len(at.own) + at.own_hand >= MILL and any(True for _ in steps(at))
        return Value.UNDECIDED if goes_on else Value.LOSE

    start = Men(NOWHERE, NOWHERE, men, men, 0)
    return Game(
        start=None if endings else start,
        moves=moves,
        do_move=do_move,
        primitive=primitive,
        legal=lambda at: True,  # every arrangement, whether or not play reaches it
        setup=Setup(
            board,
            "XO",
            play="drop, then move",
            count=men,
            captures=lambda on_board: int(on_board >= MILL),
            fewest=MILL,
            layout="sets hands side",
            example=start,
            relative=True,
            symmetries=True,
            colours=True,
        ),
        sides=("White", "Black"),
        picture=Picture(paint={"X": "#ffffff", "O": "#222222"}),
        commentary=Commentary(
            remark=lambda at, move: "makes a mill" if move[1] else "",
            ending=lambda at: "{mover} has two men left" * (len(at.own) + at.own_hand < MILL),
        ),
    )
