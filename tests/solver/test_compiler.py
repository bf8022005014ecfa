"""Compiled code gives what plain Python gives, and the cache can only save time."""

import random

import numpy as np
import pytest

from strongsolve import Game, Value
from strongsolve.kit import bits
from strongsolve.solver.checks import preflight
from strongsolve.solver.compiler import intrinsics, jit, rules
from strongsolve.solver.compiler.program import Program

STEPS = [1, 2]
RAGGED = [[1], [0, 2], [1]]
LINES = [(0, 1), (1, 2)]
CLOSED = {3, 4}
LARGE = np.arange(300_000) % 3


def hash_each(numbers):
    for n in range(len(numbers)):
        numbers[n] = rules.hash(numbers[n])


def hashes(function, numbers):
    game = Game(start=0, moves=range, do_move=max, primitive=abs, hash=function, unhash=abs)
    numbers = np.array(numbers)
    Program(game)(hash_each)(numbers)
    return numbers.tolist()


def scaled(factor):
    table = np.arange(1000) * factor
    return lambda number: table[number]


@pytest.fixture
def compiles(tmp_path, monkeypatch):
    """The kernels compiled so far, with an empty cache."""
    monkeypatch.setenv("STRONGSOLVE_CACHE", str(tmp_path / "cache"))
    seen, compile_kernel = [], jit.compile_kernel
    monkeypatch.setattr(
        jit, "compile_kernel", lambda *given: seen.append(1) or compile_kernel(*given)
    )
    return seen


@pytest.mark.parametrize("portable", [False, True])
def test_bit_tricks_compile_with_and_without_bmi2(portable, compiles, monkeypatch):
    if portable:
        monkeypatch.setattr(intrinsics, "_BMI2", {})

    def mixed(n):
        mask = (n >> 7 | (n & 255) << 54) >> n % 59
        counts = bits.popcount(n) + 64 * bits.lowest_bit(n) + n.bit_count() * n.bit_length()
        return bits.pext(n, mask) ^ bits.pdep(n, mask) >> 1 ^ counts

    numbers = [0, 1, *(random.Random(n).getrandbits(62) for n in range(500))]
    assert hashes(mixed, numbers) == list(map(mixed, numbers))


def test_variants_in_one_process_run_their_own_cached_code(compiles):
    for _ in range(2):
        assert [hashes(scaled(factor), [7]) for factor in (2, 3)] == [[14], [21]]
    assert len(compiles) == 2


def test_damaged_or_unwritable_cache_costs_a_recompile(compiles, tmp_path, monkeypatch):
    hashes(scaled(5), [1])
    (file,) = (tmp_path / "cache").iterdir()
    data = bytearray(file.read_bytes())
    data[len(data) // 2] ^= 1
    file.write_bytes(data)
    assert hashes(scaled(5), [1]) == [5]
    monkeypatch.setenv("STRONGSOLVE_CACHE", str(file / "not a folder"))
    assert hashes(scaled(5), [2]) == [10]
    assert len(compiles) == 3


def test_read_past_a_table_raises_when_compiled():
    with pytest.raises(IndexError):
        hashes(scaled(1), [1000])


def is_even(number):
    return 1 if number == 0 else is_odd(number - 1)


def is_odd(number):
    return 0 if number == 0 else is_even(number - 1)


def test_rules_may_call_each_other_in_a_circle(compiles):
    for _ in range(2):
        assert hashes(is_even, [0, 7, 10]) == [1, 0, 1]
    assert len(compiles) == 1


def test_numbas_own_functions_may_resume_a_rule():
    def digits(number):
        while number:
            yield number % 10
            number //= 10

    assert hashes(lambda number: max(digits(number)) + sorted(digits(number))[0], [382]) == [10]


def test_rule_may_print(capsys):
    def shown(number):
        print("at", number)
        return number

    hashes(shown, [3])
    assert capsys.readouterr().out == "at 3\n"


def test_everyday_python_compiles():
    def empty_cells(board):
        yield from (cell for cell in range(3) if board[cell] == 0)

    def moves(board):
        for cell in empty_cells(board):
            yield from [(cell, step) for step in STEPS if step not in CLOSED]

    def do_move(board, move):
        cell, mark = move
        board = board[:cell] + (mark,) + board[cell + 1 :]  # noqa: RUF005
        cells = list(board)
        for other in RAGGED[cell]:
            cells[other] = LARGE[cells[other] + 299_997]
        return tuple(cells)

    def primitive(board):
        if any(board[a] and board[a] == board[b] for a, b in LINES):
            return Value.LOSE
        return Value.TIE if all(mark for mark in board) else Value.UNDECIDED

    game = Game(
        start=(0, 0, 0),
        moves=moves,
        do_move=do_move,
        primitive=primitive,
        hash=lambda board: sum(mark * 3**cell for cell, mark in enumerate(board)),
        unhash=lambda number: (number % 3, number // 3 % 3, number // 9),
    )
    report = preflight.check(game, seconds=0.3, seed=0)
    assert (report.faults, report.not_compiled) == ([], None)
    assert report.positions > 20


def test_comprehension_with_a_condition_leaves_the_outer_variable_alone():
    def count(n):
        odd = [n * LARGE[:4].sum() for n in range(n) if n % 2 for m in range(2) if m]
        return 100 * len(odd) + n

    assert hashes(count, [0, 7]) == [0, 307]
