"""`draw_tree`: a picture of a game's tree, in the format that a file's name asks for."""

import io
import os
from typing import NamedTuple

from strongsolve.api import Database
from strongsolve.db.drafts import drafting, output_path
from strongsolve.kit.errors import StrongsolveError
from strongsolve.kit.game import Position
from strongsolve.scripts.pictures import radial as rings
from strongsolve.scripts.pictures import style, tree_figure, tree_text
from strongsolve.scripts.pictures.game_tree import Tree, grow

_MOST_PIXELS = 24e6


class Drawn(NamedTuple):
    """What a picture holds. It is `whole` if no move was left out."""

    depth: int
    nodes: int
    whole: bool


def draw_tree(
    database: Database,
    path: str | os.PathLike[str],
    position: str | Position | None = None,
    *,
    depth: int | None = None,
    merge: bool = False,
    radial: bool = False,
) -> Drawn:
    """Draw the play from a position into an `.svg`, `.png`, `.pdf`, `.html` or `.dot` file.

    `depth` is in plies, and is by default the most that can be read. `merge` joins equal
    positions into a graph. `radial` draws rings of values rather than nodes.
    """
    output = output_path(path, (".svg", ".png", ".pdf", ".html", ".dot"))
    form = output.suffix.lower()[1:]
    if depth is not None and depth < 0:
        raise StrongsolveError(f"a depth is 0 or more, not {depth}")
    if radial and (merge or form == "dot"):
        raise StrongsolveError("a radial picture has no nodes: it can be neither merged nor DOT")
    kind = rings if radial else tree_text if form in ("html", "dot") else tree_figure
    tree = grow(database, position, depth, merge, kind.MOST_MOVES, kind.fits)
    with drafting(output) as draft:
        draft.write_bytes(_rendered(tree, form, radial))
    return Drawn(tree.depth, len(tree.nodes), not any(node.cut for node in tree.nodes))


def _rendered(tree: Tree, form: str, radial: bool) -> bytes:
    if form in ("html", "dot") and not radial:
        return (tree_text.as_html if form == "html" else tree_text.as_dot)(tree).encode()
    with style.styled(), io.BytesIO() as file:
        figure = rings.radial_figure(tree) if radial else tree_figure.tree_figure(tree)
        dpi = min(200, int((_MOST_PIXELS / figure.get_size_inches().prod()) ** 0.5))
        style.save(figure, file, "svg" if form == "html" else form, dpi)
        if form != "html":
            return file.getvalue()
        drawing = file.getvalue().decode()
    return tree_text.page(tree.game, "", drawing[drawing.index("<svg") :]).encode()
