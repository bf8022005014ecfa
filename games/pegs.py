"""Peg solitaire, a traditional puzzle.

Published: from the centre of the English board, jumps reach 187,636,299 positions, or 23,475,688 up
to symmetry, and 1,679,072 of those can be solved. The counts after each number of jumps are those
of George Bell (OEIS A112737 and A112738) and Robin Houston (A335656).
"""

from collections.abc import Iterator

from strongsolve.kit import (
    Cells,
    Commentary,
    Game,
    Geometry,
    Setup,
    SpecError,
    Value,
    rectangle,
    require_range,
    triangle,
)

FAMILY = "puzzle"

Pegs = tuple[Cells]


def holes_of(board: str, side: int | None) -> Geometry:
    if board == "triangle":
        require_range("side", 5 if side is None else side, 3, 8)
        return triangle(side or 5)
    if board not in ("english", "french"):
        raise SpecError(f"board must be english, french or triangle, not {board!r}")
    if side is not None:
        raise SpecError("only board=triangle has a `side`")
    corners = {file + rank for file in "abfg" for rank in "1267"}
    kept = {"b2", "b6", "f2", "f6"} if board == "french" else set()
    return rectangle(7, 7, diagonals=False).without(sorted(corners - kept))


def game(
    board: str = "english",
    side: int | None = None,
    hole: str | None = None,
    finish: str | None = None,
) -> Game:
    """Jump a peg over its neighbour, which is removed, until one is left.

    A puzzle, in which each jump is a move. The `board` is `english` (33 holes), `french` (37), or a
    `triangle` whose `side` is 5 unless given. At the start only `hole` is empty: the centre, `d4`,
    or the triangle's apex, `a1`. The last peg must stand there too, unless `finish` names another
    hole or is `any`. A position is the rows, `./oo/ooo/oooo/ooooo`, and a move is `a3-a1`.
    """
    holes = holes_of(board, side)
    empty = holes.cell(hole or ("a1" if holes.style == "hexagons" else "d4"))
    last = holes.cells if finish == "any" else [holes.cell(finish) if finish else empty]
    goals = Cells(last)
    # The peg that jumps and the one that it takes; and those two with the hole beyond.
    jumps = [(Cells(run[:2]), Cells(run)) for line in holes.runs(3) for run in (line, line[::-1])]

    def moves(pegs: Pegs) -> Iterator[Cells]:
        return (line for pair, line in jumps if pegs[0] & line == pair)

    def primitive(pegs: Pegs) -> Value:
        return Value.WIN if len(pegs[0]) == 1 and pegs[0] <= goals else Value.UNDECIDED

    def move_text(pegs: Pegs, line: Cells) -> str:
        origin, _, target = sorted(line, reverse=max(line) in pegs[0])
        return f"{holes.names[origin]}-{holes.names[target]}"

    turns = [turn for turn in holes.symmetries if all(turn[cell] in goals for cell in goals)]
    return Game(
        start=(Cells(holes.cells) - {empty},),
        moves=moves,
        do_move=lambda pegs, line: (pegs[0] ^ line,),
        primitive=primitive,
        players=1,
        move_text=move_text,
        commentary=Commentary(
            ending=lambda pegs: "One peg is left" * (primitive(pegs) == Value.WIN)
        ),
        setup=Setup(
            holes, "o", play="move", captures=[1], layout="sets", symmetries=turns, sparse=True
        ),
    )
