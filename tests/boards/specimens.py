"""Random games with a `Setup`, and all that brute force knows of them.

Whatever a design leaves open is decided by a position's *luck*, which its images share. So the
rules respect just the symmetries that they claim.
"""

import random
import zlib
from collections import namedtuple
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property
from itertools import combinations
from math import factorial, prod

import naive
import numpy as np
from boards.designs import CLOCK, At, random_board, random_design

from strongsolve import Game, Value
from strongsolve.kit import Cells, Setup, SpecError

MOST_POSITIONS, FEWEST_POSITIONS, MOST_SYMMETRIES, BOARDS = 1200, 30, 24, 60
COUNTERS = {
    "clock": lambda left: [left - 1] * (left > 0),
    "quiet": lambda left: [left - 1, CLOCK] * (left > 0),
    "phase": range(2),
}
NAMED = {length: namedtuple("Named", list("abcd"[:length])) for length in range(1, 5)}


LEAST_DEPTH = 8
TRAITS = {
    "steps": lambda one: _only_steps(one) and one.design.twist and len(one.design.group) > 1,
    "twisted": lambda one: _only_steps(one) and one.design.twist not in (None, *one.design.group),
    "blind": lambda one: _only_steps(one) and one.is_blind,
    "kinds": lambda one: _only_steps(one) and len(one.design.most) > 2 and one.design.captures,
    "leaps": lambda one: one.design.leaps and one.design.sides == 2 and not one.moves_again,
    "again": lambda one: one.moves_again and not one.design.leaps,
    "puzzle": lambda one: one.design.sides == 1 and not one.design.leaps,
}


class Unsuited(Exception):
    pass


@cache
def specimen(seed, shape=None, trait=None):
    """One with a trait also loops, and has long wins and losses, as few others do."""
    chance = random.Random(f"{seed} {trait}" if trait else seed)
    while True:
        with suppress(Unsuited):
            one = Specimen(chance, shape, trait)
            if not trait or one.depth >= LEAST_DEPTH:
                return one


def _only_steps(one):
    return one.design.sides == 2 and not (one.design.leaps or one.moves_again)


class Specimen:
    """`at` has every position of the setup, as the game writes it, with its `At`."""

    def __init__(self, chance, shape, trait):
        self.design = design = random_design(chance, _board(chance.randrange(BOARDS)))
        self.shape = shape or chance.choice(["flat", "flat", "rows", "named", "sets", "letters"])
        is_pair, are_alike = design.sides == 2, len(design.letters[0]) == len(design.letters[1])
        self.moves_again = is_pair and chance.random() < 0.2
        self.scoring = is_pair and chance.random() < 0.25
        self.relative = are_alike and chance.random() < 0.5
        self.has_start, self.has_legal = chance.random() < 0.85, chance.random() < 0.25
        self._salt, self._lucks = chance.random(), {}
        self._kept, self._ends = chance.choice([100, 100, 80, 50]), chance.choice([0, 5, 15])
        is_counted = design.play == "drop" and self.has_start and not self.relative
        is_counted &= not (design.captures or design.flips or self.moves_again)
        may_be_blind = self.relative and design.twist == design.group[0]
        self.has_side = is_pair and not ((is_counted or may_be_blind) and chance.random() < 0.5)
        if trait:
            may_loop = design.play != "drop" and design.counter in ("", "phase")
            if self.scoring or not (may_loop and TRAITS[trait](self)):
                raise Unsuited
            self._kept, self._ends = chance.choice([80, 60, 40]), chance.choice([2, 5])
        self._words = ["sets" if self.shape == "sets" else "cells", *["side"] * self.has_side]
        self._words += ["hands"] * design.has_hands + ["timer"] * bool(design.counter)
        chance.shuffle(self._words)
        self._first = self._random_start(chance)
        self.setup = self._setup(is_vague=chance.random() < 0.06 and not (is_counted or trait))
        self._every = self._every_position()
        self.at = {self.written(at): at for at in sorted(self._every)}
        self.game = self._game()
        if trait == "twisted" and not self.game.derived.sectors.twins:
            raise Unsuited
        if len(naive.explore(self.game, self.roots)) < FEWEST_POSITIONS:
            raise Unsuited

    @property
    def is_blind(self):
        return self.relative and not self.has_side

    @property
    def roots(self):
        game = self.game
        return [*filter(game.legal, self.at)] if game.legal else [game.start]

    def written(self, at):
        at = self.design.exchanged(at)._replace(side=1) if self.relative and at.side else at
        marks = "." + "".join(self.design.letters)
        parts = {
            "cells": tuple(marks[n] for n in at.cells) if self.shape == "letters" else at.cells,
            "sets": tuple(
                Cells(cell for cell, held in enumerate(at.cells) if held == kind)
                for kind in range(1, len(marks) * (self.shape == "sets"))
            ),
            "hands": at.hands,
            "timer": at.counters,
            "side": (at.side,),
        }
        if self.shape == "rows":
            parts["cells"] = (at.cells[:2], at.cells[2:])
        listed = [parts[word] for word in self._words]
        if self.shape == "named":
            return NAMED[len(listed)](*(part if part[1:] else part[0] for part in listed))
        return sum(listed, ())

    def images(self, position, merge="all"):
        """Those that the setup has. `merge` may also be "board", "colours" or None."""
        design, at = self.design, self.at[position]
        found = {at}
        if merge in ("all", "board"):
            found = design.images(at) if merge == "all" else design.board_images(at)
        elif merge == "colours":
            found.add(design.twin(at))
        return frozenset(map(self.written, found & self._every))

    @cached_property
    def answers(self):
        """Of all that a database holds."""
        return self.answers_from(self.roots)

    @property
    def depth(self):
        """The longest win or loss."""
        return max((plies or 0) * (value != Value.TIE) for value, plies, _ in self.answers.values())

    def answers_from(self, roots):
        reached = naive.explore(self.game, roots)
        return naive.solve(self.game, {image for one in reached for image in self.images(one)})

    def _random_start(self, chance):
        design, cells = self.design, [0] * len(self.design.board.cells)
        is_empty = design.play != "move" and chance.random() < 0.7
        counts = [
            0 if is_empty and kind not in design.kinds(2) else chance.choice([most, most, most - 1])
            for kind, most in enumerate(design.most)
        ]
        pieces = [kind + 1 for kind, count in enumerate(counts) for _ in range(count)]
        if len(pieces) >= len(cells):
            raise Unsuited
        cells[: len(pieces)] = pieces
        chance.shuffle(cells)
        hands = [design.most[kind] - counts[kind] for kind in range(design.kinds(2).start)]
        counters = {"": (), "phase": (0,)}.get(design.counter, (CLOCK,))
        side = int(self.has_side and chance.random() < 0.2)
        return At(tuple(cells), tuple(hands) * design.has_hands, counters, side)

    def _setup(self, is_vague):
        design = self.design
        rule = COUNTERS.get(design.counter)
        is_listed = callable(rule) and (is_vague or not self.has_start)
        is_whole = design.group == design.board.symmetries
        return Setup(
            design.board,
            design.letters,
            play="any" if is_vague else design.play,
            count=dict(zip("".join(design.letters), design.most, strict=True)),
            captures=int(design.captures),
            flips=int(design.flips),
            promotes=design.promotes,
            fewest=design.fewest,
            counters={"timer": range(CLOCK + 1) if is_listed else rule} if rule else {},
            layout=" ".join(self._words),
            example=self.written(self._first),
            relative=self.relative,
            turns=(0, 1),
            symmetries=is_whole or design.group[1:],
            colours=design.twist == design.group[0] or design.twist or False,
        )

    def _every_position(self):
        """The setup says which counts there are. The tests see that no move leaves them."""
        try:
            sectors = self._game_on({}, {}).derived.sectors.numbers
        except SpecError as error:
            if "allows no position" in str(error):
                raise Unsuited from None
            raise
        cells = len(self.design.board.cells)
        parts = ((*one.counts, cells - sum(one.counts)) for one in sectors)
        if sum(factorial(cells) // prod(map(factorial, part)) for part in parts) > MOST_POSITIONS:
            raise Unsuited
        return {At(one, *rest) for counts, *rest in sectors for one in _arranged(cells, counts)}

    def _luck(self, at):
        if at not in self._lucks:
            images = self.design.images(at)
            luck = zlib.crc32(repr((self._salt, min(images))).encode()) * 2654435761 >> 20
            self._lucks |= dict.fromkeys(images, luck)
        return self._lucks[at]

    def _is_legal(self, at):
        luck = self._luck(at)
        return not self.has_legal or luck % 7 > 0 or luck == self._luck(self._first)

    def _height(self, at):
        """Falls with each move of a scoring game, which may not loop."""
        return at.cells.count(0) * (-1 if self.design.play == "move" else 1), self._luck(at)

    def _edges(self, at):
        for after in self.design.following(at):
            luck = (self._luck(at) + 3 * self._luck(after)) >> 3
            again = self.moves_again and luck % 11 < 3
            child = after if again else after._replace(side=(at.side + 1) % self.design.sides)
            is_falling = not self.scoring or self._height(child) < self._height(at)
            if luck % 100 < self._kept and self._is_legal(child) and is_falling:
                yield self.written(child), again, luck % 7 - 2

    def _game(self):
        edges, ends = {}, {}
        values = [Value.LOSE, Value.WIN, Value.LOSE, Value.TIE][: 2 * self.design.sides]
        for position, at in self.at.items():
            luck = self._luck(at)
            is_over = self.design.is_out(at) or luck % 101 < self._ends
            edges[position] = () if is_over else tuple(self._edges(at))
            ends[position] = Value.UNDECIDED if edges[position] else values[luck % len(values)]
        legal = frozenset(position for position, at in self.at.items() if self._is_legal(at))
        game = self._game_on(edges, ends)
        return replace(game, legal=lambda position: position in legal) if self.has_legal else game

    def _game_on(self, edges, ends):
        return Game(
            start=self.written(self._first) if self.has_start else None,
            moves=lambda position: range(len(edges[position])),
            do_move=lambda position, move: edges[position][move][0],
            primitive=lambda position: ends[position],
            moves_again=(lambda at, move: edges[at][move][1]) if self.moves_again else None,
            points=(lambda at, move: edges[at][move][2]) if self.scoring else None,
            players=self.design.sides,
            setup=self.setup,
        )


@cache
def _board(seed):
    chance = random.Random(seed)
    while True:
        with suppress(SpecError):  # A complete graph has too many symmetries to list.
            if len((board := random_board(chance)).symmetries) <= MOST_SYMMETRIES:
                return board


def _arranged(length, counts, cells=None):
    """Each way to lay so many pieces of each kind."""
    cells = cells or (0,) * length
    if not counts:
        yield cells
        return
    for chosen in combinations([n for n in range(length) if not cells[n]], counts[-1]):
        after = tuple(len(counts) if n in chosen else held for n, held in enumerate(cells))
        yield from _arranged(length, counts[:-1], after)


def compilable(one):
    """A flat specimen's game, with its rules in arrays."""
    game, positions = one.game, list(one.at)
    radices = np.max(positions, axis=0) + 1
    weights = tuple(prod(radices[n + 1 :].tolist()) for n in range(len(radices)))
    keys = np.array(positions) @ weights
    nodes = np.zeros(keys.max() + 1, np.int64)
    nodes[keys] = range(len(keys))
    graph, radices = naive.explore(game, positions), tuple(radices.tolist())
    firsts = np.cumsum([0, *(len(graph[position]) for position in positions)])
    edges = np.array(
        [
            (np.dot(child, weights), again, game.points(at, move) if game.points else 0)
            for at in positions
            for move, child, again in graph[at]
        ]
    )
    ends = np.array([int(game.primitive(position)) for position in positions])
    allowed = np.array([not game.legal or game.legal(position) for position in positions])

    def node(position):
        return int(nodes[sum(position[n] * weights[n] for n in range(len(weights)))])

    def do_move(position, edge):
        after = list(position)
        for n in range(len(weights)):
            after[n] = int(edges[edge, 0]) // weights[n] % radices[n]
        return tuple(after)

    return replace(
        game,
        moves=lambda position: range(int(firsts[node(position)]), int(firsts[node(position) + 1])),
        do_move=do_move,
        primitive=lambda position: int(ends[node(position)]),
        legal=game.legal and (lambda position: bool(allowed[node(position)])),
        moves_again=game.moves_again and (lambda position, edge: int(edges[edge, 1]) == 1),
        points=game.points and (lambda position, edge: int(edges[edge, 2])),
    )
