"""The rules of folded.h5, whose numbering has hands, a counter, two kinds and a twist."""

from strongsolve import Game, Value
from strongsolve.kit import Setup, rectangle

BOARD = rectangle(3, 2)


def game():
    """Drop on your own row, or step. A step onto an enemy takes it. Three steps tie."""

    def moves(position):
        cells, hands, _, side = position
        own = "xX" if side == 0 else "oO"
        for cell in BOARD.cells:
            if cells[cell] in own:
                yield from ((cell, to, 0) for to in BOARD.neighbours[cell] if cells[to] not in own)
            elif cells[cell] == "." and cell in BOARD.rows[side]:
                yield from ((None, cell, n) for n in (2 * side, 2 * side + 1) if hands[n])

    def do_move(position, move):
        (*cells,), (*hands,), steps, side = position
        origin, target, kind = move
        if origin is None:
            cells[target], hands[kind] = "xXoO"[kind], 0
        else:
            cells[origin], cells[target], steps = ".", cells[origin], steps + 1
        return tuple(cells), tuple(hands), steps, 1 - side

    def primitive(position):
        cells, hands, steps, side = position
        if not list(moves(position)) or ("XO"[side] not in cells and not hands[2 * side + 1]):
            return Value.LOSE
        return Value.TIE if steps == 3 else Value.UNDECIDED

    setup = Setup(
        BOARD,
        ("xX", "oO"),
        play="drop or move",
        count=1,
        captures=1,
        counters={"steps": lambda now: {now, min(now + 1, 3)}},
        layout="cells hands steps side",
        symmetries="mirror",
        colours="flip",
    )
    start = (".",) * 6, (1, 1, 1, 1), 0, 0
    return Game(start=start, moves=moves, do_move=do_move, primitive=primitive, setup=setup)
