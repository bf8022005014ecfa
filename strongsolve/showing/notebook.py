"""A position and its moves as HTML, for a notebook."""

from html import escape

from strongsolve.db.lookup import Lookup
from strongsolve.kit.game import Position
from strongsolve.showing.scene import Scene, moved, tag
from strongsolve.showing.turns import Standing, Turn, turn_of
from strongsolve.showing.verdicts import Outlook

MOST_MOVES = 40


def position_html(lookup: Lookup, position: Position, title: str = "") -> str:
    turn = turn_of(lookup, position, Standing())
    if turn.result:
        status = escape(f"Game over: {turn.result}. {turn.ending}")
    else:
        # Where a position does not tell who is to move, only the start is known to be the first's.
        is_known = turn.answer.side or (turn.players[1:] and position == lookup.game.start)
        mover = f"{turn.players[turn.standing.side].name} to move: " if is_known else ""
        status = escape(mover) + _pill(turn.outlook)
    lines = [tag("b", escape(title)), tag("code", escape(turn.answer.position)), status]
    left = "".join(tag("div", line, style="margin-bottom: 4px") for line in lines) + _board(turn)
    style = "display: flex; flex-wrap: wrap; gap: 16px; align-items: start"
    return tag("div", tag("div", left), _moves(turn), style=style)


def svg_of(scene: Scene, *more: str, most: tuple[int, int] = (360, 320)) -> str:
    *_, width, height = scene.frame
    scale = min(most[0] / width, most[1] / height, 0.7)
    size = {"width": round(scale * width), "height": round(scale * height)}
    frame = " ".join(map(str, scene.frame))
    return tag("svg", *scene.shapes, *more, viewBox=frame, font_family="sans-serif", **size)


def _board(turn: Turn) -> str:
    if not turn.board:
        return tag("pre", escape(turn.diagram))
    scene, badges = turn.board.scene, dict[str, str]()
    for option in turn.options:
        for first, *_ in option.gesture.ways:
            badges.setdefault(first, option.badge)
    return svg_of(scene, *(moved(*scene.spots[name][1:3], one) for name, one in badges.items()))


def _moves(turn: Turn) -> str:
    cells = [
        tag("span", escape(option.label + " ★" * option.is_best)) + _pill(option.outlook)
        for option in turn.options[:MOST_MOVES]
    ]
    if more := len(turn.options[MOST_MOVES:]):
        cells.append(f"and {more:,} more")
    row = "display: flex; justify-content: space-between; gap: 10px; padding: 1px 0"
    rows = (tag("div", cell, style=row) for cell in cells)
    return tag("div", *rows, style=f"columns: {-(-len(cells) // 14) or 1}; white-space: nowrap")


def _pill(outlook: Outlook) -> str:
    style = f"background: {outlook.colour}; color: #fff; padding: 0 8px; border-radius: 1em"
    return tag("span", escape(outlook.words), style=style)
