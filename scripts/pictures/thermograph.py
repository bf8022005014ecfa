"""Draws a game's thermograph, with values growing to the left as is the custom."""

from fractions import Fraction
from pathlib import Path

from matplotlib.figure import Figure

from strongsolve.db.drafts import drafting
from strongsolve.kit.errors import StrongsolveError
from strongsolve.scripts.pictures import style
from strongsolve.theory import ShortGame

_LARGEST = 1 << 40  # in steps of the finest fraction; beyond it floats would blur the corners
_MOST_TICKS = 9


def draw(game: ShortGame, path: Path) -> None:
    with style.styled(), drafting(path) as draft:
        style.save(_figure(game), draft, path.suffix.lower()[1:])


def _figure(game: ShortGame) -> Figure:
    left, right, temperature, mean = game.thermograph
    values, taxes = ({corner[axis] for corner in left + right} for axis in (1, 0))
    if max(map(abs, values | taxes)) * max(x.denominator for x in values | taxes) > _LARGEST:
        raise StrongsolveError("this thermograph's numbers are too large or too fine to draw")
    foot = max(float(temperature), 0.0)
    top = 1.35 * foot or 1.0
    figure = Figure((1.3 * style.COLUMN_INCHES, style.COLUMN_INCHES), layout="constrained")
    axes = figure.subplots()
    for wall, label, colour in (left, "Left", "#0072b2"), (right, "Right", "#d55e00"):
        if len(wall) > 1:
            xs, ts = [float(x) for _, x in wall], [float(t) for t, _ in wall]
            axes.plot(xs, ts, color=colour, linewidth=2, label=f"{label}'s wall")
    axes.plot([float(mean)] * 2, [foot, top], color="black", linewidth=2, label="mast")
    margin = float(max(values) - min(values)) / 8 or 1.0
    axes.set_xlim(float(max(values)) + margin, float(min(values)) - margin)
    axes.set_ylim(0, top)
    for set_ticks, corners, first, span in (
        (axes.set_xticks, values, mean, max(values) - min(values)),
        (axes.set_yticks, taxes, max(taxes), max(taxes)),
    ):
        ticks = _spaced([first, min(corners), max(corners), *sorted(corners)], span / _MOST_TICKS)
        set_ticks([float(tick) for tick in ticks], [str(tick) for tick in ticks])
    axes.set_title(f"{style.clipped(str(game), 56)}\ntemperature {temperature}, mean {mean}")
    axes.set(xlabel="value", ylabel="temperature")
    axes.grid(color="0.88")
    figure.legend(frameon=False, loc="outside lower center", ncols=3)
    return figure


def _spaced(ticks: list[Fraction], gap: Fraction) -> list[Fraction]:
    """The ticks, in order of importance, less those whose labels would run into an earlier one."""
    kept: list[Fraction] = []
    for tick in ticks:
        if all(abs(tick - other) > gap for other in kept):
            kept.append(tick)
    return sorted(kept)
