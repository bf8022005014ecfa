"""Hex, the game of Piet Hein and John Nash, without the swap rule.

Published: the first player wins (Nash), and in misere play wins just on boards of even size
(Lagarias and Sleator).
"""

from collections.abc import Iterator
from dataclasses import replace

from strongsolve.kit import (
    Board,
    Commentary,
    Game,
    Grid,
    IllegalPositionError,
    Picture,
    Tier,
    Value,
    lowest_bit,
    popcount,
    rectangle,
    require_range,
    rhombus,
    two_colours,
)

FAMILY = "connection"


def game(size: int = 4) -> Game:
    """Mark an empty cell. X wins by joining top and bottom, and O left and right.

    A cell touches its four orthogonal neighbours, the cell up and right, and the cell down and
    left. There is no swap rule. A position is a board, `..../..O./.X../.... X`, and a move is a
    cell, `b2`. `size` goes up to 6.
    """
    require_range("size", size, 1, 6)
    grid = Grid(size, size)
    cells, full = grid.cells, grid.full
    bottom, top = grid.row(0), grid.row(size - 1)
    left, right = grid.column(0), grid.column(size - 1)
    # One tier for each number of marks. The mover never has more than the other side.
    rank, unrank, sizes = two_colours(cells, [(n // 2, n - n // 2) for n in range(cells + 1)])

    def joined(marks: int, side: int) -> bool:
        chain, grown = 0, marks & (left if side else bottom)
        while grown != chain:
            chain = grown
            rightwards, leftwards = (chain & ~right) << 1, (chain & ~left) >> 1
            above, below = (chain | rightwards) << size, (chain | leftwards) >> size
            grown = (chain | rightwards | leftwards | above | below) & marks
        return chain & (right if side else top) != 0

    def moves(board: Board) -> Iterator[int]:
        """The empty cells, as single bits."""
        empty = full & ~(board[0] | board[1])
        while empty:
            yield empty & -empty
            empty &= empty - 1

    def do_move(board: Board, mark: int) -> Board:
        own, other, side = board
        return other, own | mark, 1 - side

    def primitive(board: Board) -> Value:
        # A full board always has a winner.
        return Value.LOSE if joined(board[1], 1 - board[2]) else Value.UNDECIDED

    def unhash_board(number: int) -> Board:
        own, other = unrank(number)
        return own, other, popcount(own | other) & 1

    def parse(text: str) -> Board:
        own, other, side = grid.parse_alternating(text)
        if joined(own, side):
            raise IllegalPositionError(f"play went on after {'XO'[side]} had won")
        return own, other, side

    def diagram(board: Board) -> str:
        rows = grid.text(board)[:-2].split("/")
        lines = [f"{' ' * n}{size - n:2}  {' '.join(row)}" for n, row in enumerate(rows)]
        return "\n".join([*lines, " " * (size + 4) + " ".join("abcdef"[:size])])

    # Here rows count from the bottom, as on squares.
    shape = replace(rhombus(size, size), names=rectangle(size, size).names)
    edges = shape.rows[0], shape.rows[-1], shape.cells[::size], shape.cells[size - 1 :: size]
    return Game(
        start=(0, 0, 0),
        moves=moves,
        do_move=do_move,
        primitive=primitive,
        hash=lambda board: rank(board[0], board[1]),
        unhash=unhash_board,
        tiers=[Tier(slots, [n + 1] if n < cells else []) for n, slots in enumerate(sizes)],
        # The half turn. A reflection would swap the players.
        symmetries=grid.symmetries([range(cells - 1, -1, -1)]),
        position_text=grid.text,
        parse=parse,
        move_text=lambda board, mark: grid.cell_name(lowest_bit(mark)),
        diagram=diagram,
        picture=Picture(shape, "XO", grid.marks, goals={"X": edges[:2], "O": edges[2:]}),
        commentary=Commentary(aims=("joins top and bottom", "joins left and right")),
        sides=("X", "O"),
        turn=lambda board: board[2],
    )
