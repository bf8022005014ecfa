"""Plays random, shallow and perfect players against each other: every game, or a sample."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache, partial
from itertools import product
from typing import NamedTuple

import numpy as np

from strongsolve.analysis.choices import Choices, Source, rules_in
from strongsolve.analysis.game_count import LOOPS
from strongsolve.analysis.move_graph import MoveGraph, is_small
from strongsolve.analysis.picks import Pairing, Picks
from strongsolve.db import records
from strongsolve.db.matchups import ENDS, MOST_PLIES, PERFECT, PLAYERS, SHALLOW, Matchup, Play
from strongsolve.db.records import DRAW, LOSE, WIN
from strongsolve.kit.behaviour import canonical_hash
from strongsolve.solver.compiler.machine import Array
from strongsolve.solver.workspace import Workspace

MOST_FRACTION_MOVES, _MOST_FRACTION_PLIES = 20_000, 100
GAMES_AT_ONCE = 10_000

_STAGE = "playing games"
_UNSEEN = 1 << 58  # a shallow player's merit for all that it cannot see: between a loss and a win
# The rows of some games in progress. MOVER is 0 for the first player, and POINTS are that one's.
POSITION, PAIR, MOVER, POINTS = range(4)
FIRST, SECOND, TIED, UNFINISHED = range(4)


def matchups(
    space: Workspace, graph: MoveGraph | None, loops: bool, play: Play
) -> tuple[list[Matchup], str]:
    """With the reason why they are sampled, if they are."""
    game, count = space.game, space.reader.header.unique_positions
    lead = int(game.lead(space.job.start)) if game.lead else 0
    if graph is None:
        rules, start = rules_in(space, space.budget.room), canonical_hash(game, space.job.start)
        cause = LOOPS if loops else "the moves do not fit the memory budget"
        return _Tournament(space, rules, start, lead, play).sampled(), cause
    tournament = _Tournament(space, graph, graph.start, lead, play)
    if isinstance(layers := LOOPS if loops else graph.layers, str):
        # In a scored game the points so far count too, so a position is not all of a state.
        is_tabled = is_small(space) and space.reader.header.kind != "scoring"
        return tournament.sampled(count if is_tabled else 0), layers
    if graph.moves > MOST_FRACTION_MOVES or layers.max() > _MOST_FRACTION_PLIES:
        return tournament.exact(layers, 1.0, is_small(space)), ""
    # Integers over one denominator add up much sooner than fractions do.
    denominator = math.prod(math.lcm(*range(1, most + 1)) for most in graph.widths(layers))
    return tournament.exact(layers, denominator, is_small(space)), ""


class _Step(NamedTuple):
    """One ply of some games."""

    rows: slice
    ended: Array  # for each game: FIRST, SECOND or TIED, or -1 if it goes on
    counts: Array  # of the moves among which its player picks
    after: Array  # a column for each of those moves


class _Tournament:
    """The games between each pair of players."""

    def __init__(self, space: Workspace, source: Source, start: int, lead: int, play: Play) -> None:
        self._space, self._source, self._play = space, source, play
        self._start, self._lead, header = start, lead, space.reader.header
        self._kind = header.kind
        # Remoteness to conversion does not tell how near the end is.
        players = [one for one in PLAYERS if one != SHALLOW or header.metric == "end"]
        self._pairs = [*product(players, [None] if header.kind == "puzzle" else players)]
        self._players = np.array([[str(one) for one in pair] for pair in self._pairs])

    def exact(self, layers: Array, whole: float, all_at_once: bool) -> list[Matchup]:
        """Each position's chance is handed on to its children, once all its parents have theirs.

        The start's chance is `whole`: 1.0, or an integer of which every share is one too.
        """
        pairs, in_integers = np.arange(len(self._pairs)), isinstance(whole, int)
        dtype, divide = (object, np.floor_divide) if in_integers else (float, np.true_divide)
        shares, lengths = np.zeros((len(pairs), len(ENDS)), dtype), np.zeros(len(pairs), dtype)
        for some in [pairs] if all_at_once else pairs[:, None]:
            opening = self._opening(some), np.full(len(some), whole, dtype)
            waiting = defaultdict(list, {0: [opening]})
            while waiting:
                layer = min(waiting)
                self._space.progress(_STAGE, None if all_at_once else some[0] / len(pairs))
                self._space.budget.watch(_STAGE)
                games, chances = _merged(waiting.pop(layer))
                for rows, ended, counts, after in self._steps(games):
                    pair, chance, on = games[PAIR, rows], chances[rows], ended < 0
                    np.add.at(shares, (pair[~on], ended[~on]), chance[~on])
                    np.add.at(lengths, pair[on], chance[on])
                    each = np.repeat(divide(chance[on], counts[on].astype(dtype)), counts[on])
                    onward = layers[after[POSITION]]
                    for later in np.unique(onward).tolist():
                        waiting[later].append((after[:, onward == later], each[onward == later]))
        shares = shares * Fraction(1, whole) if isinstance(whole, int) else shares
        return [
            Matchup(*pair, *own, float(length / whole), None)  # type: ignore[call-arg]
            for pair, own, length in zip(self._pairs, shares.tolist(), lengths, strict=True)
        ]

    def sampled(self, tabled: int = 0) -> list[Matchup]:
        """Given the count of a source's positions as `tabled`, it plays the same games sooner."""
        count, found, picks = self._play.games, [], cache(partial(self._picks, tabled))
        for number, pair in enumerate(self._pairs):
            chance = np.random.default_rng([self._play.seed, number])
            ends, plies = np.zeros(len(ENDS), np.int64), 0
            play_out: Callable[[Array, np.random.Generator, Array], int] = self._play_out
            self._space.progress(_STAGE, number / len(self._pairs))
            if tabled and self._can_end(pair):
                pairing = Pairing([picks(player or pair[0]) for player in pair])
                play_out = partial(self._play_tabled, pairing)
            for first in range(0, count, GAMES_AT_ONCE):
                self._space.progress(_STAGE, (number + first / count) / len(self._pairs))
                games = self._opening(np.full(min(GAMES_AT_ONCE, count - first), number))
                plies += play_out(games, chance, ends) if self._can_end(pair) else 0
            ends[UNFINISHED] = count - (ended := int(ends.sum()))
            length = plies / ended if ended else None
            found.append(Matchup(*pair, *(ends / count).tolist(), length, count))  # type: ignore[call-arg]
        return found

    def _can_end(self, pair: tuple[str, str | None]) -> bool:
        is_drawn = self._kind == "values" and self._source.records(np.array([self._start])) == DRAW
        return not (is_drawn and pair == (PERFECT, PERFECT))

    def _play_out(self, games: Array, chance: np.random.Generator, ends: Array) -> int:
        """Add how the games end to `ends`. Returns the plies of those that do."""
        plies = 0
        for ply in range(MOST_PLIES + 1):
            # Drawn for all at once, so that a game does not depend on how they are batched.
            picks, following = chance.random(int(games.shape[1])), []
            for rows, ended, counts, after in self._steps(games):
                on = ended < 0
                ends += np.bincount(ended[~on], minlength=len(ENDS))
                plies += ply * int((~on).sum())
                chosen = counts.cumsum() - counts + (picks[rows] * counts).astype(np.int64)
                following.append(after[:, chosen[on]])
            if not (games := np.concatenate(following, axis=1)).size:
                break
        return plies

    def _picks(self, positions: int, player: str) -> Picks:
        def candidates(moves: Choices) -> Array:
            return self._candidates(moves, np.full(len(moves.counts), player))

        return Picks.of(self._source, positions, candidates)

    def _play_tabled(
        self, pairing: Pairing, games: Array, chance: np.random.Generator, ends: Array
    ) -> int:
        states, plies = pairing.play_out(games[POSITION], chance, MOST_PLIES)
        ended = games[:, : len(states)].copy()
        ended[MOVER], ended[POSITION] = np.divmod(states, pairing.positions)
        ends += np.bincount(self._results(ended), minlength=len(ENDS))
        return plies

    def _opening(self, pairs: Array) -> Array:
        games = np.zeros((4, len(pairs)), np.int64)
        games[POSITION], games[PAIR], games[POINTS] = self._start, pairs, self._lead
        return games

    def _steps(self, games: Array) -> Iterator[_Step]:
        for rows, moves in self._source.choices(games[POSITION]):
            some = games[:, rows]
            chosen = self._candidates(moves, self._players[some[PAIR], some[MOVER]])
            after = some[:, moves.owners[chosen]]
            if self._kind == "scoring":
                after[POINTS] += (1 - 2 * after[MOVER]) * moves.gains[chosen]
            after[POSITION] = moves.children[chosen]
            after[MOVER] ^= ~moves.again[chosen]
            ended, over = np.full(some.shape[1], -1), moves.counts == 0
            ended[over] = self._results(some[:, over])
            yield _Step(rows, ended, moves.count(chosen), after)

    def _results(self, games: Array) -> Array:
        held, sign = self._source.records(games[POSITION]), 1 - 2 * games[MOVER]
        if self._kind == "scoring":
            lead = games[POINTS] + sign * records.margin_of(held)
        else:
            values = records.decode_many(self._kind, held)[0]
            lead = sign * ((values == WIN).astype(np.int64) - (values == LOSE))
        return np.asarray(np.array([TIED, FIRST, SECOND])[np.sign(lead)])

    def _candidates(self, moves: Choices, players: Array) -> Array:
        """The moves among which each position's player picks evenly."""
        merits = np.zeros(len(moves.children), np.int64)
        if (perfect := (players == PERFECT)[moves.owners]).any():
            merits[perfect] = moves.merits[perfect]
        if (shallow := (players == SHALLOW)[moves.owners]).any():
            merits[shallow] = self._seen(moves, shallow, self._play.depth)
        return moves.greatest(merits)

    def _seen(self, moves: Choices, chosen: Array, depth: int) -> Array:
        """The merits of some moves to a player who sees `depth` plies."""
        if self._kind != "scoring":
            values, plies = (part[chosen] for part in moves.worth)
            is_near = (values <= LOSE) & (plies >= 0) & (plies <= depth)
            return np.where(is_near, moves.merits[chosen], _UNSEEN)
        children, places = np.unique(moves.children[chosen], return_inverse=True)
        to_come = np.zeros(len(children), np.int64)
        for rows, replies in self._source.choices(children):
            final = records.margin_of(self._source.records(children[rows]))
            to_come[rows] = np.where(replies.counts == 0, final, 0)
            if depth > 1 and len(replies.children):
                every = np.ones(len(replies.children), np.bool_)
                to_come[rows] += replies.maxima(self._seen(replies, every, depth - 1))
        return np.asarray(
            moves.gains[chosen] + np.where(moves.again[chosen], 1, -1) * to_come[places]
        )


def _merged(parts: list[tuple[Array, Array]]) -> tuple[Array, Array]:
    """Games that have come to the same state, as one with the sum of their chances."""
    games = np.concatenate([games for games, _ in parts], axis=1)
    keys = (games[POSITION] * len(PLAYERS) ** 2 + games[PAIR]) * 2 + games[MOVER]
    order = np.lexsort((games[POINTS], keys)) if np.ptp(games[POINTS]) else keys.argsort()
    keys, points = keys[order], games[POINTS, order]
    firsts = np.flatnonzero(np.append(True, (keys[1:] != keys[:-1]) | (points[1:] != points[:-1])))
    chances = np.concatenate([chances for _, chances in parts])[order]
    return games[:, order[firsts]], np.add.reduceat(chances, firsts)
