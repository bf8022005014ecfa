"""Dodgem, which Colin Vout invented in 1972, by the rules in Winning Ways.

Published: the first player wins on the 3x3 board (Berlekamp, Conway and Guy, Winning Ways). It
takes 19 plies, and play reaches 1,123 wins and 840 losses, as in GamesCrafters' GamesmanClassic.
The 4x4 and 5x5 boards are drawn (David desJardins, 1996).
"""

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from strongsolve.kit import Cells, Commentary, Game, Picture, Setup, Value, rectangle, require_range

FAMILY = "race"

Move: TypeAlias = tuple[int, Cells]  # a car, and the square that it goes to, if any


class Cars(NamedTuple):
    own: Cells
    other: Cells
    side: int


def game(size: int = 3, blocking: bool = False) -> Game:
    """Drive all your cars off the far side, across the enemy's path.

    Each side has `size` - 1 cars. X starts on the left edge and drives to the right, and O starts
    on the bottom edge and drives up. A car goes one square ahead or sideways, to an empty square,
    or ahead off the board. Whoever leaves the enemy's cars with no move loses, or with `blocking`
    wins. Endless play is a draw. A position is the rows from the top and the side: `X../X../.OO X`.
    Moves are `a3-b3` and `c3-off`.
    """
    require_range("size", size, 2, 7)
    board = rectangle(size, size, diagonals=False)
    progress = [[x for x, _ in board.coordinates], [y for _, y in board.coordinates]]
    onward = [
        [Cells(to for to in board.neighbours[cell] if far[to] >= far[cell]) for cell in board.cells]
        for far in progress
    ]
    backward = [
        [Cells(cell for cell in board.cells if to in ways[cell]) for to in board.cells]
        for ways in onward
    ]
    starts, exits = (
        [Cells(cell for cell in board.cells if far[cell] == edge) for far in progress]
        for edge in (0, size - 1)
    )

    def moves(at: Cars) -> Iterator[Move]:
        for car in at.own:
            for target in onward[at.side][car] - at.own - at.other:
                yield car, Cells() | {target}
            if car in exits[at.side]:
                yield car, Cells()

    def do_move(at: Cars, move: Move) -> Cars:
        return Cars(at.other, at.own - {move[0]} | move[1], 1 - at.side)

    def parents(at: Cars) -> Iterator[Cars]:
        mover, taken = 1 - at.side, at.own | at.other
        for car in at.other:
            for origin in backward[mover][car] - taken:
                yield Cars(at.other ^ {origin, car}, at.own, mover)
        if len(at.other) < size - 1:
            yield from (Cars(at.other | {car}, at.own, mover) for car in exits[mover] - taken)

    def primitive(at: Cars) -> Value:
        if not at.other:
            return Value.LOSE
        if any(True for _ in moves(at)):
            return Value.UNDECIDED
        return Value.LOSE if blocking and at.own else Value.WIN

    def move_text(at: Cars, move: Move) -> str:
        return f"{board.names[move[0]]}-{next((board.names[to] for to in move[1]), 'off')}"

    return Game(
        start=Cars(starts[0] - starts[1], starts[1] - starts[0], 0),
        moves=moves,
        do_move=do_move,
        primitive=primitive,
        parents=parents,
        move_text=move_text,
        sides=("Left", "Right"),
        picture=Picture(faces={"X": "→", "O": "↑"}, goals={"X": [[*exits[0]]], "O": [[*exits[1]]]}),
        commentary=Commentary(
            aims=("drives to the right", "drives up"),
            ending=lambda at: "" if at.other else "{other} has driven every car off",
        ),
        # The colours are not claimed, so that the totals are just what play reaches.
        setup=Setup(board, "XO", play="any", count=size - 1, layout="sets side", relative=True),
    )
