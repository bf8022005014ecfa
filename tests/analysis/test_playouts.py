"""Mistakes, matchups and puzzles, against definitions that use only the rules."""

from collections import Counter
from fractions import Fraction
from functools import cache

import naive
import pytest

import strongsolve
from strongsolve import Game, StrongsolveError, Value
from strongsolve.kit.text import position_text

pytestmark = pytest.mark.usefixtures("plain")

CONNECT = "connect4:width=3,height=3,line=3"
LOOPING = "mutorere"
WITHOUT_LOOPS = {  # and how far a shallow player sees
    CONNECT: 2,
    "hexapawn": 3,
    "kalah:pits=2,seeds=2": 2,  # a lead, and turns that are kept
    "dots:width=2,height=1": 3,  # points
    "nim:heaps=1,2,3,misere=true": 1,
}
TURNED = {Value.WIN: Value.LOSE, Value.LOSE: Value.WIN}


class Naive:
    def __init__(self, game):
        self.game, self.graph, self.known = (
            game,
            naive.explore(game, [game.start]),
            naive.solve(game),
        )
        self.sight, self.ends = cache(self._sight), cache(self._ends)

    def points(self, at, move):
        return self.game.points(at, move) if self.game.points else 0

    def lead(self, at):
        return self.game.lead(at) if self.game.lead else 0

    def worths(self, at):
        """For each move: its value, and what orders it."""
        for move, child, again in self.graph[at]:
            value, plies, margin = self.known[child]
            if margin is not None:
                margin = self.points(at, move) + (margin if again else -margin)
                to_come = margin - self.lead(at)
                yield Value.WIN if to_come > 0 else Value.LOSE if to_come else Value.TIE, margin
                continue
            value = value if again else TURNED.get(value, value)
            rank = [Value.LOSE, Value.DRAW, Value.TIE, Value.WIN].index(value)
            yield value, (rank, (plies or 0) * (1 if value == Value.LOSE else -1))

    def seen(self, at, depth):
        """Minimax on each move. A nearer end weighs more."""
        for move, child, again in self.graph[at]:
            yield self.points(at, move) + self.sight(child, depth - 1) * (1 if again else -1)

    def _sight(self, at, depth):
        value, _, margin = self.known[at]
        if not self.graph[at]:
            lost = 0 if self.game.players == 1 else -1
            signs = {Value.WIN: 1, Value.LOSE: lost}
            return margin if margin is not None else signs.get(value, 0) * (depth + 1)
        return max(self.seen(at, depth)) if depth else self.lead(at)

    def picks(self, at, player, depth):
        merits = {
            "random": lambda: [0] * len(self.graph[at]),
            "shallow": lambda: list(self.seen(at, depth)),
            "perfect": lambda: [order for _, order in self.worths(at)],
        }[player]()
        return [one for one, n in zip(self.graph[at], merits, strict=True) if n == max(merits)]

    def _ends(self, at, players, depth, points=0):
        """The mover's chances to win, to lose and to tie, and the mean length."""
        if not self.graph[at]:
            value, _, margin = self.known[at]
            lead = (
                {Value.WIN: 1, Value.LOSE: -1}.get(value, 0) if margin is None else margin + points
            )
            return lead > 0, lead < 0, lead == 0, 0
        picks, sums = self.picks(at, players[0], depth), [0, 0, 0, 0]
        for move, child, again in picks:
            now = points + self.points(at, move)
            win, lose, tie, length = self.ends(
                child, players if again else players[::-1], depth, now if again else -now
            )
            own = (win, lose, tie, length + 1) if again else (lose, win, tie, length + 1)
            sums = [total + Fraction(n, len(picks)) for total, n in zip(sums, own, strict=True)]
        return tuple(sums)

    def is_puzzle(self, at, quickest, every_line):
        def is_sound(at, solves, is_first=False):
            best = self.picks(at, "perfect", 0) if self.graph[at] else []
            wins = [value for value, _ in self.worths(at) if value == Value.WIN]
            may_differ = quickest and not is_first and self.known[at][1] == 1
            if solves and len(best if quickest or self.game.players == 1 else wins) > 1:
                return may_differ
            followed = best if every_line else best[:1]
            return all(is_sound(child, solves == again) for _, child, again in followed)

        return (
            self.known[at][0] == Value.WIN and len(self.graph[at]) > 1 and is_sound(at, True, True)
        )


def test_two_random_players_at_tictactoe(opened):
    random = opened("tictactoe").stats(play=True).matchups[0]
    assert (random.first, random.second, random.games) == ("random", "random", None)
    assert (random.first_wins, random.second_wins) == (Fraction(737, 1260), Fraction(121, 420))


@pytest.mark.parametrize(
    ("spec", "depth"),
    [*WITHOUT_LOOPS.items(), pytest.param("pegs:board=triangle", 4, marks=pytest.mark.heavy)],
)
def test_every_matchup_and_mistake_is_as_defined(opened, monkeypatch, spec, depth):
    monkeypatch.setattr("strongsolve.analysis.choices.MOVES_AT_ONCE", 50)
    database = opened(spec)
    stats, rules = database.stats(play=True, depth=depth), Naive(database.game)
    assert len(stats.matchups) == 3**database.game.players and not stats.sampled_because
    for one in stats.matchups:
        *shares, length = rules.ends(rules.game.start, (one.first, one.second), depth)
        assert [one.first_wins, one.second_wins, one.ties] == shares, one
        assert one.length == pytest.approx(float(length))
    if not stats.hash_merges:
        assert_mistakes(stats, rules)


def assert_mistakes(stats, rules):
    level, met, rows = {rules.game.start}, set(), []
    while moves := [(at, value) for at in level for value, _ in rules.worths(at)]:
        rows.append((len(moves), sum(value != rules.known[at][0] for at, value in moves)))
        met |= level
        level = {child for at in level for _, child, _ in rules.graph[at]} - met
    assert [(row["moves"], row["mistakes"]) for row in stats.mistakes] == rows


def test_a_large_game_gets_the_same_shares_as_floats(opened, monkeypatch, small_batches):
    database = opened("hexapawn")
    exact = database.stats(play=True).matchups
    monkeypatch.setattr("strongsolve.analysis.move_graph.SMALL", 0)
    monkeypatch.setattr("strongsolve.analysis.playouts.MOST_FRACTION_MOVES", 0)
    floats = database.stats(play=True).matchups
    assert {type(one.first_wins) for one in floats} == {float}
    assert [x.first_wins for x in floats] == pytest.approx([float(x.first_wins) for x in exact])


@pytest.mark.parametrize("spec", [CONNECT, "dots:width=2,height=1"])
def test_a_sample_is_near_the_exact_shares(opened, monkeypatch, spec):
    database = opened(spec)
    exact = database.stats(play=True).matchups
    monkeypatch.setattr("strongsolve.analysis.move_graph.MOST_PLIES", 3)
    monkeypatch.setattr("strongsolve.analysis.playouts.GAMES_AT_ONCE", 700)
    sampled = database.stats(play=True, games=1000)
    assert "too long" in sampled.sampled_because
    for due, one in zip(exact, sampled.matchups, strict=True):
        low, high = one.interval("first_wins")
        assert one.games == 1000 and high - low < 0.063
        assert abs(due.first_wins - one.first_wins) <= high - low
        assert one.length == pytest.approx(due.length, abs=0.2)


def test_games_that_can_loop_follow_their_seed_with_or_without_a_graph(opened, monkeypatch):
    monkeypatch.setattr("strongsolve.analysis.playouts.MOST_PLIES", 12)
    database = opened(LOOPING)
    one, other = (database.stats(play=True, games=6, seed=seed) for seed in (1, 2))
    assert one.sampled_because == "play can loop" and one.matchups != other.matchups
    assert one.matchups[-1].unfinished == 1 and one.matchups[-1].length is None
    assert_mistakes(one, Naive(database.game))
    monkeypatch.setattr("strongsolve.analysis.move_graph.SMALL", 0)
    assert database.stats(play=True, games=6, seed=1).matchups == one.matchups


@pytest.mark.parametrize("small", [0, 100])
def test_a_loop_is_found_where_games_were_not_counted(monkeypatch, small):
    monkeypatch.setattr("strongsolve.analysis.move_graph.SMALL", small)
    monkeypatch.setattr("strongsolve.analysis.game_count._USUAL_POSITIONS", 0)
    for back in (0, 1):  # to the start, and to another position
        game = Game(
            start=0,
            moves=lambda n, back=back: [n + 1, 5, *[back] * (n == 2)],
            do_move=lambda n, to: to,
            primitive=lambda n: Value.LOSE if n == 5 else None,
        )
        with strongsolve.solve(game) as database:
            assert database.stats(play=True, games=5).sampled_because == "play can loop"


@pytest.mark.parametrize("spec", [*WITHOUT_LOOPS, "tictactoe", "subtraction:tokens=200"])
def test_the_moves_listed_for_play_also_count_the_games(opened, monkeypatch, small_batches, spec):
    database = opened(spec)
    rules = Naive(database.game)

    @cache
    def games(at):
        return sum(games(child) for _, child, _ in rules.graph[at]) or 1

    monkeypatch.delattr("strongsolve.analysis.statistics.count_games")
    assert database.stats(play=True).games == games(rules.game.start)


@pytest.mark.parametrize("unique", [False, True])
@pytest.mark.parametrize("spec", [*WITHOUT_LOOPS, LOOPING, "tictactoe", "subtraction:tokens=200"])
def test_a_walk_of_the_listed_moves_gives_the_statistics_of_the_rules(
    opened, monkeypatch, spec, unique
):
    def figures():
        stats = opened(spec).stats(play=True, games=5, unique=unique)
        tables = stats.plies, stats.tiers, stats.remoteness, stats.mistakes, stats.sides
        return repr(stats), tables, stats.longest, stats.matchups

    listed = figures()
    monkeypatch.setattr("strongsolve.analysis.statistics.graph_in_half", lambda space: None)
    assert listed == figures()


def test_a_small_games_moves_are_made_once_for_all_its_statistics():
    made = Counter()

    def do_move(n, take):
        made[n, take] += 1
        return n - take

    game = Game(
        start=30,
        moves=lambda n: range(1, min(n, 3) + 1),
        do_move=do_move,
        primitive=lambda n: Value.UNDECIDED if n else Value.LOSE,
    )
    with strongsolve.solve(game) as database:
        made.clear()
        moves = database.stats(play=True).moves
    assert moves == len(made) == 87 and Counter(made.values()).most_common(1)[0][0] == 1


def test_games_whose_number_may_be_too_large_for_the_graph_are_still_counted(opened, monkeypatch):
    monkeypatch.setattr("strongsolve.analysis.move_graph.MOST_BITS", 5)
    assert opened("tictactoe").stats(play=True).games == 255_168


def test_positions_that_play_never_reaches_change_neither_shares_nor_games():
    rules = {
        "start": 6,
        "moves": lambda n: [*range(n)] if n <= 6 else [*range(12)],
        "do_move": lambda n, to: to,
        "primitive": lambda n: Value.UNDECIDED if n else Value.LOSE,
    }
    with (
        strongsolve.solve(Game(**rules)) as reached,
        strongsolve.solve(Game(**rules, size=12, legal=lambda n: True)) as every,
    ):
        assert every.info()["positions"] == 12
        found, due = every.stats(play=True), reached.stats(play=True)
    assert (found.games, found.matchups) == (2**5, due.matchups)


def test_the_interval_is_wilsons(opened):
    # Newcombe's example (Statistics in Medicine 17, 1998): 81 of 263.
    one = type(opened(CONNECT).stats(play=True).matchups[0])("", "", 81 / 263, 0, 0, 0, 0, 263)
    assert one.interval("first_wins") == pytest.approx((0.2553, 0.3662), abs=1e-4)


@pytest.mark.parametrize("quickest", [False, True])
@pytest.mark.parametrize(
    "spec", [CONNECT, "hexapawn", LOOPING, "dots:width=2,height=1", "hanoi:discs=2"]
)
def test_puzzles_have_a_choice_and_one_win_at_each_turn(opened, small_batches, spec, quickest):
    database = opened(spec)
    rules, game = Naive(database.game), database.game
    found = {answer.position for answer in database.find(puzzles=True, quickest=quickest)}
    stored = {answer.position for answer in database.find()}
    reached = {position_text(game, at): at for at in rules.graph}
    due = Counter()
    for text in stored & reached.keys():
        due[is_puzzle := rules.is_puzzle(reached[text], quickest, "dots" in spec)] += 1
        assert (text in found) == is_puzzle, text
    assert due[True] and due[False]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [({"depth": 0}, "depth"), ({"games": 1.5}, "games"), ({"scope": "all"}, "scope reachable")],
)
def test_bad_settings_are_refused(opened, settings, cause):
    with pytest.raises(StrongsolveError, match=cause):
        opened(CONNECT).stats(play=True, **settings)


@pytest.mark.heavy
def test_compiled_kernels_play_and_set_puzzles_as_plain_ones_do(opened, monkeypatch):
    def results():
        database = opened("kalah:pits=3,seeds=1")
        stats = database.stats(play=True)
        return stats.matchups, stats.mistakes, list(database.find(puzzles=True))

    plain = results()
    monkeypatch.setenv("STRONGSOLVE_COMPILE", "1")
    monkeypatch.setattr("strongsolve.solver.compiler.policy.WARM_SECONDS", 0)
    assert results() == plain and all(plain)
