from itertools import combinations, product
from math import comb

import pytest
from hypothesis import given
from hypothesis import strategies as st

from strongsolve.kit import (
    Grid,
    lowest_bit,
    mixed_radix,
    pdep,
    pext,
    popcount,
    subsets,
    two_colours,
)
from strongsolve.kit.sizes import parse_size, size_text

words = st.integers(0, 2**62 - 1)


@given(words, words)
def test_bit_tricks_follow_their_definitions(bits, mask):
    places = [place for place in range(62) if mask >> place & 1]
    assert popcount(mask) == len(places)
    assert lowest_bit(mask) == (places[0] if places else -1)
    assert pext(bits, mask) == sum((bits >> place & 1) << n for n, place in enumerate(places))
    assert pdep(pext(bits, mask), mask) == bits & mask


@given(st.sampled_from([1, 9, 16, 17, 26, 42, 62]), words)
def test_subsets_are_ranked_in_numerical_order(cells, bits):
    bits &= (1 << cells) - 1
    rank, unrank = subsets(cells)
    places = [place for place in range(cells) if bits >> place & 1]
    assert rank(bits) == sum(comb(place, n) for n, place in enumerate(places, 1))
    assert unrank(rank(bits), len(places)) == bits


def test_two_colours_numbers_each_board_once():
    rank, unrank, sizes = two_colours(6, [(2, 1), (0, 0), (3, 3)])
    boards = [unrank(number) for number in range(sum(sizes))]
    assert sizes == [60, 1, 20]
    assert len(set(boards)) == 81
    assert [rank(*board) for board in boards] == list(range(81))
    assert rank(0b1, 0b10) < 0


def test_mixed_radix_refuses_digits_out_of_range():
    rank, unrank, size = mixed_radix([2, 3, 4])
    assert sorted(map(unrank, range(size))) == list(product(range(2), range(3), range(4)))
    assert rank(unrank(17)) == 17
    assert rank((2, 0, 0)) == rank((0, -1, 1)) == -1


@pytest.mark.parametrize(
    ("width", "height", "length", "lines"),
    [(3, 3, 3, 8), (5, 4, 4, 17), (1, 4, 2, 3), (4, 1, 3, 2)],
)
def test_lines_do_not_wrap_round_the_edge(width, height, length, lines):
    has_line = Grid(width, height).line_finder(length)
    sets = combinations(range(width * height), length)
    assert sum(has_line(sum(1 << cell for cell in cells)) for cells in sets) == lines


def test_sizes_read_and_print():
    assert [parse_size(text) for text in ("400M", "1.5 GiB", "2gb", 7)] == [
        400 << 20,
        3 << 29,
        2 << 30,
        7,
    ]
    assert size_text(3 << 29) == "1.5 GB"
