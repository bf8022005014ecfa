"""Games written the ordinary way, with no hash: strongsolve against a solver that uses a dict.

Each solve is a process of its own, with nothing cached. Memory is the peak of all its processes
together, with shared pages counted once. Other game files may be given by their specs.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from strongsolve import Game, Value

FORMS = ("string", "tuple", "dataclass", "pair", "chain")
LINES = [
    [(row + n * down) * 4 + column + n * across for n in range(3)]
    for row in range(4)
    for column in range(4)
    for down, across in ((0, 1), (1, 0), (1, 1), (1, -1))
    if row + 2 * down < 4 and 0 <= column + 2 * across < 4
]


@dataclass(frozen=True)
class Board:
    own: frozenset
    other: frozenset


def game(form: str = "string") -> Game:
    """Three in a row on 15 cells of a 4x4 board, in three forms; and two games of heaps."""
    lines, cells = [line for line in LINES if 15 not in line], range(15)

    def on_cells(start, empty, marks, put):
        def primitive(board):
            for a, b, c in lines:
                if board[a] != empty and board[a] == board[b] == board[c]:
                    return Value.LOSE
            return Value.UNDECIDED if empty in board else Value.TIE

        return Game(
            start=start,
            moves=lambda board: [cell for cell in cells if board[cell] == empty],
            do_move=lambda board, cell: put(board, cell, marks[board.count(empty) % 2]),
            primitive=primitive,
        )

    if form == "string":
        return on_cells("." * 15, ".", "OX", lambda b, n, mark: b[:n] + mark + b[n + 1 :])
    if form == "tuple":
        return on_cells((0,) * 15, 0, (2, 1), lambda b, n, mark: (*b[:n], mark, *b[n + 1 :]))
    if form == "dataclass":
        sets = [frozenset(line) for line in lines]

        def over(board):
            if any(line <= board.other for line in sets):
                return Value.LOSE
            return Value.UNDECIDED if len(board.own | board.other) < 15 else Value.TIE

        return Game(
            start=Board(frozenset(), frozenset()),
            moves=lambda board: [n for n in cells if n not in board.own and n not in board.other],
            do_move=lambda board, cell: Board(board.other, board.own | {cell}),
            primitive=over,
        )
    steps = [(1, 0), (0, 1), (1, 1), (2, 0), (0, 2), (2, 1)]
    return Game(
        start=(999, 999) if form == "pair" else (999_999, 0),
        moves=lambda heaps: [step for step in steps if step[0] <= heaps[0] and step[1] <= heaps[1]],
        do_move=lambda heaps, step: (heaps[0] - step[0], heaps[1] - step[1]),
        primitive=lambda heaps: Value.LOSE if heaps == (0, 0) else Value.UNDECIDED,
    )


def solve_by_dict(rules: Game) -> dict:
    """Wins and losses with their remoteness. Ties are left with the draws, which saves it time."""
    parents, open_moves, known, queue = {rules.start: []}, {}, {}, deque([rules.start])
    while queue:
        position = queue.popleft()
        if value := rules.primitive(position):
            known[position] = value, 0
            continue
        children = [rules.do_move(position, move) for move in rules.moves(position)]
        open_moves[position] = len(children)
        for child in children:
            if child not in parents:
                parents[child] = []
                queue.append(child)
            parents[child].append(position)
    queue.extend(position for position, (value, _) in known.items() if value != Value.TIE)
    while queue:
        value, remoteness = known[child := queue.popleft()]
        for parent in parents[child]:
            if parent not in known:
                open_moves[parent] -= 1
                if value == Value.LOSE or not open_moves[parent]:
                    known[parent] = Value.WIN if value == Value.LOSE else Value.LOSE, remoteness + 1
                    queue.append(parent)
    return known


def watched(command: list[object], cache: str) -> tuple[float, int, str]:
    """Seconds, peak bytes and what was printed."""
    import psutil

    began, peak = time.perf_counter(), 0
    words = ["env", f"STRONGSOLVE_CACHE={cache}", *map(str, command)]
    with psutil.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as run:
        while run.poll() is None:
            with suppress(psutil.Error):
                family = run.children()
                sizes = [one.memory_full_info().uss for one in family]
                peak = max(peak, run.memory_info().rss + sum(sizes))
            time.sleep(0.05)
        if run.returncode:
            sys.exit(f"{' '.join(words)} failed")
        return time.perf_counter() - began, peak, run.stdout.read()


def main() -> None:
    from measure import PROGRAM, megabytes, print_row

    from strongsolve.games import load

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("specs", nargs="*", default=FORMS, help=f"or some of {', '.join(FORMS)}")
    parser.add_argument("--by-dict", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.by_dict:
        rules = load(args.specs[0]).game
        print(str(solve_by_dict(rules).get(rules.start, ["none"])[0]), end="")
        return
    print_row("game", "positions", "time", "peak memory", "by a dict", "its memory", header=True)
    for name in args.specs:
        spec = f"{__file__}:form={name}" if name in FORMS else name
        with tempfile.TemporaryDirectory() as folder:
            ours = watched([*PROGRAM, "solve", spec, "-o", Path(folder, "db.h5"), "--json"], folder)
            theirs = watched([sys.executable, __file__, "--by-dict", spec], folder)
        result = json.loads(ours[2])
        if theirs[2] != (result["value"] if result["value"] in ("win", "lose") else "none"):
            sys.exit(f"{name}: the two solvers disagree")
        figures = [
            text for run in (ours, theirs) for text in (f"{run[0]:.1f} s", megabytes(run[1]))
        ]
        print_row(Path(name).name, f"{result['positions']:,}", *figures)


if __name__ == "__main__":
    main()
