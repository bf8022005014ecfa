"""What a search returns."""

from dataclasses import dataclass

from strongsolve.db.answers import Answer


@dataclass(frozen=True, slots=True, kw_only=True)
class SearchResult(Answer):
    """A position's worth to the side to move, and the move to make (None if the game is over).

    If `exact`, the value, the remoteness or margin, and the move are proved; but a tie's
    remoteness is only the length of the line found. Otherwise they are estimates from looking
    `depth` plies ahead, and `score` is the evaluator's figure, if there is one. `value_proved`
    says that the value is certain, even if time ran out before the rest was.
    """

    move: str | None
    exact: bool
    value_proved: bool
    depth: int = 0
    score: int | None = None
    nodes: int = 0
    seconds: float = 0.0
