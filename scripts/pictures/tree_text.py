"""A game tree as text for other programs: a page whose nodes fold, or Graphviz's DOT."""

from html import escape

from strongsolve.db.answers import worth_text
from strongsolve.db.cells import printable
from strongsolve.scripts.pictures.game_tree import Node, Tree
from strongsolve.scripts.pictures.style import INK, LOOKS
from strongsolve.scripts.pictures.tree_figure import label_lines, legend_title

MOST_MOVES = 5000
_MOST_DEPTH = 150  # browsers flatten what is nested much deeper
_MOST_UNFOLDED = 300

_TREE_CSS = """
ul { list-style: none; margin: 0 0 0 .6em; padding-left: 1.2em; border-left: 1px solid #bbb }
li { margin: .2em 0; white-space: nowrap }
summary { cursor: pointer; width: fit-content }
.node { display: inline-block; padding: .1em .5em; border: 1px solid #222; border-radius: .3em }
.leaf { margin-left: 1.05em } .cut { border-style: dashed } .best { font-weight: bold }
:target { outline: 3px solid #06c }
"""


def fits(tree: Tree) -> bool:
    return tree.depth <= _MOST_DEPTH


def page(title: str, css: str, body: str) -> str:
    """A whole page, which needs no other file and runs no script."""
    return (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(printable(title))}</title>\n"
        f"<style>body {{ font: 15px/1.4 system-ui, sans-serif; margin: 1.5em; color: {INK} }}\n"
        f"h1 {{ font-size: 1.4em; overflow-wrap: anywhere }}{css}</style></head>\n"
        f"<body><h1>{escape(printable(title))}</h1>\n{body}\n</body></html>\n"
    )


def as_html(tree: Tree) -> str:
    """In a merged tree, a position is unfolded where it first arises, and linked to elsewhere."""
    owners: dict[Node, tuple[Node, int] | None] = {tree.nodes[0]: None}
    for node in tree.nodes:
        for n, (_, child) in enumerate(node.edges):
            owners.setdefault(child, (node, n))
    unfolded = (
        tree.nodes[_MOST_UNFOLDED].depth - 1 if len(tree.nodes) > _MOST_UNFOLDED else _MOST_DEPTH
    )

    def item(node: Node, way: str, owned: bool) -> str:
        answer = node.answer
        words = f"<code>{escape(printable(answer.position))}</code> {worth_text(answer)}"
        name = f' id="n{node.number}"' if owned else ""
        classes = f"node {answer.value}{' cut' if node.cut else ''}"
        box = f'{way}<span class="{classes}"{name}>{words}</span>'
        if not owned or not node.edges:
            link = "" if owned else f' <a href="#n{node.number}">shown elsewhere</a>'
            return f'<li><span class="leaf">{box}{link}</span></li>'
        children = [
            item(
                child,
                f'<code class="{"best" if move.best else "move"}">'
                f"{escape(printable(move.move))}</code> ",
                owners[child] == (node, n),
            )
            for n, (move, child) in enumerate(node.edges)
        ]
        state, inside = " open" if node.depth < max(unfolded, 1) else "", "\n".join(children)
        return f"<li><details{state}><summary>{box}</summary><ul>\n{inside}</ul></details></li>"

    colours = "".join(
        f".{name} {{ background: {look.fill}; color: {look.ink} }}\n"
        for name, look in LOOKS.items()
    )
    keys = " ".join(f'<span class="node {name}">{name}</span>' for name in LOOKS)
    meaning = legend_title(tree).replace("Thick lines", "Bold")
    legend = f'<p class="legend">{keys} {meaning} Click a node to fold or unfold it.</p>'
    return page(
        tree.game, _TREE_CSS + colours, f"{legend}\n<ul>{item(tree.nodes[0], '', True)}</ul>"
    )


def as_dot(tree: Tree) -> str:
    key = ", ".join(f"{name[0].upper()}: {name}" for name in LOOKS)
    lines = [
        "digraph game {",
        f"  label={_quoted(tree.game, key, legend_title(tree))};",
        "  node [shape=box, fontname=monospace, fontsize=10];",
        "  edge [fontsize=9];",
    ]
    for node in tree.nodes:
        look, outline = LOOKS[str(node.answer.value)], "filled,dashed" if node.cut else "filled"
        lines.append(
            f'  n{node.number} [label={_quoted(*label_lines(node))}, style="{outline}", '
            f'fillcolor="{look.fill}", fontcolor="{look.ink}", '
            f"tooltip={_quoted(f'{node.answer.position}: {worth_text(node.answer)}')}];"
        )
        lines += [
            f"  n{node.number} -> n{child.number} "
            f"[label={_quoted(move.move)}, penwidth={2 if move.best else 0.6}];"
            for move, child in node.edges
        ]
    return "\n".join([*lines, "}\n"])


def _quoted(*lines: str) -> str:
    # Graphviz reads entities in plain labels too.
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    return '"' + "\\n".join(printable(line).translate(escapes) for line in lines) + '"'
