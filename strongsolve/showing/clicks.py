"""The cells to click for each move, as they follow from what it changes."""

from collections import Counter
from itertools import chain

from strongsolve.kit.boards.changes import Change
from strongsolve.showing.seen import Seen

_MOST_STEPS = 2


def clicks(seen: Seen, changes: dict[str, Change]) -> dict[str, list[str]]:
    """For each move, by its text. What it takes is clicked only if there is a choice.

    One that shifts many pieces, or one of the other side's, has no cell that plainly stands for it.
    """
    names, joined, tops = seen.notation.geometry.names, bool(seen.picture.joined), seen.tops
    side = seen.arrangement.side
    theirs = "" if side is None else seen.notation.letters[1 - side]
    runs = {move: _carried(change, joined) for move, change in changes.items()}
    shared = Counter(runs.values())
    for move, run in runs.items():
        steps = changes[move].steps
        if len(steps) > _MOST_STEPS or any(tops[source] in theirs for source, _ in steps):
            runs[move] = ()
        elif not joined and (not run or shared[run] > 1):
            runs[move] = run + changes[move].removed or changes[move].turned
    # An author may name a move for the cell that is pressed, which no change need show.
    return {
        move: [move] if move in names else [names[c] for c in run] for move, run in runs.items()
    }


def _carried(change: Change, joined: bool) -> tuple[int, ...]:
    steps = change.steps
    if joined:
        return (*chain(*steps[:1]), *change.drops, *chain(*steps[1:]))
    moved = steps[0] if len(steps) == 1 else tuple(target for _, target in steps)
    return moved + change.drops
