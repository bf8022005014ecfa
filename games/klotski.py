"""Klotski, or L'Âne Rouge, a traditional puzzle of sliding blocks.

Published: the classic start takes Martin Gardner's 81 moves. The usual count of 25,955 positions
lets play go on past the goal, and `goal=none` gives it. Stopping there leaves 24,635.
"""

from collections.abc import Iterator

from strongsolve.kit import Blocks, Cells, Game, SpecError, Value

FAMILY = "puzzle"

Places = tuple[int, ...]  # each block's first cell, the largest block's first

BOARD = "BAAC/BAAC/DEEF/DGHF/I..J"


def game(board: str = BOARD, goal: str | None = None, steps: bool = False) -> Game:
    """Slide the blocks, until the largest is at the middle of the bottom edge.

    A puzzle, in which a move takes one block anywhere that it can reach, or with `steps` one cell.
    The `board`, like a position, is the rows, with a letter for each block, of any shape. Like
    blocks are not told apart, so all are lettered afresh after each move. A block is at the first
    cell of its top row: a move is `b2-b1`. `goal` names another cell for the largest, or is `none`.
    """
    blocks = Blocks(board, alike=True)
    box, covers = blocks.board, blocks.covers
    if covers[1:] and max(map(len, covers[1])) == max(map(len, covers[0])):
        raise SpecError("the board needs one block that is larger than the others, for the goal")
    lowest = [fits for row in box.rows if (fits := [cell for cell in row if covers[0][cell]])][-1]
    target = -1 if goal == "none" else box.cell(goal) if goal else lowest[(len(lowest) - 1) // 2]
    if target >= 0 and not covers[0][target]:
        raise SpecError(f"the largest block does not fit at {goal}")

    def moves(at: Places) -> Iterator[tuple[int, int]]:
        taken = Cells(cell for block, first in enumerate(at) for cell in covers[block][first])
        for block, origin in enumerate(at):
            cover, reached = covers[block], [origin]
            for here in reached:
                for to in box.neighbours[here] if here == origin or not steps else ():
                    if cover[to] and cover[to] & taken <= cover[origin] and to not in reached:
                        reached.append(to)
                        yield block, to

    def primitive(at: Places) -> Value:
        return Value.WIN if at[0] == target else Value.UNDECIDED

    home = covers[0][target] if target >= 0 else ()
    return blocks.puzzle(moves, primitive, paint={"A": "#d62728"}, goal=home)
