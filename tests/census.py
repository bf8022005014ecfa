"""Statistics by a plain breadth-first walk over a game's own positions."""

from collections import Counter
from graphlib import CycleError, TopologicalSorter

import naive

from strongsolve import Value


def key_of(game, position, unique):
    images = game.symmetries(position) if unique and game.symmetries else ()
    return min(int(game.hash(image)) for image in (position, *images))


def walk(game, start, unique):
    """{key: (ply, a position with that key)}"""
    graph, found, rim, seen, ply = naive.explore(game, [start]), {}, [start], {start}, 0
    while rim:
        for position in rim:
            found.setdefault(key_of(game, position, unique), (ply, position))
        rim, ply = {child for p in rim for _, child, _ in graph[p]} - seen, ply + 1
        seen |= rim
    return graph, found


def games(graph, start):
    children = {position: [child for _, child, _ in graph[position]] for position in graph}
    counts = {}
    try:
        for position in TopologicalSorter(children).static_order():
            counts[position] = sum(counts[child] for child in children[position]) or 1
    except CycleError:
        return None
    return counts[start]


def assert_counts(database, start=None, **settings):
    """Every reachable statistic is the naive one, merged and not."""
    game = database.game
    start = game.start if start is None else start
    for unique in (False, True):
        stats = database.stats(unique=unique, **settings)
        graph, found = walk(game, start, unique)
        # Counts leave out the points already won, as `unhash` does.
        answers = {key: database.probe(game.unhash(key)) for key in found}
        plies = Counter((found[key][0], str(answer.value)) for key, answer in answers.items())
        counted = {(row["ply"], name): row[name] for row in stats.plies for name in stats.values}
        assert +Counter(counted) == plies
        assert +Counter(stats.values) == Counter(str(answer.value) for answer in answers.values())
        assert {
            (name, length): count
            for name, table in stats.remoteness.items()
            for length, count in table.items()
        } == Counter(
            (str(a.value), a.remoteness) for a in answers.values() if a.remoteness is not None
        )
        assert stats.margins == Counter(a.margin for a in answers.values() if game.scoring)
        moves = [len(graph[position]) for _, position in found.values()]
        assert (stats.positions, stats.primitive) == (len(found), moves.count(0))
        assert (stats.moves, stats.greatest_branching) == (sum(moves), max(moves))
        assert stats.merged == len({key_of(game, position, True) for position in graph})
        apart = len({key_of(game, position, False) for position in graph})
        assert stats.reachable in (apart, None if unique else apart)
        assert stats.games == games(graph, start)
        wins = [a.margin or a.remoteness for a in answers.values() if a.value == Value.WIN]
        assert {a.margin or a.remoteness for a in stats.longest} == set(sorted(wins)[-1:])
