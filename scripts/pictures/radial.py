"""GAMESMAN's recursive picture: a position's value on the rim, and its moves' further in."""

from collections import defaultdict
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from matplotlib.collections import PatchCollection
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Wedge

from strongsolve.db.cells import printable
from strongsolve.scripts.pictures import style
from strongsolve.scripts.pictures.game_tree import Node, Tree

MOST_MOVES = 5000
_MOST_RINGS = 24
_INCHES, _HOLE, _RIM = 6.0, 0.16, 0.08
_OUTLINED = 0.012  # the least arc that is wide enough for an outline


class _Sector(NamedTuple):
    first: Fraction  # of a full turn, clockwise from the top
    last: Fraction
    value: str
    label: str
    node: Node


def fits(tree: Tree) -> bool:
    return tree.depth <= _MOST_RINGS


def radial_figure(tree: Tree) -> Figure:
    figure = Figure((_INCHES, _INCHES + 0.8), layout="constrained")
    axes, root = figure.subplots(), tree.nodes[0]
    axes.set(xlim=(-1.01, 1.01), ylim=(-1.01, 1.01), aspect="equal")
    axes.set_axis_off()
    axes.set_title(style.clipped(printable(f"{tree.game}, from {root.answer.position}"), 90))
    worth = f"{printable(root.answer.position)}: {style.short_worth(root.answer)}"
    ring = [_Sector(Fraction(0), Fraction(1), str(root.answer.value), worth, root)]
    radii = [1.0, *np.linspace(1 - _RIM, _HOLE, tree.depth + 1).tolist()]
    wedges, outlines = defaultdict(list), [Circle((0, 0), 1)]
    for depth in range(tree.depth + 1):
        outer, inner = radii[depth], radii[depth + 1]
        for sector in _runs(ring):
            wedges[sector.value].append(_wedge(sector, outer, inner))
        for sector in ring:
            arc, radius = 2 * np.pi * float(sector.last - sector.first) * inner, (outer + inner) / 2
            if arc > _OUTLINED:
                outlines.append(_wedge(sector, outer, inner))  # type: ignore[arg-type]
            label = style.clipped(sector.label, 14 if depth else 30)
            if min(arc, 3 * (outer - inner)) > 0.024 * (len(label) + 1) or not depth:
                angle = np.pi * float(sector.first + sector.last) if depth else 0
                look = style.LOOKS[sector.value]
                backing = {"facecolor": look.fill, "linewidth": 0, "pad": 0.8}
                words = {"ha": "center", "va": "center", "size": 7, "color": look.ink}
                axes.text(
                    radius * np.sin(angle), radius * np.cos(angle), label, words, bbox=backing
                )
        ring = [part for sector in ring for part in _split(sector)]
    for value, patches in wedges.items():
        axes.add_collection(PatchCollection(patches, **style.painted(value, linewidth=0)))
    axes.add_collection(
        PatchCollection(outlines, facecolor="none", edgecolor=style.INK, linewidth=0.3)
    )
    title = (
        "The rim is the value for the side to move. Each ring inward is one ply on,\n"
        "and has each move's value for the player who makes it."
    )
    style.add_legend(figure, wedges, title)
    return figure


def _split(sector: _Sector) -> list[_Sector]:
    edges = sector.node.edges
    share = (sector.last - sector.first) / max(len(edges), 1)
    return [
        _Sector(
            sector.first + n * share,
            sector.first + (n + 1) * share,
            str(move.value),
            printable(move.move),
            child,
        )
        for n, (move, child) in enumerate(edges)
    ]


def _runs(ring: list[_Sector]) -> list[_Sector]:
    """Neighbours of one value as one sector, which leaves no seams."""
    runs: list[_Sector] = []
    for sector in ring:
        if runs and (runs[-1].last, runs[-1].value) == (sector.first, sector.value):
            runs[-1] = runs[-1]._replace(last=sector.last)
        else:
            runs.append(sector)
    return runs


def _wedge(sector: _Sector, outer: float, inner: float) -> Wedge:
    angles = (float(90 - 360 * sector.last), float(90 - 360 * sector.first))
    return Wedge((0, 0), outer, *angles, width=outer - inner)
