"""Gobblet Gobblers, by Thierry Denoual (Blue Orange Games): tic-tac-toe with pieces that nest.

Published: a win in 13, with 341,024,631 positions up to symmetry and colours
(possibly-wrong/gobblet, 2024, whose rule for an uncovered line this follows).
"""

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from strongsolve.kit import Cells, Game, Picture, Setup, Value, rectangle, require_range

FAMILY = "lines"

Pieces: TypeAlias = tuple[Cells, Cells, Cells]  # the small, the middling and the large
Move: TypeAlias = tuple[int, Cells]  # a size, and the cells that it leaves and enters

BOARD = rectangle(3, 3)
EVERY, NOWHERE = Cells(BOARD.cells), Cells()
LINES = [Cells(line) for line in BOARD.runs(3)]


class Table(NamedTuple):
    own: Pieces
    other: Pieces
    side: int


def covered(at: Table, size: int) -> Cells:
    """The cells that hold a larger piece."""
    cells = NOWHERE
    for larger in range(size + 1, 3):
        cells |= at.own[larger] | at.other[larger]
    return cells


def shows_a_line(at: Table, pieces: Pieces) -> bool:
    shown = pieces[2] | pieces[1] - covered(at, 1) | pieces[0] - covered(at, 0)
    return any(line <= shown for line in LINES)


def game(sizes: int = 3, each: int = 2, moving: bool = True) -> Game:
    """Three in a row wins, and a larger piece may cover a smaller.

    Each side has `each` pieces of the first `sizes` of S, M and L. A turn brings one in or, with
    `moving`, moves one that shows to any other cell. Whoever uncovers the other side's line loses,
    even if the move makes a line too. So does a side with no move, and endless play is a draw.
    Orange has the capitals. A stack is written from the bottom: `(Sl)../.M./... s`. Moves are
    `Mb2` and `b2-a3`.
    """
    require_range("sizes", sizes, 1, 3)
    require_range("each", each, 1, 9)

    def moves(at: Table) -> Iterator[Move]:
        for size in range(sizes - 1, -1, -1):
            hidden = covered(at, size)
            for target in EVERY - hidden - at.own[size] - at.other[size]:
                if len(at.own[size]) < each:
                    yield size, NOWHERE | {target}
                for origin in at.own[size] - hidden if moving else NOWHERE:
                    yield size, NOWHERE | {origin, target}

    def do_move(at: Table, move: Move) -> Table:
        size, cells = move
        small, middling, large = (at.own[n] ^ cells if n == size else at.own[n] for n in range(3))
        return Table(at.other, (small, middling, large), 1 - at.side)

    def primitive(at: Table) -> Value:
        if shows_a_line(at, at.own):
            return Value.WIN
        goes_on = not shows_a_line(at, at.other) and any(True for _ in moves(at))
        return Value.UNDECIDED if goes_on else Value.LOSE

    def hands(at: Table) -> dict[str, int]:
        armies = zip(
            ("SML", "sml"), (at.other, at.own) if at.side else (at.own, at.other), strict=True
        )
        return {x[n]: each - len(army[n]) for x, army in armies for n in range(sizes)}

    return Game(
        start=Table((NOWHERE,) * 3, (NOWHERE,) * 3, 0),
        moves=moves,
        do_move=do_move,
        primitive=primitive,
        sides=("Orange", "Blue"),
        picture=Picture(
            paint=dict.fromkeys("SML", "#e8862a") | dict.fromkeys("sml", "#3573c4"),
            hands=hands,
            lines=LINES,
        ),
        setup=Setup(
            BOARD,
            ("SML", "sml"),
            play="drop or move" if moving else "drop",
            count={x: each * ("sml".index(x.lower()) < sizes) for x in "SMLsml"},
            stacks=True,
            layout="sets side",
            relative=True,
            symmetries=True,
            colours=True,
        ),
    )
