"""Rush Hour, by Nob Yoshigahara, in the notation of Michael Fogleman's database of its boards.

Published: the default board is the example in Fogleman's solver, `rush`, and takes his 49 moves.
The hardest boards in his database take his 60 moves, and 51 without walls. His clusters are larger
than our counts of positions, since he lets play go on past the goal.
"""

import re
from collections.abc import Iterator

from strongsolve.kit import Blocks, Cells, Game, SpecError, Value

FAMILY = "puzzle"

Traffic = tuple[int, ...]  # each vehicle's first cell
Slide = tuple[int, int]  # a vehicle, and where its first cell goes

BOARD = "BBBCDE/FGGCDE/F.AADE/HHI.../.JI.KK/.JLLMM"


def game(board: str = BOARD, red: str = "A", steps: bool = False) -> Game:
    """Slide vehicles along their lanes, until the red car is at the right edge.

    A puzzle, in which a slide of any length is one move, or with `steps` each cell of it. The
    `board`, like a position, is its rows with or without `/`: a capital for each vehicle, `.` or
    `o` for an empty cell, and `x` for a wall. `board=@FILE` reads it from a file. `red` is the red
    car's letter. A move is `A+2`, to the right or down, or `A-2`.
    """
    # A line of Fogleman's database has a number on each side of its board.
    blocks = Blocks(re.sub(r"^\s*\d+\s(.*)\s\d+\s*$", r"\1", board), lanes=True, wall="x", gap="o")
    grid, covers, car = blocks.board, blocks.covers, blocks.letters.find(red)
    if len(red) != 1 or car < 0 or blocks.start[car] + 1 not in covers[car][blocks.start[car]]:
        raise SpecError(f"the board needs a red car, {red}, in a row: `red=` gives its letter")
    edge = Cells(row[-1] for row in grid.rows)

    def moves(at: Traffic) -> Iterator[Slide]:
        taken = Cells(cell for vehicle, first in enumerate(at) for cell in covers[vehicle][first])
        for vehicle, origin in enumerate(at):
            cover = covers[vehicle]
            for ray in grid.rays[origin]:
                for to in ray[:1] if steps else ray:
                    if not cover[to] or cover[to] & taken - cover[origin]:
                        break
                    yield vehicle, to

    def primitive(at: Traffic) -> Value:
        return Value.WIN if covers[car][at[car]] & edge else Value.UNDECIDED

    def move_text(at: Traffic, slide: Slide) -> str:
        vehicle, to = slide
        (x, y), (to_x, to_y) = grid.coordinates[at[vehicle]], grid.coordinates[to]
        return f"{blocks.letters[vehicle]}{to_x - x + y - to_y:+}"

    paint, way_out = (
        {red: "#d62728", "x": "#444444"},
        grid.rows[blocks.start[car] // len(grid.rows[0])][-1:],
    )
    return blocks.puzzle(moves, primitive, move_text, paint, goal=way_out)
