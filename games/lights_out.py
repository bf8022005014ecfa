"""Lights Out, the electronic puzzle from Tiger Toys.

Published: 8,388,608 of the 5x5 boards can be solved, which is one in four, and none of them needs
more than 15 presses. The count at each distance is that of OEIS A079873, but for its
476,104 at distance 7, which is a misprint: only 467,104 makes its terms add up.
"""

from strongsolve.kit import Cells, Commentary, Game, Picture, Setup, Value, rectangle, require_range

FAMILY = "puzzle"

Lights = tuple[Cells]  # those that are on


def game(size: int = 5, torus: bool = False) -> Game:
    """Press a light to switch it and its four neighbours, until all are off.

    A puzzle on a square of side `size`. On a `torus` the edges wrap round, as in Mini Lights Out,
    which has `size=4`. It starts with all the lights on, but every board can be looked up, and one
    that cannot be solved is a loss. A position is the rows, with `o` for a light that is on, as in
    `oo.../o..../...../...../.....`, and a move is the light pressed, `a5`.
    """
    require_range("size", size, 2, 7)
    board = rectangle(size, size, diagonals=False)
    switched = [Cells(board.neighbours[cell]) | {cell} for cell in board.cells]
    for first, *_, last in board.lines if torus else ():
        switched[first] |= {last}
        switched[last] |= {first}
    cells = board.cells

    def do_move(lights: Lights, cell: int) -> Lights:
        return (lights[0] ^ switched[cell],)

    return Game(
        start=(Cells(cells),),
        moves=lambda lights: cells,
        do_move=do_move,
        primitive=lambda lights: Value.UNDECIDED if lights[0] else Value.WIN,
        players=1,
        legal=lambda lights: True,
        parents=lambda lights: (do_move(lights, cell) for cell in cells),  # a press undoes itself
        move_text=lambda lights, cell: board.names[cell],
        setup=Setup(board, "o", play="any", layout="sets", symmetries=True),
        picture=Picture(paint={"o": "#ffd500"}),
        commentary=Commentary(ending="Every light is off"),
    )
