"""A game's tree, or its graph, grown ply by ply for as long as a picture can hold it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, partial

from strongsolve.api import Database
from strongsolve.db.answers import Answer, MoveAnswer
from strongsolve.kit.errors import StrongsolveError
from strongsolve.kit.game import Position
from strongsolve.scripts.pictures.seen import seen_in
from strongsolve.scripts.summaries import unit_text
from strongsolve.showing.seen import Seen


@dataclass(eq=False)
class Node:
    number: int
    depth: int
    answer: Answer
    seen: Seen | None  # if the game declares its board
    edges: list[tuple[MoveAnswer, "Node"]] = field(default_factory=list)  # best first
    cut: bool = False  # it has moves, which are not shown


@dataclass(frozen=True)
class Tree:
    """`nodes` are in the order of their depth, so the root is first."""

    game: str
    merged: bool
    nodes: list[Node]
    unit: str  # of remoteness

    @property
    def depth(self) -> int:
        return max(node.depth + bool(node.edges) for node in self.nodes)

    @property
    def values(self) -> set[str]:
        return {str(node.answer.value) for node in self.nodes}


def grow(
    database: Database,
    position: str | Position | None,
    depth: int | None,
    merge: bool,
    most_moves: int,
    fits: Callable[[Tree], bool],
) -> Tree:
    """The tree to a depth. With none given, it is the deepest that fits."""
    moves_of, answer_of = cache(database.moves), cache(database.probe)
    seen_of, first = cache(partial(seen_in, database)), database.probe(position)
    root = Node(0, 0, first, seen_of(first.position))
    tree = Tree(database.info()["game"], merge, [root], unit_text(database))
    known = {root.answer.position: root}
    nodes, rim, plies, moves = tree.nodes, [root], 0, 0
    while rim and plies != depth:
        count = len(nodes)
        for node in rim:
            moves += len(moves_of(node.answer.position))
            if moves > most_moves:
                break
            for move in moves_of(node.answer.position):
                child = known.get(move.position) if merge else None
                if child is None:
                    child = known[move.position] = Node(
                        len(nodes), plies + 1, answer_of(move.position), seen_of(move.position)
                    )
                    nodes.append(child)
                node.edges.append((move, child))
        if moves > most_moves or not fits(tree):
            if depth is not None:
                raise StrongsolveError(
                    f"a picture of depth {depth} would be too large to read: depth {plies} fits"
                )
            del nodes[count:]
            for node in rim:
                node.edges.clear()
            break
        rim, plies = nodes[count:], plies + 1
    for node in rim:
        node.cut = bool(moves_of(node.answer.position))
    return tree
