"""The sources of tiny games that declare their boards, one of each style, for the pictures."""

_IMPORTS = """
from strongsolve import Game, Value
from strongsolve.kit import Setup, graph, rectangle, triangle

def changed(cells, changes):
    return tuple(changes.get(cell, mark) for cell, mark in enumerate(cells))
"""

# Drop two men, then step. Whoever arrives at the hub takes any enemy, and one man left has lost.
_HUB = """
RIM = {"<b>": (0, 1), "$e$": (1, 0), "s&": (0, -1), "w": (-1, 0)}
BOARD = graph({**RIM, "hub": (0, 0)}, ["<b> $e$ s& w <b>", "<b> hub s&", "$e$ hub w"])

def moves(position):
    cells, hands, side = position
    for to in (cell for cell in BOARD.cells if cells[cell] == "."):
        if hands[side]:
            yield ((to, "LR"[side]),)
            continue
        enemies = [cell for cell in BOARD.cells if cells[cell] == "RL"[side]]
        for source in (cell for cell in BOARD.neighbours[to] if cells[cell] == "LR"[side]):
            step = (source, "."), (to, "LR"[side])
            yield from [(*step, (cell, ".")) for cell in enemies] if to == 4 else [step]

def do_move(position, move):
    cells, hands, side = position
    return changed(cells, dict(move)), changed(hands, {side: max(hands[side] - 1, 0)}), 1 - side

def primitive(position):
    cells, hands, side = position
    is_lost = cells.count("LR"[side]) + hands[side] < 2 or not any(moves(position))
    return Value.LOSE if is_lost else Value.UNDECIDED

def game():
    setup = Setup(
        BOARD, "LR", play="drop, then move", count=2, captures=1, layout="cells hands side"
    )
    start = (".",) * 5, (2, 2), 0
    return Game(start=start, moves=moves, do_move=do_move, primitive=primitive, setup=setup)
"""

_PEGS = """
BOARD = triangle(4)
JUMPS = [run[::way] for run in BOARD.runs(3) for way in (1, -1)]

def moves(cells):
    return [jump for jump in JUMPS if [cells[cell] for cell in jump] == [1, 1, 0]]

def primitive(cells):
    return Value.WIN if sum(cells) == 1 else Value.UNDECIDED if moves(cells) else Value.LOSE

def game():
    return Game(
        start=changed((1,) * 10, {1: 0}),
        moves=moves,
        do_move=lambda cells, jump: changed(cells, dict(zip(jump, (0, 0, 1)))),
        primitive=primitive,
        players=1,
        setup=Setup(BOARD, "o", play="move", captures=[1]),
    )
"""

# Each drops a small or a large piece beside a neutral one. The last to move wins.
_KINDS = """
def moves(position):
    cells, dropped, side = position
    return [(cell, mark) for cell in range(4) if cells[cell] == "." for mark in ("xX", "oO")[side]]

def game():
    return Game(
        start=(("N", ".", ".", "."), 0, 0),
        moves=moves,
        do_move=lambda p, move: (changed(p[0], dict([move])), p[1] + move[1].isupper(), 1 - p[2]),
        primitive=lambda position: Value.UNDECIDED if moves(position) else Value.LOSE,
        setup=Setup(
            rectangle(2, 2),
            ("xX", "oO", "N"),
            play="drop",
            counters={"large": range(4)},
            layout="cells large side",
        ),
    )
"""

SOURCES = {"hub": _IMPORTS + _HUB, "pegs": _IMPORTS + _PEGS, "kinds": _IMPORTS + _KINDS}
