"""Endings of checkers, or English draughts, which Jonathan Schaeffer's team solved in 2007.

Published: the numbers of ways to place up to 5 pieces (OEIS A055213, from Schaeffer), and of games
of up to 10 plies from the opening (OEIS A133046). A055213 leaves out the side to move, and counts
boards on which a side has no pieces. A database has both sides to move, and has such a board only
as a capture leaves it: with the loser to move, and fewer than `pieces`.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from strongsolve.kit import (
    Cells,
    Game,
    IllegalPositionError,
    MalformedPositionError,
    Picture,
    Setup,
    Value,
    graph,
    require_range,
)

FAMILY = "capture"

Path: TypeAlias = tuple[int, ...]  # a move: its first square, and each that it lands on

PLACES = {str(n + 1): (2 * (n % 4) + 1 - n // 4 % 2, 7 - n // 4) for n in range(32)}
DIAGONALS = [
    [name for name, (x, y) in PLACES.items() if x + slope * y == offset]
    for slope in (1, -1)
    for offset in range(-6, 14)
]
BOARD = graph(PLACES, [line for line in DIAGONALS if line[1:]], chequered=True)
SQUARES, KING = Cells(BOARD.cells), 2
CROWNING = [Cells(BOARD.rows[-1]), Cells(BOARD.rows[0])]
# Where a black man, a white man and a king may step from each square.
STEPS = [
    [Cells(to for to in BOARD.neighbours[at] if (to < at) in ups) for at in BOARD.cells]
    for ups in ([False], [True], [False, True])
]
# By a jump's first square: its last for each square jumped, and the other way round.
BEHIND = [
    [Cells(ray[1] for ray in rays if ray[0] == over and ray[1:]) for over in BOARD.cells]
    for rays in BOARD.rays
]
BETWEEN = [
    [Cells(ray[0] for ray in rays if end in ray[1:2]) for end in BOARD.cells] for rays in BOARD.rays
]


class Pieces(NamedTuple):
    """The mover's come first. Black is side 0."""

    men: Cells
    kings: Cells
    other_men: Cells
    other_kings: Cells
    side: int


def jumped(path: Path) -> Cells:
    taken = Cells()
    for start, end in pairwise(path):
        taken |= BETWEEN[start][end]
    return taken


def landings(square: int, kind: int, enemies: Cells, empty: Cells) -> Cells:
    found = Cells()
    for over in STEPS[kind][square] & enemies:
        found |= BEHIND[square][over]
    return found & empty


def moves(at: Pieces) -> Iterator[Path]:
    own, enemies = at.men | at.kings, at.other_men | at.other_kings
    empty, must_jump = SQUARES - own - enemies, False
    for origin in own:
        kind = KING if origin in at.kings else at.side
        if landings(origin, kind, enemies, empty):
            must_jump = True
            paths: list[Path] = [(origin,)]
            while paths:
                path = paths.pop()
                onward = landings(path[-1], kind, enemies - jumped(path), empty | {origin})
                paths += [(*path, end) for end in onward]
                if not onward:
                    yield path
    if not must_jump:
        for origin in own:
            for target in STEPS[KING if origin in at.kings else at.side][origin] & empty:
                yield origin, target


def do_move(at: Pieces, path: Path) -> Pieces:
    men, kings, taken = at.men - {path[0]}, at.kings - {path[0]}, jumped(path)
    if path[0] in at.kings or path[-1] in CROWNING[at.side]:
        kings |= {path[-1]}
    else:
        men |= {path[-1]}
    return Pieces(at.other_men - taken, at.other_kings - taken, men, kings, 1 - at.side)


def primitive(at: Pieces) -> Value:
    return Value.UNDECIDED if any(True for _ in moves(at)) else Value.LOSE


def legal(at: Pieces) -> bool:
    return not (at.men & CROWNING[at.side] or at.other_men & CROWNING[1 - at.side])


def fen(at: Pieces) -> str:
    own, other = (
        ",".join("K" * (square in kings) + BOARD.names[square] for square in men | kings)
        for men, kings in (at[:2], at[2:4])
    )
    return f"W:W{own}:B{other}" if at.side else f"B:W{other}:B{own}"


def parse(text: str) -> Pieces:
    bare = text.strip().upper().removeprefix("[FEN").strip(' ".]')
    turn, *lists = (part.strip() for part in bare.split(":"))
    if turn not in ("B", "W") or sorted(one[:1] for one in lists) != ["B", "W"]:
        raise MalformedPositionError("write the side, then each side's squares: 'B:W18,K22:BK5,12'")
    found: dict[int, str] = {}
    for colour, item in ((one[0], item) for one in lists if one[1:] for item in one[1:].split(",")):
        if not (parts := re.fullmatch("(K?)([0-9]{1,2})(?:-([0-9]{1,2}))?", item.strip())):
            raise MalformedPositionError(f"{item!r} is not like 12, K5 or 1-4")
        first, last = int(parts[2]), int(parts[3] or parts[2])
        if not 1 <= first <= last <= len(SQUARES):
            raise MalformedPositionError(f"the squares run from 1 to 32, unlike {item}")
        for square in range(first - 1, last):
            if square in found:
                raise IllegalPositionError(f"square {square + 1} has two pieces")
            if not parts[1] and square in CROWNING["BW".index(colour)]:
                raise IllegalPositionError(f"a man on {square + 1} is crowned: write K{square + 1}")
            found[square] = colour + parts[1]
    kinds = ["B", "BK", "W", "WK"] if turn == "B" else ["W", "WK", "B", "BK"]
    men, kings, other_men, other_kings = (Cells(n for n in found if found[n] == k) for k in kinds)
    return Pieces(men, kings, other_men, other_kings, "BW".index(turn))


def game(pieces: int = 4) -> Game:
    """Every ending of checkers that has up to `pieces` on the board.

    A man steps diagonally forward, and a king either way. A jump over an enemy takes it, and must
    be made and carried on, though not by the longest way. A man that reaches the far row is
    crowned, which ends the move. A side with no move has lost, and endless play is a draw: there
    is no forty-move rule. Black starts from squares 1 to 12, which are drawn at the top. There is
    no start, and a position is PDN's FEN: the side to move, then White's and Black's squares, as
    in `B:W18,K22:BK5,12` or `W:W21-23:BK1`. Moves are `11-15` and `15x22x31`, with every landing.
    """
    require_range("pieces", pieces, 2, 10)
    return Game(
        start=None,
        moves=moves,
        do_move=do_move,
        primitive=primitive,
        legal=legal,
        pass_turn=lambda at: Pieces(at.other_men, at.other_kings, at.men, at.kings, 1 - at.side),
        position_text=fen,
        parse=parse,
        move_text=lambda at, path: "-x"[bool(jumped(path))].join(BOARD.names[n] for n in path),
        sides=("Black", "White"),
        picture=Picture(
            paint=dict.fromkeys("bB", "#22262c") | dict.fromkeys("wW", "#fbfaf6"),
            faces=dict.fromkeys("bw", "") | dict.fromkeys("BW", "★"),
            clicks=lambda at, path: [[BOARD.names[square] for square in path]],
        ),
        setup=Setup(
            BOARD,
            ("bB", "wW"),
            play="move",
            total=pieces,
            captures=pieces - 1,
            promotes=True,
            fewest=1,
            layout="sets side",
            example=Pieces(Cells(), Cells(), Cells(), Cells(), 0),
            relative=True,
            colours="half turn",
        ),
    )
