"""A declared board in a figure. The axes' units are inches, and y runs down."""

from collections.abc import Collection, Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D

from strongsolve.kit.boards.geometry import Geometry
from strongsolve.kit.boards.sketch import sketch_of
from strongsolve.scripts.pictures.seen import Seen
from strongsolve.scripts.pictures.style import INK, SHADE

_MARGIN = 0.6  # from the outermost cells' middles, in cells
_CELLS = {
    "squares": Path.unit_rectangle().transformed(Affine2D().translate(-0.5, -0.5)),
    "hexagons": Path.unit_regular_polygon(6).transformed(Affine2D().scale(3**-0.5)),
}
_DOT, _DISC = Path.circle(radius=0.1), Path.circle(radius=0.38)
_PIECES = ((INK, "white"), ("white", INK), ("#9a9a9a", "black"))  # a disc and its letter, by owner


def extent(geometry: Geometry, inches: float, most: float) -> tuple[float, float, float]:
    """The size of a cell, and a board's width and height, neither of which is over `most`."""
    sketch = sketch_of(geometry)
    width, height = sketch.width + 2 * _MARGIN, sketch.height + 2 * _MARGIN
    unit = min(inches, most / max(width, height))
    return unit, unit * width, unit * height


def draw_board(
    axes: Axes,
    seen: Seen,
    corner: tuple[float, float],
    unit: float,
    fills: Mapping[int, str] | None = None,
    shaded: Collection[int] = (),
) -> list[tuple[float, float]]:
    """Draw from the top left `corner`, filling or shading some cells. Gives each cell's middle."""
    geometry, marks = seen.notation.geometry, seen.arrangement.marks
    sketch = sketch_of(geometry)
    frame = Affine2D().translate(_MARGIN, _MARGIN).scale(unit).translate(*corner)

    def add(paths: Sequence[Path], **look: Any) -> None:
        look.setdefault("linewidth", min(0.5, 3 * unit))
        where = frame + axes.transData
        collection = PathCollection(paths, edgecolor=INK, zorder=4, transform=where, **look)
        axes.add_collection(collection, autolim=False)

    def placed(shape: Path, cells: Collection[int]) -> list[Path]:
        return [Path(np.add(shape.vertices, sketch.points[cell]), shape.codes) for cell in cells]

    fills = fills or {}
    if geometry.style == "points":
        # The lines would be lost on the darker colours of a tree's boxes.
        reach = np.add((sketch.width, sketch.height), 1.1)
        sheet = Affine2D().scale(*reach).translate(-0.55, -0.55)
        add([Path.unit_rectangle().transformed(sheet)], facecolor="white", linewidth=0)
        # A shaded disc would look like a piece.
        add(placed(_CELLS["squares"], shaded), facecolor=SHADE, linewidth=0)
        add([Path([sketch.points[a], sketch.points[b]]) for a, b in sketch.links], facecolor="none")
        add(placed(_DOT, geometry.cells), facecolor=INK)
        add(placed(_DISC, fills), facecolor=[*fills.values()])
    else:
        colours = [fills.get(cell, SHADE if cell in shaded else "white") for cell in geometry.cells]
        add(placed(_CELLS[geometry.style], geometry.cells), facecolor=colours)
    for letter in sorted(set(marks) - {"."}):
        cells = [cell for cell in geometry.cells if marks[cell] == letter]
        disc, ink = _PIECES[seen.owner(letter)]
        add(placed(_DISC, cells), facecolor=disc)
        add(placed(_outline(letter), cells), facecolor=ink, linewidth=0)
    return [(x, y) for x, y in frame.transform(sketch.points)]


@cache
def _outline(letter: str) -> Path:
    """As a shape, which is many times quicker than text on the hundreds of boards of a tree."""
    shape = TextPath((0, 0), letter, size=0.56, prop=FontProperties(weight="bold"))
    box = shape.get_extents()
    centred = Affine2D().translate(-(box.x0 + box.x1) / 2, -(box.y0 + box.y1) / 2).scale(1, -1)
    return Path(centred.transform(shape.vertices), shape.codes)
