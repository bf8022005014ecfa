"""Connect Four on any small board.

Published: 5x4 is a tie, with 3,945,711 positions; 5x5 is a tie, with 69,763,700; and 6x4 is a loss
in 24, with 94,910,577 (counts from John Tromp's Connect Four page, and lengths from
ChristopheSteininger/c4).

A hash is a board's shape (its columns' heights), then which of its stones are the mover's.
Shapes are ordered by their number of stones, which makes the tiers.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from math import comb

import numpy as np

from strongsolve.kit import (
    Board,
    Game,
    Grid,
    IllegalPositionError,
    Picture,
    SpecError,
    Tier,
    Value,
    find_range,
    lowest_bit,
    pdep,
    pext,
    popcount,
    rectangle,
    require_range,
    subsets,
)

FAMILY = "lines"

MOST_SHAPES = 7**8
PAINT = {"X": "#d8392b", "O": "#f5c518"}


def game(width: int = 5, height: int = 4, line: int = 4) -> Game:
    """Drop a stone into a column. The first with `line` stones in a row wins.

    Rows, columns and diagonals count. A full board with no line is a tie. A position is a
    board, `...../...../..O../..XX. O`, or the columns played so far, `334`, `3 3 4` or `3,3,4`.
    In `334 -1`, a line of Pascal Pons's test sets, the second number is a score, and is ignored. A
    move is a column, counted from 1, and moves may be written in any of those ways.
    """
    require_range("width", width, 1, 9)
    require_range("line", line, 1, 26)
    grid = Grid(width, height)
    if (height + 1) ** width > MOST_SHAPES or grid.cells > 48:
        raise SpecError(f"a board of {width}x{height} is too large: 8x6 is about the limit")
    cells, full, bottom, left = grid.cells, grid.full, grid.row(0), grid.column(0)
    has_line, rack = grid.line_finder(line), rectangle(width, height)

    # Every shape, as a bitboard, at the index that its heights spell in base height + 1.
    shapes = np.zeros(1, np.int64)
    for column in range(width):
        stacks = [(left & (1 << n * width) - 1) << column for n in range(height + 1)]
        shapes = (shapes[:, None] | np.array(stacks)).ravel()
    stones_of = np.bitwise_count(shapes)
    order = np.argsort(stones_of, kind="stable")
    ordered_shapes = shapes[order]
    colourings = np.array([comb(n, n // 2) for n in range(cells + 1)])
    first_hash = np.empty_like(shapes)
    first_hash[order] = colourings[stones_of[order]].cumsum() - colourings[stones_of[order]]
    first_shape = np.searchsorted(stones_of[order], np.arange(cells + 1))
    tier_starts = first_hash[order[first_shape]]
    sizes = np.bincount(stones_of) * colourings
    rank, unrank = subsets(cells)

    def moves(board: Board) -> Iterator[int]:
        """The cells where a stone can land, as single bits."""
        occupied = board[0] | board[1]
        landing = (occupied << width | bottom) & ~occupied & full
        while landing:
            yield landing & -landing
            landing &= landing - 1

    def do_move(board: Board, stone: int) -> Board:
        own, other, side = board
        return other, own | stone, 1 - side

    def primitive(board: Board) -> Value:
        own, other, _ = board
        if has_line(other):
            return Value.LOSE
        return Value.TIE if own | other == full else Value.UNDECIDED

    def hash_board(board: Board) -> int:
        occupied, shape = board[0] | board[1], 0
        for column in range(width):
            shape = shape * (height + 1) + popcount(occupied & left << column)
        return int(first_hash[shape]) + rank(pext(board[0], occupied))

    def unhash_board(number: int) -> Board:
        stones = find_range(tier_starts, number)
        shape, colours = divmod(number - int(tier_starts[stones]), int(colourings[stones]))
        occupied = int(ordered_shapes[first_shape[stones] + shape])
        own = pdep(unrank(colours, stones // 2), occupied)
        return own, occupied ^ own, stones & 1

    def column_of(board: Board, stone: int) -> str:
        return str(lowest_bit(stone) % width + 1)

    def play_columns(columns: Iterable[str]) -> Board:
        board = (0, 0, 0)
        for ply, column in enumerate(columns, 1):
            if has_line(board[1]):
                raise IllegalPositionError(f"the game is over before move {ply}")
            stones = [stone for stone in moves(board) if column_of(board, stone) == column]
            if not stones:
                raise IllegalPositionError(f"at move {ply}, column {column} is full or missing")
            board = do_move(board, stones[0])
        return board

    def columns_in(text: str) -> str:
        """A line of Pascal Pons's test sets is the columns, and then a score that is no move."""
        words = text.split()
        if len(words) == 2 and words[0].isdigit() and re.fullmatch("[+-]?[0-9]{1,2}", words[1]):
            two_moves = re.fullmatch("[1-9] [1-9]", " ".join(words))
            if abs(int(words[1])) <= cells // 2 and not two_moves:
                return words[0]
        return "".join(words)

    def translate_moves(board: Board, words: list[str]) -> list[str]:
        # In `3,0` the 0 is likelier a column counted from 0 than a score, and is refused.
        if len(words) == 2 and len(words[0]) > 1 and columns_in(" ".join(words)) == words[0]:
            words = words[:1]
        return [column for word in words for column in (word if word.isdigit() else [word])]

    def parse(text: str) -> Board:
        if re.fullmatch(r"[0-9\s]+(,\s*[+-]?[0-9]+\s*)+", text):
            return play_columns(translate_moves((0, 0, 0), text.replace(",", " ").split()))
        if (columns := columns_in(text)).isdigit() or not columns:
            return play_columns(columns)
        own, other, side = grid.parse_alternating(text)
        if (own | other) >> width & ~(own | other):
            raise IllegalPositionError("a stone has an empty cell below it")
        if has_line(own):
            raise IllegalPositionError("play went on after a line was made")
        return own, other, side

    def diagram(board: Board) -> str:
        rows = [*grid.text(board)[:-2].split("/"), "123456789"[:width]]
        return "\n".join("    " + " ".join(row) for row in rows)

    return Game(
        start=(0, 0, 0),
        moves=moves,
        do_move=do_move,
        primitive=primitive,
        hash=hash_board,
        unhash=unhash_board,
        tiers=[Tier(int(size), [n + 1] if n < cells else []) for n, size in enumerate(sizes)],
        symmetries=grid.symmetries(grid.permutations()[:1]),
        position_text=grid.text,
        parse=parse,
        move_text=column_of,
        translate_moves=translate_moves,
        diagram=diagram,
        picture=Picture(rack, "XO", grid.marks, paint=PAINT, columns=True, lines=rack.runs(line)),
        sides=("X", "O"),
        turn=lambda board: board[2],
        evaluate=_evaluator(grid, line),
    )


def _evaluator(grid: Grid, line: int) -> Callable[[Board], int]:
    """Counts threats, the empty cells that would complete a line, and then central stones."""
    width, height, full, bottom = grid.width, grid.height, grid.full, grid.row(0)
    odd_rows = sum(grid.row(row) for row in range(0, height, 2))
    runs, lines_through = np.zeros((4, 2), np.int64), np.zeros(grid.cells, np.int64)
    for direction, (right, up) in enumerate(((1, 0), (0, 1), (1, 1), (-1, 1))):
        step = up * width + right
        for cell in range(width * (height - up * (line - 1))):
            if 0 <= cell % width + right * (line - 1) < width:
                runs[direction] = step, runs[direction, 1] | 1 << cell
                lines_through[cell + step * np.arange(line)] += 1
    # Bit n of a cell's number of lines is in plane n.
    weights = np.minimum(lines_through, 15)
    planes = np.array([(weights >> n & 1) @ (1 << np.arange(grid.cells)) for n in range(4)])

    def threats(stones: int) -> int:
        found = 0
        for direction in range(4):
            step, complete, one_short = int(runs[direction, 0]), int(runs[direction, 1]), 0
            for distance in range(line):
                here = stones >> distance * step
                one_short, complete = one_short & here | complete, complete & here
            for distance in range(line):
                found |= one_short << distance * step
        return found

    def evaluate(board: Board) -> int:
        own, other, side = board
        empty = full & ~(own | other)
        landing = ((own | other) << width | bottom) & empty
        ours, theirs = threats(own) & empty, threats(other) & empty
        if ours & landing:
            return 1000
        if popcount(theirs & landing) > 1 or theirs & landing & theirs >> width:
            return -1000
        # When the board fills up, the odd rows fall to X and the even ones to O.
        our_rows = ~odd_rows if side else odd_rows
        score = 16 * (popcount(ours) + popcount(ours & our_rows))
        score -= 16 * (popcount(theirs) + popcount(theirs & ~our_rows))
        for n in range(4):
            score += popcount(own & int(planes[n])) - popcount(other & int(planes[n])) << n
        return score

    return evaluate
