"""Othello on small boards.

Published: 4x4 loses by 8, with 62,789 positions (an independent naive search).

The hash is the board in base 3, and the side to move.
"""

import re
from collections.abc import Iterator

import numpy as np

from strongsolve.kit import (
    Board,
    Commentary,
    Game,
    Grid,
    IllegalPositionError,
    Picture,
    SpecError,
    Value,
    lowest_bit,
    popcount,
    rectangle,
    require_range,
)

FAMILY = "scoring"

PASS = 0
MOST_CELLS = 39  # 2 * 3**39 is just below 2**63
CHUNK = 8  # cells that one look-up turns to base 3, or back
CORNER_WORTH = 4
WRITTEN_MOVE = "[a-s][0-9]{1,2}|pass|pa|ps|--"


def game(width: int = 4, height: int = 4) -> Game:
    """Place a disc to enclose lines of the other side's, and turn those over.

    Pass only when you must. The game ends when neither side can move, and the margin is the
    difference in discs. A position is a board, `..../.OX./.XO./.... X`, and a move is a cell, `b4`,
    or `pass`. The side to move is always given. A board has up to 39 cells: 6x6 fits a 63-bit hash,
    and 8x8 does not. On an odd side, the first discs lie left of or below the middle.

    Rows count from the bottom. They count from the top in a transcript, which may also stand for a
    position: moves that run together, `A2A3B4`, or several from the start whose first is legal
    only so. Passes between moves may be left out.
    """
    require_range("width", width, 2, 19)
    require_range("height", height, 2, 19)
    if width * height > MOST_CELLS:
        raise SpecError(
            f"a board of {width}x{height} has more positions than a 63-bit hash can number: "
            f"the limit is {MOST_CELLS} cells, as in 6x6"
        )
    grid = Grid(width, height)
    full, chunks, longest = grid.full, -(-grid.cells // CHUNK), max(width, height) - 2
    inner = full & ~grid.column(0) & ~grid.column(width - 1)
    corners = full & ~inner & (grid.row(0) | grid.row(height - 1))
    # Each line's step, and the cells that a disc enclosed along it can lie on.
    lines = ((1, inner), (width, full), (width - 1, inner), (width + 1, inner))
    low = (height // 2 - 1) * width + width // 2 - 1
    x_cells, o_cells = {low, low + width + 1}, {low + 1, low + width}
    start = (sum(1 << cell for cell in x_cells), sum(1 << cell for cell in o_cells), 0)
    # Other images of a position cannot be reached from the start.
    keeping_start = [
        image
        for image in grid.permutations()
        if all({image[cell] for cell in cells} == cells for cells in (x_cells, o_cells))
    ]
    ternary = np.array([int(f"{bits:b}", 3) for bits in range(1 << CHUNK)])
    digits = np.arange(3**CHUNK)[:, None] // 3 ** np.arange(CHUNK) % 3
    ones, twos = ((digits == digit) @ (1 << np.arange(CHUNK)) for digit in (1, 2))

    def runs(ends: int, discs: int, step: int) -> tuple[int, int]:
        """The unbroken runs of `discs` that go up from `ends`, and those that go down."""
        up = down = 0
        for _ in range(longest):
            up |= (ends | up) << step & discs
            down |= (ends | down) >> step & discs
        return up, down

    def places(own: int, other: int) -> int:
        beyond = 0
        for step, cells in lines:
            up, down = runs(own, other & cells, step)
            beyond |= up << step | down >> step
        return beyond & full & ~(own | other)

    def moves(board: Board) -> Iterator[int]:
        """The cells where a disc can go, as single bits."""
        cells = places(board[0], board[1])
        if not cells:
            yield PASS
        while cells:
            yield cells & -cells
            cells &= cells - 1

    def do_move(board: Board, disc: int) -> Board:
        own, other, side = board
        turned = 0
        for step, cells in lines:
            up, down = runs(disc, other & cells, step)
            turned |= (up if up << step & own else 0) | (down if down >> step & own else 0)
        return other ^ turned, own | turned | disc, 1 - side

    def primitive(board: Board) -> Value:
        own, other, _ = board
        return Value.UNDECIDED if places(own, other) or places(other, own) else Value.TIE

    def final_points(board: Board) -> int:
        return popcount(board[0]) - popcount(board[1])

    def evaluate(board: Board) -> int:
        """Corners and a choice of moves count for more than discs, which can still be turned."""
        own, other, _ = board
        choice = popcount(places(own, other)) - popcount(places(other, own))
        held = popcount(own & corners) - popcount(other & corners)
        return CORNER_WORTH * held + choice + int(final_points(board) / 4)

    def hash_board(board: Board) -> int:
        number = 0
        for chunk in range(chunks - 1, -1, -1):
            own, other = board[0] >> chunk * CHUNK & 255, board[1] >> chunk * CHUNK & 255
            number = number * 3**CHUNK + int(ternary[own]) + 2 * int(ternary[other])
        return number << 1 | board[2]

    def unhash_board(number: int) -> Board:
        own, other, rest = 0, 0, number >> 1
        for chunk in range(chunks):
            rest, part = divmod(rest, 3**CHUNK)
            own |= int(ones[part]) << chunk * CHUNK
            other |= int(twos[part]) << chunk * CHUNK
        return own, other, number & 1

    def move_text(board: Board, disc: int, from_top: bool = False) -> str:
        row, column = divmod(lowest_bit(disc or 1), width)
        row = height - 1 - row if from_top else row
        return grid.cell_name(row * width + column) if disc else "pass"

    def named(board: Board, from_top: bool) -> dict[str, int]:
        legal = [] if primitive(board) else moves(board)
        return {move_text(board, disc, from_top): disc for disc in legal}

    def replay(board: Board, words: list[str], is_transcript: bool) -> Iterator[tuple[str, Board]]:
        """Each move's own name, and the board after it."""
        names = [name for word in words for name in _taken_apart(word.lower())]
        from_top = len(names) > len(words)
        if is_transcript and not from_top:
            from_top = names[0] in named(board, True).keys() - named(board, False).keys()
        for name in names:
            if name != "pass" and "pass" in named(board, from_top):
                yield "pass", (board := do_move(board, PASS))
            if name not in (legal := named(board, from_top)):
                raise IllegalPositionError(
                    f"illegal move {name[:20]!r} in {grid.text(board)!r}: "
                    + (f"the moves are {' '.join(legal)}" if legal else "the game is over")
                    + " (a transcript's rows count from the top)" * from_top
                )
            yield move_text(board, legal[name]), (board := do_move(board, legal[name]))

    def translate_moves(board: Board, words: list[str]) -> Iterator[str]:
        return (name for name, _ in replay(board, words, board == start and len(words) > 1))

    def parse(text: str) -> Board:
        if re.match(r"\s*[a-sA-S][0-9]", text):
            return [*replay(start, text.replace(",", " ").split(), True)][-1][1]
        own, other, side = grid.parse(text)
        if (start[0] | start[1]) & ~(own | other):
            raise IllegalPositionError("the four centre cells are never empty")
        return own, other, side

    return Game(
        start=start,
        moves=moves,
        do_move=do_move,
        primitive=primitive,
        final_points=final_points,
        hash=hash_board,
        unhash=unhash_board,
        symmetries=grid.symmetries(keeping_start) if keeping_start else None,
        position_text=grid.text,
        parse=parse,
        move_text=move_text,
        translate_moves=translate_moves,
        picture=Picture(
            rectangle(width, height),
            "XO",
            grid.marks,
            paint={"X": "#22262c", "O": "#fbfaf6"},
            ground={"#5f9b7c": range(grid.cells)},
        ),
        commentary=Commentary(
            score=lambda board: (popcount(board[0]), popcount(board[1])),
            ending=lambda board: "" if board[0] | board[1] == full else "Neither side can move",
        ),
        sides=("Black", "White"),
        turn=lambda board: board[2],
        pass_turn=lambda board: (board[1], board[0], 1 - board[2]),
        evaluate=evaluate,
    )


def _taken_apart(word: str) -> list[str]:
    """The moves that run together in a word, or else the word."""
    names = re.findall(WRITTEN_MOVE, word)
    if "".join(names) != word:
        return [word]
    return [name if name[-1].isdigit() else "pass" for name in names]
