"""Every count and list of a declared game, against a walk over the author's own positions."""

import csv
from collections import Counter
from dataclasses import replace
from pathlib import Path

import census
import naive
import pytest

import strongsolve
from strongsolve import Game, StrongsolveError, Value
from strongsolve.kit import Cells, Setup, rectangle
from strongsolve.loading.misere import misere

EXAMPLES = Path(__file__).parents[2] / "examples"
PAWNS = Path(__file__).with_name("games") / "pawns.py"
# What is merged, of the board and the colours, and how to ask for that.
WAYS = {
    (False, False): {},
    (True, False): {"up_to": "board"},
    (False, True): {"up_to": "colours"},
    (True, True): {"unique": True},
}


def chase(width=3, height=2, men=(1, 1), start=None, **claims):
    """Drop men, then step them along rows and columns. A step onto an enemy wins."""
    board = rectangle(width, height, diagonals=False)

    def moves(position):
        own, other, hand, _, _ = position
        if hand:
            return [(None, to) for to in board.cells if to not in own | other]
        return [(at, to) for at in own for to in board.neighbours[at] if to not in own]

    def do_move(position, move):
        own, other, hand, other_hand, side = position
        moved = own - {move[0]} | {move[1]}
        return other - moved, moved, other_hand, max(hand - 1, 0), 1 - side

    def primitive(position):
        return None if position[0] or position[2] else Value.LOSE

    declared = {"play": "drop, then move", "count": max(men), "symmetries": True, "colours": True}
    return Game(
        start=start or (Cells(), Cells(), *men, 0),
        moves=moves,
        do_move=do_move,
        primitive=primitive,
        pass_turn=lambda at: (at[1], at[0], at[3], at[2], 1 - at[4]),
        setup=Setup(
            board,
            "XO",
            captures=1,
            fewest=1,
            layout="sets hands side",
            relative=True,
            **declared | claims,
        ),
    )


class ByHand:
    """A game's positions, and their classes, without its hash."""

    def __init__(self, game, start, turned, exchanged):
        self.game, self.turned, self.exchanged = game, turned, exchanged
        self.start = game.start if start is None else game.parse(start)
        self.graph, self.plies, rim = naive.explore(game, [self.start]), {}, {self.start}
        for ply in range(len(self.graph)):
            self.plies |= dict.fromkeys(rim, ply)
            rim = {child for at in rim for _, child, _ in self.graph[at]} - self.plies.keys()
        self.stored = {image for at in self.graph for image in self.images(at, True, True)}
        self.answers = naive.solve(game, self.stored)

    def images(self, position, board, colours):
        found = {position}
        if colours and self._can_be(twin := self.exchanged(position)):
            found.add(twin)
        return frozenset(image for at in found for image in (self.turned(at) if board else [at]))

    def classes(self, positions, way):
        """One position of each, the first that there is."""
        return [*{self.images(at, *way): at for at in reversed([*positions])}.values()]

    def _can_be(self, position):
        try:
            self.game.position_text(position)
        except StrongsolveError:
            return False
        return True


def chase_by_hand(game, start=None):
    def turned(at):
        turns = game.setup.board.symmetries
        return [(*(Cells(turn[n] for n in men) for men in at[:2]), *at[2:]) for turn in turns]

    return ByHand(game, start, turned, lambda at: (*at[:4], 1 - at[4]))


def pawns_by_hand(game):
    def exchanged(at):
        return tuple(tuple(-piece for piece in row) for row in at[0][::-1]), -at[1]

    return ByHand(game, None, lambda at: [at, (tuple(r[::-1] for r in at[0]), at[1])], exchanged)


def assert_counts(database, hand, scopes=("reachable", "all"), full=True):
    for way, asked in WAYS.items():
        for scope in scopes:
            stats = database.stats(scope, full=full, **asked)
            counted = hand.classes(hand.plies if scope == "reachable" else hand.stored, way)
            answers = [(str(hand.answers[at][0]), hand.answers[at][1]) for at in counted]
            assert (stats.positions, stats.colours_merged) == (len(counted), way[1])
            assert +Counter(stats.values) == Counter(value for value, _ in answers)
            assert {name: sum(row[name] for row in stats.tiers) for name in stats.values} == (
                stats.values
            )
            lengths = {(v, r): n for v, table in stats.remoteness.items() for r, n in table.items()}
            assert lengths == Counter(answer for answer in answers if answer[1] is not None)
            assert stats.merged == len(hand.classes(hand.graph, (True, True)))
            if full:
                game = hand.game
                moves = [0 if game.primitive(at) else len([*game.moves(at)]) for at in counted]
                assert (stats.moves, stats.primitive) == (sum(moves), moves.count(0))
            if scope == "reachable":
                plies = {
                    (row["ply"], name): row[name] for row in stats.plies for name in stats.values
                }
                due = Counter((hand.plies[at], str(hand.answers[at][0])) for at in counted)
                assert +Counter(plies) == due
                assert stats.reachable in (len(hand.graph), None if any(way) else len(hand.graph))
                assert stats.games == census.games(hand.graph, hand.start)
                if not any(way):
                    assert all(hand.game.parse(one.position) in hand.graph for one in stats.longest)


@pytest.mark.parametrize("start", [None, "X../..O 0,0 O", ".X./... 0,1 O"])
def test_each_way_to_count_is_the_naive_one(plain, start):
    with strongsolve.solve(game := chase(3, 2), start=start) as database:
        assert_counts(database, chase_by_hand(game, start))


def test_twisted_colours_are_counted_in_misere_play_and_wide_plies(plain, monkeypatch):
    monkeypatch.setattr("strongsolve.solver.passes.reach.SEEDS", 3)  # so that no ply is thin
    with strongsolve.solve(f"{PAWNS}:misere=true") as database:
        assert_counts(database, pawns_by_hand(database.game), full=False)


def test_discovered_positions_are_counted_from_any_image(plain, monkeypatch):
    monkeypatch.setattr("strongsolve.solver.run.job.MOST_SLOTS_FROM_A_START", 0)
    for start in (".../O.X 0,0 O", ".../... 1,1 X"):
        with strongsolve.solve(game := chase(), start=start) as database:
            assert database.info()["discovered"]
            assert_counts(database, chase_by_hand(game, start), full=False)


def test_tier_in_which_only_some_sectors_have_twins_is_counted_anew(plain):
    with strongsolve.solve(game := chase(2, 2, play="any", count={"X": 1, "O": 2})) as database:
        assert_counts(database, chase_by_hand(game), ["all"], full=False)


def test_legal_positions_that_play_misses_are_not_counted_as_reachable(plain):
    game = chase(start=(Cells([0]), Cells([5]), 0, 0, 0))
    with strongsolve.solve(replace(game, legal=lambda at: True)) as database:
        assert_counts(database, chase_by_hand(game), ["reachable"])
        assert database.stats("all").positions == 2 * (6 * 5 + 6) > database.stats().positions


def test_lists_have_every_image_once(plain, tmp_path):
    game = chase(5, 1)
    hand, other = chase_by_hand(game), chase_by_hand(misere(game))
    worth = {Value.WIN: 1, Value.DRAW: 0, Value.LOSE: -1}
    values = {at: worth[value] for at, (value, *_) in hand.answers.items()}
    graph = naive.explore(game, hand.stored)
    due = {
        "only_move": {
            at for at in graph if [-values[one] for _, one, _ in graph[at]].count(values[at]) == 1
        },
        "zugzwang": {
            at for at in graph if graph[at] and -values.get(game.pass_turn(at), 2) > values[at]
        },
    }
    with strongsolve.solve(game) as database, strongsolve.solve(misere(game)) as variant:
        for name, positions in due.items():
            found = [game.parse(answer.position) for answer in database.find(**{name: True})]
            assert Counter(found) == Counter(positions) != Counter()
        assert len([*database.find(unique=True)]) == len(hand.classes(graph, (True, True)))
        changed = sum(hand.answers[at][0] != other.answers[at][0] for at in graph)
        difference = database.diff(variant)
        assert (difference.shared, difference.changed) == (len(graph), changed)
        database.export(tmp_path / "all.csv", integers=True)
        _, *rows = csv.reader((tmp_path / "all.csv").read_text().splitlines())
        assert Counter((*map(int, row[:5]), row[5]) for row in rows) == Counter(
            (at[0].bits, at[1].bits, *at[2:], str(hand.answers[at][0])) for at in graph
        )
        hashes = [int(row[-1]) for row in rows]
        probed = database.probe_many(hashes, hashes=True).value
        assert [str(Value(value)) for value in probed] == [row[5] for row in rows]


def test_commands_say_what_they_counted(run, plain):
    assert "with exchanged colours, which play may not" in run("solve", PAWNS, "-o", "p.h5").out
    assert "with symmetric images, which play may not" in run("info", "p.h5").out
    stats = ["stats", "p.h5", "--game", PAWNS]
    counted = run(*stats, "--up-to", "board", "--json").json
    assert (counted["up_to"], counted["colours_merged"]) == ("board", False)
    assert (counted["reachable"], run("info", "p.h5", "--json").json["positions"]) == (135, 262)
    for flags, caption in {
        "--up-to=board": "board symmetries merged; colours counted apart",
        "--up-to=colours": "board symmetries counted apart; colours merged",
        "--unique": "board symmetries merged; colours merged",
    }.items():
        assert caption in run(*stats, flags, "--scope", "all", "--table", "values").out
    assert "leave out --up-to" in run(*stats, "--unique", "--up-to", "board").err
    assert "only if you name it" in run("stats", "p.h5", "--scope", "all", "--up-to", "board").err


@pytest.mark.parametrize(
    ("game", "up_to", "words"),
    [
        ("subtraction", "colours", "no `setup=`"),
        (chase(2, 1, colours=False), "colours", "does not claim `colours`"),
        (chase(2, 1, symmetries=False), "board", "claims no `symmetries`"),
        (chase(2, 1), "colors", "Did you mean 'colours'"),
        (chase(2, 2, symmetries="half turn", colours="quarter turn"), "colours", "twice"),
    ],
)
def test_what_a_game_cannot_tell_is_refused(plain, game, up_to, words):
    with strongsolve.solve(game) as database, pytest.raises(StrongsolveError, match=words):
        database.stats(up_to=up_to)


def totals(stats):
    return stats.positions, *(stats.values[name] for name in ("win", "lose", "draw"))


@pytest.mark.heavy
def test_five_mens_morris_as_published():
    with strongsolve.solve("morris:men=5,rings=2,flying=false") as database:
        assert totals(database.stats()) == (17_844_721, 10_070_264, 6_049_820, 1_724_637)
        assert database.stats(up_to="board").positions == 1_120_745


@pytest.mark.slow
def test_six_mens_morris_as_published():
    with strongsolve.solve("morris:men=6,rings=2,flying=false") as database:
        assert totals(database.stats()) == (42_372_745, 23_392_364, 15_520_996, 3_459_385)
        assert database.stats(up_to="board").positions == 2_660_288


@pytest.mark.slow
def test_teeko_as_published():
    with strongsolve.solve(EXAMPLES / "teeko.py") as database:
        stats = database.stats(up_to="colours")
    assert totals(stats) == (96_428_136, 33_241_702, 8_664_551, 54_521_883)
