"""What a sum is worth, and how each side wins it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, islice

from strongsolve.theory.forms import ZERO, Form
from strongsolve.theory.limits import limited
from strongsolve.theory.reading import Summand, read
from strongsolve.theory.sums import add, negative, total
from strongsolve.theory.terms import HeapTerm
from strongsolve.theory.values import ShortGame, from_form
from strongsolve.theory.writing import write

MOST_MOVES = 50


@dataclass(frozen=True)
class ValuedSummand:
    """A term of the sum. `heaps` has each heap and its Grundy value, in a game of heaps."""

    name: str
    value: ShortGame
    heaps: tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class WinningMove:
    """A move in the part numbered from 1, which leaves that part worth `value`.

    `move` and `position` are in the game's notation, and None in a part that is a written value.
    """

    part: int
    value: ShortGame
    move: str | None
    position: str | None


@dataclass(frozen=True)
class SumAnalysis:
    """`left` and `right` are each side's winning first moves: 50 at most, and all if `complete`."""

    value: ShortGame
    parts: tuple[ValuedSummand, ...]
    left: tuple[WinningMove, ...]
    right: tuple[WinningMove, ...]
    complete: bool


def analyse_sum(expression: str, *, effort: int = 1) -> SumAnalysis:
    """Value an expression, and find the winning moves. `effort` multiplies the limits on work."""
    with limited(effort):
        summands = read(expression)
        value = from_form(total(summand.form for summand in summands))
        rests = _rests([summand.form for summand in summands]) if value else []
        left, right = (
            tuple(islice(_winning(summands, rests, is_left), MOST_MOVES + 1))
            if value.outcome in (outcome, "N")
            else ()
            for is_left, outcome in ((True, "L"), (False, "R"))
        )
        complete = max(len(left), len(right)) <= MOST_MOVES
        parts = tuple(map(_part, summands))
        return SumAnalysis(value, parts, left[:MOST_MOVES], right[:MOST_MOVES], complete)


def _part(summand: Summand) -> ValuedSummand:
    term = summand.term
    name = "-" * summand.negated + term.name if term.name else write(summand.form)
    heaps = tuple(term.values) if isinstance(term, HeapTerm) else ()
    return ValuedSummand(name, from_form(summand.form), heaps)


def _rests(forms: list[Form]) -> list[Form]:
    """For each form, the sum of the others. As in `total`, the simple ones are summed apart."""

    def others(simple: bool) -> Iterator[Form]:
        chosen = [form if (form.number is not None) == simple else ZERO for form in forms]
        before = accumulate(chosen[:-1], add, initial=ZERO)
        after = list(accumulate(chosen[:0:-1], add, initial=ZERO))
        return map(add, before, reversed(after))

    return list(map(add, others(simple=False), others(simple=True)))


def _winning(summands: list[Summand], rests: list[Form], left: bool) -> Iterator[WinningMove]:
    for number, ((term, negated), rest) in enumerate(zip(summands, rests, strict=True), 1):
        # In a game that is subtracted, each side makes the other's moves.
        for form, move, position in term.options(
            left != negated, rest if negated else negative(rest)
        ):
            yield WinningMove(
                number, from_form(negative(form) if negated else form), move, position
            )
