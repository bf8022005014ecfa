"""Teeko, John Scarne's game of 1945, which Guy Steele solved in 1998.

Published: a draw, and with `advanced=true` a win, but only by a first drop in the centre (Steele's
summary of 1998).
"""

from collections.abc import Iterator

import numpy as np

from strongsolve.kit import (
    Board,
    Cells,
    Commentary,
    Game,
    Grid,
    IllegalPositionError,
    MalformedPositionError,
    Picture,
    Tier,
    Value,
    lowest_bit,
    popcount,
    rectangle,
    require_range,
    two_colours,
)

FAMILY = "lines"
ADDED_PARAMETERS = ("size",)

STONES = 4
PAINT = {"X": "#22262c", "O": "#d8392b"}


def game(advanced: bool = False, size: int = 5) -> Game:
    """Drop four stones, then step them like kings, to make a line or a square.

    Four in a row, column or diagonal wins, and so does a 2x2 square, during the drops too.
    `advanced` adds the corners of larger upright squares, and `size` is the board's side. Endless
    play is a draw, and counts merge the two colourings. A position is a board,
    `...../.XO../..X../...../..... O`, and a move is a drop, `c3`, or a step, `c3-d4`.
    """
    require_range("size", size, 4, 7)
    grid, shape = Grid(size, size), rectangle(size, size)
    full, has_line = grid.full, grid.line_finder(STONES)

    # For each cell the cells round it, and for each span the lower left corners of its squares.
    around = np.array([Cells(cells).bits for cells in shape.neighbours])
    spans = size if advanced else 2
    inner = ([n for n in shape.cells if max(divmod(n, size)) + span < size] for span in range(size))
    corners = np.array([Cells(cells).bits for cells in inner])

    # A tier holds the boards after so many drops. All steps stay in the last.
    last = 2 * STONES
    counts = [(drops // 2, drops - drops // 2) for drops in range(last + 1)]
    rank, unrank, sizes = two_colours(grid.cells, counts)

    def has_won(stones: int) -> bool:
        squares = 0
        for span in range(1, spans):
            pairs = stones & stones >> span
            squares |= pairs & pairs >> size * span & int(corners[span])
        return has_line(stones) | (squares != 0)

    def steps(stones: int, empty: int) -> Iterator[int]:
        while stones:
            targets = int(around[lowest_bit(stones)]) & empty
            while targets:
                yield stones & -stones | targets & -targets
                targets &= targets - 1
            stones &= stones - 1

    def moves(board: Board) -> Iterator[int]:
        # A move is the bitboard of the cells that it changes.
        own, other, _ = board
        empty = full ^ own ^ other
        if popcount(own) == STONES:
            yield from steps(own, empty)
        else:
            while empty:
                yield empty & -empty
                empty &= empty - 1

    def do_move(board: Board, move: int) -> Board:
        own, other, side = board
        return other, own ^ move, 1 - side

    def primitive(board: Board) -> Value:
        return Value.LOSE if has_won(board[1]) else Value.UNDECIDED

    def parents(board: Board) -> Iterator[Board]:
        own, other, side = board
        for move in steps(other if popcount(own) == STONES else 0, full ^ own ^ other):
            yield other ^ move, own, 1 - side

    def legal(board: Board) -> bool:
        # Drops alone reach every such board, so these are exactly the positions of real play.
        own, other, side = board
        mine, theirs = popcount(own), popcount(other)
        if own & other or (own | other) & ~full or side >> 1 or theirs > STONES:
            return False
        return (mine == theirs == STONES or mine + side == theirs) and not has_won(own)

    def hash_board(board: Board) -> int:
        return rank(board[0], board[1])

    def unhash_board(number: int) -> Board:
        own, other = unrank(number)
        return own, other, popcount(own | other) & 1

    def parse(text: str) -> Board:
        x, o, side = grid.read(text)
        if max(popcount(x), popcount(o)) > STONES:
            raise IllegalPositionError(f"each side has only {STONES} stones")
        if popcount(x | o) < last:
            return grid.parse_alternating(text)
        if side is None and not (has_won(x) or has_won(o)):
            raise MalformedPositionError("after the drops, end with the side to move: ' X' or ' O'")
        side = int(has_won(x)) if side is None else side
        if has_won(o if side else x):
            raise IllegalPositionError(f"{'XO'[side]} had won before the last move")
        return (o, x, 1) if side else (x, o, 0)

    def move_text(board: Board, move: int) -> str:
        ends = move & board[0], move & ~board[0]
        return "-".join(grid.cell_name(lowest_bit(end)) for end in ends if end)

    blocks = [shape.shapes((0, 0), (n, 0), (0, n), (n, n)) for n in range(1, spans)]
    figures = sum(blocks, shape.runs(STONES))
    return Game(
        start=(0, 0, 0),
        moves=moves,
        do_move=do_move,
        primitive=primitive,
        hash=hash_board,
        unhash=unhash_board,
        legal=legal,
        tiers=[Tier(slots, [min(drops + 1, last)]) for drops, slots in enumerate(sizes)],
        symmetries=grid.symmetries(),
        parents=parents,
        pass_turn=lambda board: (board[1], board[0], 1 - board[2]),
        position_text=grid.text,
        parse=parse,
        move_text=move_text,
        picture=Picture(shape, "XO", grid.marks, paint=PAINT, lines=figures),
        commentary=Commentary(ending="{other} has a line or a square"),
        sides=("X", "O"),
        turn=lambda board: board[2],
    )
