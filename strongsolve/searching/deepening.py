"""Chooses which tests to run on one position, and keeps what they have shown.

Rounds of iterative deepening give estimates, and find the quick wins. Between them, tests with
no depth limit try for a proof, with twice the nodes. Once a win or a loss is proved, bisection
finds its distance.
"""

from contextlib import suppress

from strongsolve.kit.game import Position
from strongsolve.searching.engine import Bottomless, Bound, Engine, OutOfNodes
from strongsolve.searching.kernel import MOST_PLIES, UNLIMITED, WON
from strongsolve.searching.transpositions import INFINITY

_PROVING_SHARE = 2


class Deepening:
    """`lower` and `upper` are proved. `estimate` is the score at `depth` plies."""

    def __init__(self, engine: Engine, position: Position, scoring: bool) -> None:
        self._engine, self._position, self._scoring = engine, position, scoring
        self.lower, self.upper = (-INFINITY, INFINITY) if scoring else (-WON, WON)
        self.estimate = self.depth = 0
        self.bottomless = False  # whether play was seen to loop, or to outrun the stack
        self._sure_move = self._likely_move = self._allowance = 0

    @property
    def settled(self) -> bool:
        return self.lower == self.upper

    @property
    def decisive(self) -> bool:
        """Whether a win or a loss is proved, in a game that is not scored."""
        return not self._scoring and (self.lower > 0 or self.upper < 0)

    @property
    def score(self) -> int:
        return max(self.lower, min(self.estimate, self.upper))

    @property
    def move(self) -> int:
        """The number of the best move known."""
        return self._sure_move if self.estimate <= self.lower or self.settled else self._likely_move

    def step(self) -> bool:
        """Do one round. False if no further round could help."""
        try:
            if self.decisive:
                self._narrow_distance()
            else:
                self._deepen()
                self._try_to_prove()
        except Bottomless:
            return False
        return not self.settled

    def _narrow_distance(self) -> None:
        """The first win found may be far longer than the best, and long tests cost the most."""
        middle = (self.lower + self.upper + 1) // 2
        if self.lower > 0:
            self._test(max(middle, self.upper - (WON - self.upper) - self.depth), UNLIMITED)
        else:
            self._test(min(middle, self.lower + (WON + self.lower) + self.depth + 1), UNLIMITED)

    def _deepen(self) -> None:
        depth, before = self.depth + 1 + self.depth // 16, self._engine.nodes
        if depth >= MOST_PLIES:
            raise Bottomless
        lower, upper, score, stride = self.lower, self.upper, self.score, 1
        target = min(max(score, lower + 1), upper)
        while lower < upper and not self.decisive:
            bound = self._test(target, depth)
            score = bound.score
            if bound.reached:
                lower, self._likely_move = score, bound.move
            else:
                upper = score
            target = _next_target(lower, upper, bound.reached, stride)
            stride *= 2
        self.estimate, self.depth = score, depth
        self._allowance += _PROVING_SHARE * (self._engine.nodes - before)

    def _try_to_prove(self) -> None:
        last_node, stride = self._engine.nodes + self._allowance, 1
        target = self.score if self._scoring else int(self.score > 0)
        try:
            with suppress(OutOfNodes):
                while not (self.settled or self.decisive or self.bottomless):
                    target = min(max(target, self.lower + 1), self.upper)
                    reached = self._test(target, UNLIMITED, last_node).reached
                    target = _next_target(self.lower, self.upper, reached, stride)
                    stride *= 2
        except Bottomless:
            self.bottomless = True
        self._allowance = last_node - self._engine.nodes

    def _test(self, target: int, depth: int, last_node: int | None = None) -> Bound:
        bound = self._engine.test(self._position, target, depth, last_node)
        if bound.sure and bound.reached and bound.score > self.lower:
            self.lower, self._sure_move = bound.score, bound.move
        elif bound.sure and not bound.reached:
            self.upper = min(self.upper, bound.score)
        return bound


def _next_target(lower: int, upper: int, reached: bool, stride: int) -> int:
    """Stride away from the bound just found, but never past the middle."""
    middle = (lower + upper + 1) // 2
    return min(lower + stride, middle) if reached else max(upper + 1 - stride, middle)
