"""Which sectors a game has, and its tiers: the sectors that lead to each other in a circle.

A sector's number is even if the first side is to move. Its *twin* has the colours exchanged, and
the number next to it. The numbers and the order of the tiers are part of the file format.
"""

from collections.abc import Iterable, Mapping
from itertools import islice
from math import prod

from strongsolve.kit.boards.pieces import ANY, Pieces, Sector
from strongsolve.kit.errors import SpecError

MOST_SECTORS, MOST_LINKS = 100_000, 5_000_000


class Sectors:
    """With `colours`, twins share their slots. If the positions are `blind`, twins are one."""

    def __init__(self, pieces: Pieces, start: Sector | None, colours: bool, blind: bool) -> None:
        following = _reached(pieces, start)
        are_alike = len(pieces.letters[0]) == len(pieces.letters[1])

        def even(sector: Sector) -> Sector:
            return (
                pieces.exchanged(sector) if sector.side and are_alike else sector._replace(side=0)
            )

        places = {sector: n for n, sector in enumerate(sorted({*map(even, following)}))}
        self.numbers = {sector: 2 * places[even(sector)] + sector.side for sector in following}
        present = set(self.numbers.values())
        twins = {n for n in present if n & 1 and n - 1 in present and (colours or blind)}
        if blind:
            self.numbers = {sector: n - (n in twins) for sector, n in self.numbers.items()}
        self.count = 2 * len(places)
        self.twins = set() if blind else twins  # the odd one of each pair
        self.by_number = {n: sector for sector, n in self.numbers.items() if sector.side == n & 1}

        graph: dict[int, set[int]] = {n: set() for n in sorted(present - twins)}
        for sector, others in following.items():
            graph[self.stored(self.numbers[sector])].update(
                self.stored(self.numbers[other]) for other in others
            )
        self.tiers = [sorted(graph)] if pieces.play == ANY else _circles(graph)
        self._tier_of = tier_of = {
            n: tier for tier, members in enumerate(self.tiers) for n in members
        }
        self.leads_to = [
            sorted({tier_of[other] for n in members for other in graph[n]})
            for members in self.tiers
        ]
        if pieces.play == ANY:
            self.leads_to = [[0]]

        # For each sector: the one in its tier from which a piece may have stepped to it.
        before = {
            n: earlier
            for n, sector in self.by_number.items()
            if (earlier := self.numbers.get(pieces.passed(sector))) is not None
            and tier_of[self.stored(earlier)] == tier_of[self.stored(n)]
        }
        self.before = {n: before[n] for n in before if n | 1 not in self.twins or n ^ 1 in before}

    def may_follow(self, number: int, other: int) -> bool:
        """Whether the tiers let a move lead from one sector to the other."""
        return (
            self._tier_of[self.stored(other)] in self.leads_to[self._tier_of[self.stored(number)]]
        )

    def stored(self, number: int) -> int:
        """The sector whose slots hold this one's positions."""
        return number - (number in self.twins)


def _reached(pieces: Pieces, start: Sector | None) -> dict[Sector, set[Sector]]:
    """Each sector, with those that follow it."""
    _require_few(prod(len(rule) for rule in pieces.counters.values() if not callable(rule)))
    if pieces.play == ANY:
        every = _few(pieces.every_sector(with_hands=True))
        if start and start not in every:
            raise SpecError("the start has more in hand than `count`, or is outside `counters`")
        return {sector: set() for sector in every}
    waiting = [start] if start else _few(pieces.every_sector(with_hands=False))
    if not start:
        sides = range(pieces.sides)
        waiting = [one for one in waiting if all(pieces.is_enough(one, side) for side in sides)]
    following: dict[Sector, set[Sector]] = {}
    links = 0
    while waiting:
        if (sector := waiting.pop()) not in following:
            following[sector] = set(pieces.following(sector))
            waiting += following[sector]
            _require_few(len(following))
            if (links := links + len(following[sector])) > MOST_LINKS:
                raise SpecError(
                    "a ply may change the counts and counters in too many ways: give each counter "
                    "a function, as in lambda n: [0, n + 1] if n < 50 else [], or write play='any'"
                )
    if not following:
        raise SpecError("the setup allows no position: `fewest` is more than `count`")
    return following


def _few(sectors: Iterable[Sector]) -> list[Sector]:
    listed = list(islice(sectors, MOST_SECTORS + 1))
    _require_few(len(listed))
    return listed


def _require_few(count: int) -> None:
    if count > MOST_SECTORS:
        raise SpecError(
            f"the pieces, hands and counters have over {MOST_SECTORS:,} combinations of counts: "
            "lower `count`, or give each counter an end. Each letter of `pieces` is a kind of piece"
        )


def _circles(graph: Mapping[int, set[int]]) -> list[list[int]]:
    """The strongly connected components, in the order of their least members (Kosaraju)."""
    finished, seen = [], set[int]()
    for root in graph:
        path = [] if root in seen else [(root, iter(graph[root]))]
        seen.add(root)
        while path:
            if (onward := next((n for n in path[-1][1] if n not in seen), None)) is None:
                finished.append(path.pop()[0])
            else:
                seen.add(onward)
                path.append((onward, iter(graph[onward])))
    sources: dict[int, list[int]] = {n: [] for n in graph}
    for n, others in graph.items():
        for other in others:
            sources[other].append(n)
    circles = []
    for root in reversed(finished):
        if root in seen:
            seen.remove(root)
            circle = [root]
            for member in circle:
                new = seen.intersection(sources[member])
                seen -= new
                circle += new
            circles.append(sorted(circle))
    return sorted(circles)
