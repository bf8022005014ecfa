"""A declared board as the page needs it: what to draw, and the cells to click for each move."""

from collections import Counter
from typing import Any

from strongsolve.kit.boards.changes import Change
from strongsolve.kit.boards.sketch import sketch_of
from strongsolve.scripts.pictures.seen import Seen


def board_object(seen: Seen) -> dict[str, Any]:
    """Lengths are in cells, and y runs down."""
    notation, (marks, hands, counters, side), has_colours = seen
    geometry, sketch = notation.geometry, sketch_of(notation.geometry)

    def piece(letter: str) -> dict[str, Any]:
        return {"letter": letter, "owner": seen.owner(letter)}

    return {
        "style": geometry.style,
        "cells": [
            {"name": name, "x": x, "y": y, "piece": None if mark == "." else piece(mark)}
            for name, (x, y), mark in zip(geometry.names, sketch.points, marks, strict=True)
        ],
        "links": sketch.links,
        "labels": [label._asdict() for label in sketch.labels],
        "hands": [piece(x) | {"count": n} for x, n in zip(notation.held, hands, strict=True)],
        "counters": dict(zip(notation.counters, counters, strict=True)),
        "sides": notation.sides if has_colours else (),
        "side": side,
    }


def clicks(names: tuple[str, ...], changes: dict[str, Change]) -> dict[str, list[str]]:
    """For each move, by its text. What it takes is clicked only if there is a choice."""
    runs = {move: _carried(change) for move, change in changes.items()}
    shared = Counter(runs.values())
    for move, run in runs.items():
        if not run or shared[run] > 1:
            runs[move] = run + changes[move].removed or changes[move].turned
    # An author may name a move for the cell that is pressed, which no change need show.
    return {
        move: [move] if move in names else [names[c] for c in run] for move, run in runs.items()
    }


def _carried(change: Change) -> tuple[int, ...]:
    steps = change.steps
    moved = steps[0] if len(steps) == 1 else tuple(target for _, target in steps)
    return moved + change.drops
