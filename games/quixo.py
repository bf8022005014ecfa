"""Quixo, by the rules of Tanaka, Bonnet, Tixeuil and Tamura, "Quixo is solved" (2020).

Published: of all 3^16 boards, 26,434,489 are wins, 15,003,736 losses and 1,608,496 draws (that
paper, as reprinted in jautung/quixo490).
"""

from collections.abc import Iterator

import numpy as np

from strongsolve.kit import (
    Board,
    Game,
    Grid,
    Picture,
    Tier,
    Value,
    lowest_bit,
    rectangle,
    require_range,
    two_colours,
)

FAMILY = "lines"

TAKEN, ENTRY, PUSHED, UP, DOWN = range(5)


def slides(size: int) -> Iterator[tuple[int, int, int, int, int]]:
    """Each move: the cube taken, where it goes back in, the cubes pushed, and their shift."""
    for row, column in np.ndindex(size, size):
        if {row, column} & {0, size - 1}:
            taken = row * size + column
            ends = {row * size, row * size + size - 1, column, (size - 1) * size + column}
            for entry in sorted(ends - {taken}):
                step = (1 if entry // size == row else size) * (1 if entry < taken else -1)
                pushed = sum(1 << cell for cell in range(entry, taken, step))
                yield 1 << taken, 1 << entry, pushed, max(step, 0), max(-step, 0)


def game(size: int = 4) -> Game:
    """Push cubes in from the border to make a full line of your own.

    Rows, columns and diagonals count. Take a blank or own cube from the border, and push it back
    in, showing your mark, at another end of its row or column. If the side to move has a line, it
    has won, even when both sides have one; else the other side's line is a loss. Every board is
    legal, and counts merge the two colourings. A position is a board, `..OX/..../XOO./.... X`, and
    a move is the cube taken and the cell where it goes back in, `a1-a4`.
    """
    require_range("size", size, 2, 6)
    grid, shape = Grid(size, size), rectangle(size, size)
    cells, full = grid.cells, grid.full
    has_line = grid.line_finder(size)
    table = np.array(list(slides(size)))
    move_count = len(table)

    # A tier holds the boards with a cubes of one side and b of the other, whoever is to move.
    pairs = [(a, n - a) for n in range(cells + 1) for a in range(n // 2 + 1)]
    counts = [count for pair in pairs for count in sorted({pair, pair[::-1]})]
    rank, unrank, sizes = two_colours(cells, counts)

    def tier(a: int, b: int) -> Tier:
        reached = {(a, b), (a, b + 1), (min(a + 1, b), max(a + 1, b))}
        slots = sum(sizes[counts.index(count)] for count in {(a, b), (b, a)})
        return Tier(slots, [n for n, pair in enumerate(pairs) if pair in reached])

    def push(cubes: int, gone: int, pushed: int, up: int, down: int) -> int:
        return cubes & ~(gone | pushed) | (cubes & pushed) << up >> down

    def moves(board: Board) -> Iterator[int]:
        for move in range(move_count):
            if not board[1] & table[move, TAKEN]:
                yield move

    def do_move(board: Board, move: int) -> Board:
        own, other, side = board
        taken, pushed = int(table[move, TAKEN]), int(table[move, PUSHED])
        up, down = int(table[move, UP]), int(table[move, DOWN])
        own = push(own, taken, pushed, up, down) | int(table[move, ENTRY])
        return push(other, taken, pushed, up, down), own, 1 - side

    def primitive(board: Board) -> Value:
        own, other, _ = board
        return Value.WIN if has_line(own) else Value.LOSE if has_line(other) else Value.UNDECIDED

    def parents(board: Board) -> Iterator[Board]:
        # Taking a blank cube changes the tier, so only moves of an own cube are undone.
        own, other, side = board
        for move in range(move_count):
            entry = int(table[move, ENTRY])
            if other & entry:
                up, down = int(table[move, UP]), int(table[move, DOWN])
                landed = int(table[move, PUSHED]) << up >> down
                before = push(other, entry, landed, down, up) | int(table[move, TAKEN])
                yield before, push(own, entry, landed, down, up), 1 - side

    def legal(board: Board) -> bool:
        own, other, _ = board
        return not (own & other or (own | other) & ~full)

    def hash_board(board: Board) -> int:
        return rank(board[0], board[1])

    def unhash_board(number: int) -> Board:
        own, other = unrank(number)
        return own, other, 0

    def move_text(board: Board, move: int) -> str:
        return "-".join(grid.cell_name(lowest_bit(table[move, end])) for end in (TAKEN, ENTRY))

    return Game(
        start=(0, 0, 0),
        moves=moves,
        do_move=do_move,
        primitive=primitive,
        hash=hash_board,
        unhash=unhash_board,
        legal=legal,
        tiers=[tier(a, b) for a, b in pairs],
        symmetries=grid.symmetries(),
        parents=parents,
        pass_turn=lambda board: (board[1], board[0], 1 - board[2]),
        position_text=grid.text,
        parse=grid.parse,
        move_text=move_text,
        picture=Picture(
            shape,
            "XO",
            grid.marks,
            lines=shape.runs(size),
            clicks=lambda board, move: [move_text(board, move).split("-")],
        ),
        sides=("X", "O"),
        turn=lambda board: board[2],
    )
