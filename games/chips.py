"""A row of chips, taken from either end; also known as coins in a line.

Equal runs of chips are one position, which is the run that ends first in the row. The hash
counts these runs by where they end and then by length, so children come before their parents.
"""

import re
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction

import numpy as np

from strongsolve.kit import (
    Commentary,
    Game,
    IllegalPositionError,
    MalformedPositionError,
    Part,
    Picture,
    SpecError,
    Value,
    find_range,
    require_range,
)

FAMILY = "scoring"

# The chips left: how many of the row lie up to their right end, and how many they are.
Run = tuple[int, int]

LEFT, RIGHT = range(2)
DIGITS = 18
MOST_DRAWN = 9  # chips; a longer row is drawn without its middle
DEFAULT_VALUES = tuple(map(Decimal, (10, 1000, 3, 4)))


def whole_points(values: tuple[Decimal, ...]) -> tuple[list[int], int]:
    """The values as integers, and how many of their digits are decimals."""
    exact = [Fraction(str(value)) for value in values]
    denominators = {value.denominator for value in exact}
    for decimals in range(DIGITS + 1):
        if all(10**decimals % denominator == 0 for denominator in denominators):
            points = [int(value * 10**decimals) for value in exact]
            if sum(map(abs, points)) < 10**DIGITS:
                return points, decimals
    raise SpecError(f"the sum of the values needs more than {DIGITS} digits: round them")


def repeats(row: str) -> Iterator[tuple[int, int]]:
    """For each end: the longest run ending there that came earlier too, and where it ended."""
    yield -1, 0
    count = 0
    for end in range(1, len(row) + 1):
        count += 1
        while (first := row.find(row[end - count : end], 0, end - 1)) < 0:
            count -= 1
        yield count, first + count


def game(values: tuple[Decimal, ...] = DEFAULT_VALUES) -> Game:
    """Take a chip from either end of the row. The higher total wins.

    Values may be negative or decimal, and are exact while their sum fits 18 digits;
    `values=@chips.csv` reads them from a file. A position is the chips left, `1000,3` or `none`,
    and its margin is over those chips. A move is `left` or `right`. Equal runs of chips count as
    one position.
    """
    require_range("the number of values", len(values), 1, 100_000)
    whole, decimals = whole_points(values)
    worth = np.array(whole)
    exact = [Decimal(f"{points}e-{decimals}") for points in whole]
    names = [re.sub(r"\.0+$|(\.\d*?)0+$", r"\1", f"{value:f}") for value in exact]
    # With a letter for each value, runs are found as substrings.
    letters = {value: chr(index) for index, value in enumerate(exact)}
    row = "".join(letters[value] for value in exact)
    repeated, earlier_end = np.array(list(repeats(row))).T.copy()
    bounds = np.cumsum([0, *(np.arange(len(row) + 1) - repeated)])

    def moves(run: Run) -> Iterator[int]:
        yield LEFT
        yield RIGHT

    def points(run: Run, side: int) -> int:
        end, count = run
        return int(worth[end - count if side == LEFT else end - 1])

    def do_move(run: Run, side: int) -> Run:
        end, count = run[0] if side == LEFT else run[0] - 1, run[1] - 1
        while count <= repeated[end]:
            end = int(earlier_end[end])
        return end, count

    def primitive(run: Run) -> Value:
        return Value.UNDECIDED if run[1] else Value.TIE

    def hash_run(run: Run) -> int:
        end, count = run
        return int(bounds[end + 1]) - 1 - (end - count)

    def unhash_run(number: int) -> Run:
        end = find_range(bounds, number)
        return end, end - (int(bounds[end + 1]) - 1 - number)

    def parse(text: str) -> Run:
        if text.strip().lower() == "none":
            return 0, 0
        try:
            chips = [Decimal(word) for word in re.split(r"\s*,\s*|\s+", text.strip())]
            first = row.index("".join(letters[chip] for chip in chips))
        except (ArithmeticError, TypeError):
            raise MalformedPositionError("write numbers joined by commas, or 'none'") from None
        except (KeyError, ValueError):
            raise IllegalPositionError("these chips do not lie side by side in the row") from None
        return first + len(chips), len(chips)

    def parts(run: Run) -> Iterator[Part]:
        end, count = run
        shown: list[int | None] = [*range(end - count, end)[:MOST_DRAWN]]
        if count > MOST_DRAWN:
            shown[MOST_DRAWN // 2 :] = [None, *range(end - MOST_DRAWN // 2, end)]
        yield Part("box", 0, 0, 1.1 * min(max(len(row), 4), MOST_DRAWN) + 0.2, 1.5)
        for place, chip in enumerate(shown):
            x = 1.1 * (place - (len(shown) - 1) / 2)
            if chip is None:
                yield Part("text", x, 0, 1, 0.3, "…")
            else:
                yield Part("disc", x, 0, 0.96, 0.96, names[chip], "#f2cd82", f"chip {chip + 1}")

    def clicks(run: Run, side: int) -> list[list[str]]:
        return [[f"chip {run[0] - run[1] + 1 if side == LEFT else run[0]}"]]

    return Game(
        start=(len(row), len(row)),
        moves=moves,
        do_move=do_move,
        primitive=primitive,
        points=points,
        decimals=decimals,
        hash=hash_run,
        unhash=unhash_run,
        size=int(bounds[-1]),
        legal=lambda run: repeated[run[0]] < run[1] <= run[0],
        position_text=lambda run: ",".join(names[run[0] - run[1] : run[0]]) or "none",
        parse=parse,
        picture=Picture(parts=parts, clicks=clicks),
        commentary=Commentary(ending="The last chip is taken"),
        move_text=lambda run, side: "left" if side == LEFT else "right",
    )
