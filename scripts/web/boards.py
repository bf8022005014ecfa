"""A board as data, for the route `view`."""

from typing import Any

from strongsolve.showing.scene import ink_on
from strongsolve.showing.seen import Seen


def board_object(seen: Seen) -> dict[str, Any]:
    """Lengths are in cells, and y runs down."""
    notation, (*_, side), has_colours, picture, hands, _ = seen
    geometry, sketch = notation.geometry, seen.sketch

    def piece(letter: str) -> dict[str, Any]:
        look: dict[str, Any] = {"letter": letter, "owner": seen.owner(letter)}
        if letter in picture.paint:
            look |= {"paint": picture.paint[letter], "ink": ink_on(picture.paint[letter])}
        return look | ({"size": seen.size(letter)} if seen.size(letter) < 1 else {})

    return {
        "style": geometry.style,
        "cells": [
            {"name": name, "x": x, "y": y, "piece": piece(stack[-1]) if stack else None}
            | ({"covered": [*map(piece, stack[:-1])]} if stack[1:] else {})
            for name, (x, y), stack in zip(geometry.names, sketch.points, seen.stacks, strict=True)
        ],
        "blocks": [
            {"cells": one.cells, "bonds": seen.bonds(one)}
            for one in seen.pieces
            if seen.is_block(one.letter)
        ],
        "links": sketch.links,
        "ends": sketch.ends,
        "labels": [label._asdict() for label in sketch.labels],
        "named": picture.labels and not sketch.labels,
        "hands": [piece(x) | {"count": n} for x, n in hands.items()],
        "counters": notation.shown(seen.arrangement),
        "sides": notation.sides if has_colours else (),
        "side": side,
    }
