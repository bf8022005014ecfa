"""A key tells any two positions apart, and gives its position back. So does the text."""

import copy
from collections import Counter, OrderedDict, defaultdict, deque
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from values import CLASSES, Carrier, Frozen, Piece, Plain, Point, Right, Side, Thawed

from strongsolve.kit.errors import ContractError, MalformedPositionError
from strongsolve.kit.literals import literal
from strongsolve.positions import marks
from strongsolve.positions.decoding import Decoder
from strongsolve.positions.encoding import Encoder
from strongsolve.positions.reading import read_literal

# Few and alike, so that equal and nearly equal values meet.
ATOMS = st.one_of(
    st.sampled_from([None, True, False, 0, 1, 1.0, -1, -2, 127, 128, 200, 0.5, 2**61 - 1, 2**64]),
    st.sampled_from(["", "1", "\0", "é", "\ud800", "<Side.X: 'x'>", "'", b"", b"1", b"\xff"]),
    st.sampled_from([*Side, *Piece, Right(0), Right.LONG, Right.SHORT | Right.LONG]),
)
HASHABLE = st.recursive(
    ATOMS,
    lambda inner: st.one_of(
        st.lists(inner, max_size=3).map(tuple),
        st.frozensets(inner, max_size=3),
        st.builds(Point, inner, inner),
        st.builds(Frozen, inner, st.sampled_from(Side)),
        st.builds(Carrier, inner, st.tuples(inner)),
    ),
    max_leaves=4,
)
VALUES = st.recursive(
    HASHABLE,
    lambda inner: st.one_of(
        st.lists(inner, max_size=3),
        st.tuples(inner, inner),
        st.sets(HASHABLE, max_size=3),
        st.dictionaries(HASHABLE, inner, max_size=3),
        st.builds(Thawed, inner),
        st.builds(Plain, inner),
    ),
    max_leaves=3,
)


@settings(max_examples=150)
@given(st.lists(VALUES, min_size=2, max_size=8))
def test_keys_are_equal_just_if_their_values_are(values):
    encoder = Encoder(CLASSES, minds_types=False)
    keys = [encoder.encode(value) for value in values]
    for one, key in zip(values, keys, strict=True):
        assert marks.END not in key
        assert Decoder(CLASSES).decode(key) == one
        assert encoder.identity(key) == encoder.identity(Encoder(CLASSES, False).encode(one))
        for other, other_key in zip(values, keys, strict=True):
            assert (encoder.identity(key) == encoder.identity(other_key)) == (one == other)


@settings(max_examples=150)
@given(st.lists(VALUES, min_size=1, max_size=4))
def test_types_come_back_from_keys_and_from_text(values):
    encoder, decoder = Encoder(CLASSES, minds_types=True), Decoder(CLASSES)
    for value in values:
        back = read_literal(literal(value), CLASSES)
        assert back == value
        assert literal(back) == literal(value)
        if "Carrier" not in literal(value):
            assert literal(decoder.decode(encoder.encode(value))) == literal(value)


def test_values_of_the_standard_library():
    value = [
        Counter("aab"),
        OrderedDict(b=1, a=2),
        deque([1], 3),
        deque(),
        Fraction(1, 3),
        bytearray(b"a"),
    ]
    for back in (
        Decoder([]).decode(Encoder([], False).encode(value)),
        read_literal(literal(value), []),
    ):
        assert repr(back) == repr(value)


def test_values_print_as_python_writes_them():
    value = [(1,), Point(1, None), Frozen(frozenset()), {"a": {2}}, set(), Piece.KING, Right(3)]
    assert literal(value) == repr(value)
    assert literal(frozenset("cab")) == "frozenset({'a', 'b', 'c'})"
    assert read_literal(literal(1 << 20_000), []) == 1 << 20_000
    assert read_literal("game.<locals>.Frozen((), Side.NOUGHT)", CLASSES) == Frozen((), Side.NOUGHT)
    assert read_literal("Point(3)", CLASSES) == Point(3, 0)
    array = read_literal(literal(np.eye(2, dtype=np.int8)), [])
    assert (array.dtype, array.tolist()) == (np.int8, [[1, 0], [0, 1]])


@pytest.mark.parametrize(
    "text",
    [
        "print('ran')",
        "__import__('os').getcwd()",
        "Frozen.__init__",
        "(lambda: 1)()",
        "[n for n in (1, 2)]",
        "Frozen(1, 2, 3)",
        "Frozen(nothing=1)",
        "Side.Z",
        "9**9**9",
        "array([1], dtype='O')",
        "{[]}",
        "bytearray(99999999999)",
        "Fraction('1e999999999')",
        "Fraction(1, 0)",
        "(" * 500,
        "",
    ],
    ids=lambda text: text[:20],
)
def test_text_that_is_no_value_is_refused_and_not_run(text, capsys):
    with pytest.raises(MalformedPositionError):
        read_literal(text, CLASSES)
    assert capsys.readouterr().out == ""


def test_decoded_positions_share_nothing_that_can_change():
    value, decoder = ([[0], [0]], {"a": [0]}, (Thawed([0]), {0})), Decoder(CLASSES)
    key = Encoder(CLASSES, False).encode(value)
    first, pristine = decoder.decode(key), copy.deepcopy(value)
    for changed in (first[0][0], first[1]["a"], first[2][0].held, first[2][1]):
        changed.clear()
    assert first[0][1] == [0]
    assert decoder.decode(key) == pristine


def test_a_dict_keeps_its_order_and_its_identity():
    encoder, one, other = Encoder([], False), {"b": 1, "c": 2, "a": 3}, {"a": 3, "b": 1, "c": 2}
    assert list(Decoder([]).decode(encoder.encode(one))) == ["b", "c", "a"]
    assert encoder.identity(encoder.encode(one)) == encoder.identity(encoder.encode(other))


def test_what_a_position_cannot_hold_is_named():
    deep = ()
    for _ in range(60):
        deep = (deep,)
    for value, cause in (
        (defaultdict(), "defaultdict"),
        ((len,), "builtin_function"),
        (deep, "nested"),
    ):
        with pytest.raises(ContractError, match=cause):
            Encoder(CLASSES, False).encode(value)
