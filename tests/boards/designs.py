"""Random boards and pieces, with the moves that they allow. Nothing here uses a derived function.

A position is an `At`, in true colours. A cell holds 0, or one more than the kind of its piece.
"""

from dataclasses import dataclass
from itertools import combinations, product
from typing import NamedTuple

from strongsolve.kit import Geometry, graph, hexagon, rectangle, rhombus, triangle

CLOCK = 2


class At(NamedTuple):
    cells: tuple
    hands: tuple
    counters: tuple
    side: int


@dataclass(frozen=True)
class Design:
    board: Geometry
    letters: tuple
    play: str
    most: tuple
    reach: str  # "steps", "slides" or "flies"
    captures: bool
    flips: bool
    promotes: bool
    leaps: bool  # moves that keep the counts, and are no step
    fewest: int
    has_hands: bool
    counter: str  # "", "clock" which runs out, "quiet" which a capture winds up, or "phase"
    group: tuple
    twist: tuple | None  # None if the colours are not alike

    @property
    def sides(self):
        return 2 if self.letters[1] else 1

    def kinds(self, owner):
        first = sum(map(len, self.letters[:owner]))
        return range(first, first + len(self.letters[owner]))

    def counts(self, at):
        return tuple(at.cells.count(kind + 1) for kind in range(len(self.most)))

    def exchanged(self, at):
        first, second = self.kinds(0), self.kinds(1)
        other = [0, *(kind + 1 for kind in (*second, *first, *self.kinds(2)))]
        hands = at.hands[len(first) :] + at.hands[: len(first)]
        return At(tuple(other[cell] for cell in at.cells), hands, at.counters, 1 - at.side)

    def board_images(self, at):
        return {turned(at, permutation) for permutation in self.group}

    def twin(self, at):
        return turned(self.exchanged(at), self.twist)

    def images(self, at):
        return self.board_images(at) | (self.board_images(self.twin(at)) if self.twist else set())

    def is_out(self, at):
        own = self.kinds(at.side)
        held = sum(at.hands[own.start : own.stop])
        has_time = self.counter not in ("clock", "quiet") or at.counters[0]
        return not has_time or sum(self.counts(at)[kind] for kind in own) + held < self.fewest

    def following(self, at):
        """Every position that a ply could give, before the turn passes."""
        own, other = self.kinds(at.side), self.kinds((at.side + 1) % self.sides)
        found = set()
        for cells, hands in self._moved(at):
            enemies = [cell for cell, held in enumerate(cells) if held - 1 in other]
            takings = [None, *enemies * self.captures], [None, *enemies * self.flips]
            for taken, flipped in product(*takings):
                after = list(cells)
                if flipped is not None:
                    after[flipped] = 1 + own[min(cells[flipped] - 1 - other.start, len(own) - 1)]
                if taken is not None:
                    after[taken] = 0
                found.add(At(tuple(after), hands, self._counted(at, taken is not None), at.side))
        return sorted(one for one in found if all(map(int.__le__, self.counts(one), self.most)))

    def _counted(self, at, is_capture):
        if self.counter == "phase":
            return (at.counters[0] ^ (at.cells.count(0) % 3 == 0),)
        return tuple(
            CLOCK if is_capture and self.counter == "quiet" else n - 1 for n in at.counters
        )

    def _moved(self, at):
        own, counts = self.kinds(at.side), self.counts(at)
        empty = [cell for cell, held in enumerate(at.cells) if not held]
        left = [k for k in own if (at.hands[k] if at.hands else self.most[k] - counts[k])]
        for kind, cell in product(left if self.play != "move" else (), empty):
            hands = tuple(n - (place == kind) for place, n in enumerate(at.hands))
            yield _with(at.cells, {cell: kind + 1}), hands
        if self.play == "drop" or (self.play == "drop, then move" and left and empty):
            return
        for origin, held in enumerate(at.cells):
            if held - 1 in own or held - 1 in self.kinds(2):
                rises = self.promotes and held - 1 in own
                kinds = range(held, own.stop + 1) if rises else [held]
                for target, kind in product(self._targets(at, origin, empty), kinds):
                    yield _with(at.cells, {origin: 0, target: kind}), at.hands
        for a, b in combinations(self.board.cells, 2) if self.leaps else ():
            if b in self.board.neighbours[a] and at.cells[a] + at.cells[b]:
                yield _with(at.cells, {a: at.cells[b], b: at.cells[a]}), at.hands

    def _targets(self, at, origin, empty):
        if self.reach == "flies":
            yield from empty
            return
        for ray in self.board.rays[origin]:
            for cell in ray if self.reach == "slides" else ray[:1]:
                if at.cells[cell]:
                    break
                yield cell


def turned(at, permutation):
    return at._replace(cells=_with(at.cells, dict(zip(permutation, at.cells, strict=True))))


def then(first, second):
    return tuple(second[cell] for cell in first)


def generated(cells, generators):
    group = {tuple(cells)}
    while new := {then(one, other) for one in group for other in generators} - group:
        group |= new
    return tuple(sorted(group))


def _with(cells, changes):
    return tuple(changes.get(cell, held) for cell, held in enumerate(cells))


def random_board(chance):
    if chance.random() < 0.6:
        boards = [(rectangle, 2, 2), (rectangle, 3, 2), (rectangle, 3, 3), (rectangle, 4, 2, False)]
        boards += [(rectangle, 5, 1), (triangle, 3), (hexagon, 2), (rhombus, 3, 2)]
        make, *sizes = chance.choice(boards)
        return make(*sizes)
    names = [f"{column}{row}" for column in "abcd" for row in "12"][: chance.randint(4, 8)]
    shuffled = dict(zip(names, chance.sample(names, len(names)), strict=True))
    image = shuffled if chance.random() < 0.6 else dict(zip(names, names, strict=True))
    lines = [chance.sample(names, 2) for _ in range(len(names) - 2 * (image is shuffled))]
    for a, b in lines:
        if not any({image[a], image[b]} == set(line) for line in lines):
            lines.append([image[a], image[b]])
    return graph(names, lines)


def random_design(chance, board):
    letters = chance.choice(
        [("X", "O", "")] * 6
        + [("xX", "oO", "")] * 4
        + [("X", "O", "n"), ("X", "O", "n"), ("xX", "O", ""), ("F", "gG", "")]
        + [("o", "", ""), ("ab", "", ""), ("o", "", "n")]
    )
    symmetries = board.symmetries
    some = generated(board.cells, chance.sample(symmetries, min(len(symmetries), 2))[:1])
    group = chance.choice([symmetries, symmetries, some, some, symmetries[:1]])
    twists = [
        one
        for one in symmetries
        if then(one, one) in group
        and {then(one, g) for g in group} == {then(g, one) for g in group}
    ]
    twists = [one for one in twists if one not in group]
    twist = chance.choice([None, group[0], group[0], *chance.choices(twists or [None], k=2)])
    twist = twist if len(letters[0]) == len(letters[1]) else None
    most = [chance.choice([1, 2, 2, 3]) for _ in "".join(letters)]
    if twist:
        most[len(letters[0]) : 2 * len(letters[0])] = most[: len(letters[0])]
    play = chance.choice(
        ["drop", "move", "move", "drop, then move", "drop, then move", "drop or move"]
    )
    return Design(
        *(board, letters, play, tuple(most), chance.choice(["steps", "steps", "slides", "flies"])),
        captures=chance.random() < 0.4,
        flips=bool(letters[1]) and chance.random() < 0.15,
        promotes=chance.random() < 0.5,
        leaps=chance.random() < 0.15,
        fewest=chance.choice([0, 0, 1, 1, 2]),
        has_hands=play != "move" and chance.random() < 0.35,
        counter=chance.choice([*[""] * 8, "clock", "quiet", "phase"]),
        group=tuple(group),
        twist=twist,
    )
