"""Y, which John Milnor, and then Craige Schensted and Charles Titus, found in the 1950s.

Published: brianhliou/solved-games has a win for the first player, and 2, 13, 257, 16,505 and
3,337,584 positions at sizes 1 to 5. At size 4, GamesmanClassic has a win in 7, with 10,630 wins
and 5,875 losses.
"""

from typing import NamedTuple

from strongsolve.kit import Cells, Game, Picture, Setup, Value, require_range, triangle

FAMILY = "connection"


class Stones(NamedTuple):
    own: Cells
    other: Cells
    side: int


def game(size: int = 4) -> Game:
    """Take turns to fill a hexagon. The first to join all three sides wins.

    The board is a triangle with `size` cells along a side, and a corner belongs to both of its
    sides. One connected group must touch all three. There is no swap, and no game is tied. Black
    is X. A position is the rows from the apex, `./X./.O./.... X`. A move is a cell, `b3`, whose
    number is its row from the apex, and whose letter is its place in the row.
    """
    require_range("size", size, 1, 8)
    board = triangle(size)
    cells, near = Cells(board.cells), [Cells(some) for some in board.neighbours]
    left, right = (Cells(row[end] for row in board.rows) for end in (0, -1))
    bottom = Cells(board.rows[-1])

    def group_of(first: int, stones: Cells) -> Cells:
        group = waiting = Cells([first])
        while waiting:
            cell = min(waiting)
            found = (near[cell] & stones) - group
            group, waiting = group | found, waiting - {cell} | found
        return group

    def joins_the_sides(stones: Cells) -> bool:
        while stones & left and stones & right and stones & bottom:
            group = group_of(min(stones & left), stones)
            if group & right and group & bottom:
                return True
            stones -= group
        return False

    def moves(at: Stones) -> Cells:
        return cells - at.own - at.other

    def do_move(at: Stones, cell: int) -> Stones:
        return Stones(at.other, at.own | {cell}, 1 - at.side)

    def primitive(at: Stones) -> Value:
        return Value.LOSE if joins_the_sides(at.other) else Value.UNDECIDED

    return Game(
        start=Stones(Cells(), Cells(), 0),
        moves=moves,
        do_move=do_move,
        primitive=primitive,
        sides=("Black", "White"),
        picture=Picture(
            paint={"X": "#22262c", "O": "#fbfaf6"},
            goals=dict.fromkeys("XO", ([*left], [*right], [*bottom])),
        ),
        setup=Setup(board, "XO", play="drop", layout="sets side", relative=True, symmetries=True),
    )
