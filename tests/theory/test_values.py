"""The type for short games: against the definitions, its laws, and outside answers."""

import pickle
import random
from fractions import Fraction
from functools import cache

import pytest
import reference

from strongsolve.theory import ShortGame, TheoryError, analyse_sum

G = ShortGame
LEAVES = [
    "0",
    "0",
    "1",
    "-1",
    "1/2",
    "-3/4",
    "2",
    "*",
    "*2",
    "*4",
    "*5",
    "^",
    "v*",
    "^4",
    "1*4",
    "v*6",
]


def random_tree(rng, depth):
    """A game by its options, which need not be canonical."""
    if depth == 0 or rng.random() < 0.25:
        return tree(G(rng.choice(LEAVES)))
    sides = ([random_tree(rng, depth - 1) for _ in range(rng.randint(0, 2))] for _ in "LR")
    return node(*sides)


@cache
def _node(left, right):
    return type("Tree", (), {"left": left, "right": right})


def node(left, right):
    return _node(frozenset(left), frozenset(right))


@cache
def tree(game):
    return node(map(tree, game.left), map(tree, game.right))


@cache
def value(t):
    return G.from_options(map(value, t.left), map(value, t.right))


@cache
def naive_at_most(g, h):
    return not any(naive_at_most(h, x) for x in g.left) and not any(
        naive_at_most(x, g) for x in h.right
    )


@cache
def naive_sum(g, h):
    return node(
        [naive_sum(x, h) for x in g.left] + [naive_sum(g, x) for x in h.left],
        [naive_sum(x, h) for x in g.right] + [naive_sum(g, x) for x in h.right],
    )


def naive_equal(g, h):
    return naive_at_most(g, h) and naive_at_most(h, g)


@cache
def height(t):
    return max((1 + height(x) for x in t.left | t.right), default=0)


def samples(count, size, depth=2):
    rng = random.Random(count)
    return [[random_tree(rng, depth) for _ in range(size)] for _ in range(count)]


def test_forms_are_equal_to_their_games_and_canonical():
    for (t,) in samples(600, 1, depth=3):
        game = value(t)
        form = tree(game)
        assert naive_equal(t, form)
        for side in form.left, form.right:
            assert not any(a is not b and naive_at_most(a, b) for a in side for b in side)
        assert not any(naive_at_most(x, form) for option in form.left for x in option.right)
        assert not any(naive_at_most(form, x) for option in form.right for x in option.left)
        assert game.birthday == height(form)
        assert G(str(game)) == game


def test_order_and_sums_agree_with_the_definitions():
    for a, b in samples(400, 2):
        assert (value(a) <= value(b)) == naive_at_most(a, b)
        assert naive_equal(tree(value(a) + value(b)), naive_sum(tree(value(a)), tree(value(b))))


def test_group_and_order_laws():
    for trees in samples(300, 3):
        a, b, c = map(value, trees)
        assert a + b == b + a and (a + b) + c == a + (b + c)
        assert a + 0 == a and (a + b) - b == a and -(a + b) == -a - b
        assert [a < b, a > b, a == b, a.confused_with(b)].count(True) == 1
        assert (a <= b) == (a + c <= b + c) == (-b <= -a)
        assert not (a <= b <= c) or a <= c
        assert (a - b).outcome == ("L" if a > b else "R" if a < b else "P" if a == b else "N")
        assert (a + b).mean == a.mean + b.mean
        assert (a + b).temperature <= max(a.temperature, b.temperature)
        assert a.stops[0] >= a.mean >= a.stops[1]
        assert G(str(a + b + c)) == a + b + c


def test_winning_moves_are_all_and_only_those_that_win():
    for trees in samples(150, 2):
        a, b = map(value, trees)
        found = analyse_sum(f"{a} - ({b})")
        parts = [(1, a, -b), (2, -b, a)]
        left = {(n, x) for n, part, rest in parts for x in part.left if x + rest >= 0}
        right = {(n, x) for n, part, rest in parts for x in part.right if x + rest <= 0}
        assert {(move.part, move.value) for move in found.left} == left
        assert {(move.part, move.value) for move in found.right} == right


@pytest.mark.parametrize(
    ("name", "template"), [("expressions.tsv", "{}"), ("domineering.tsv", "[domineering @ {}]")]
)
def test_outside_answers_agree(name, template, plain):
    for row in reference.rows(name):
        text, expected = next(iter(row.values())), G(row["value"])
        # The heavy test plays out the large grids.
        game = expected if "[" in template and text.count(".") > 13 else G(template.format(text))
        assert game == expected, text
        assert (game.outcome, str(game.temperature), str(game.mean)) == (
            row["outcome"],
            row["temperature"],
            row["mean"],
        ), text


@pytest.mark.heavy
def test_every_outside_domineering_value_agrees():
    for row in reference.rows("domineering.tsv"):
        assert G(f"[domineering @ {row['grid']}]") == G(row["value"]), row["grid"]


def test_large_numbers_nimbers_and_ups_need_no_options():
    n = 10**18
    assert G(f"{n} + *{n} + ^{n} - *{n + 1}") == G(f"{n}^{n}*")
    assert G(f"{{*{n}|*{n}}}") == 0 and G(f"{{0|*{n}}}") == G(f"^*{n + 1}")
    assert G(f"{{{n}|}}") == n + 1 and G(n).birthday == G(f"*{n}").birthday == n
    assert str(G(f"+-1 + *{n}")) == f"+-(1*{n})"
    assert G(f"{{3||1|-1}} + *{n}") + G(f"*{n + 5}") == G("{3||1|-1} + *5")
    assert G(f"{{2|0}} + ^{n}") == G(f"{{2^{n}|^{n}}}")
    assert G("Tiny(2)").confused_with(G(f"*{n}")) and G("^") > G(f"*{n}")
    assert G(f"{n} + 1/{2**70}") > n


def test_thermograph_has_its_corners():
    left, right, temperature, mean = G("{2||1|0}").thermograph
    assert (temperature, mean) == (Fraction(3, 4), Fraction(5, 4))
    assert left == ((0, 2), (temperature, mean))
    assert right == ((0, 1), (Fraction(1, 2), 1), (temperature, mean))


def test_games_mix_with_python_numbers():
    half = G("{0|1}")
    assert half == Fraction(1, 2) and hash(half) == hash(Fraction(1, 2))
    assert 1 - half == half and sum([half, half]) == 1 and 0 < half < 1
    assert G("*") != 0 and G("*") != "*" and not G()
    assert pickle.loads(pickle.dumps(G("{2|0}"))) == G("{2|0}")
    with pytest.raises(TheoryError, match="power of two"):
        G(Fraction(1, 3))
    with pytest.raises(TypeError):
        half + 0.1
