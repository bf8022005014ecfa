"""A search's result in words, for `search` and `play`."""

from decimal import Decimal
from typing import TYPE_CHECKING

from strongsolve.db.answers import is_called_draw, worth_text
from strongsolve.kit.game import Game, Value

if TYPE_CHECKING:
    from strongsolve.searching import SearchResult


def result_text(result: "SearchResult", game: Game) -> str:
    """Such as `win in 7 (exact)`. An estimate is never worded as a value."""
    if result.value_proved and is_called_draw(game, result):
        return "draw (exact)" if result.exact else "draw, proved"
    if result.exact:
        return f"{worth_text(result)} (exact)"
    estimate = f"estimate at depth {result.depth}"
    if result.margin is not None:
        margin = f"margin about {Decimal(result.margin):+f} ({estimate})"
        return f"{result.value}, proved; {margin}" if result.value_proved else margin
    if result.value_proved:
        return f"{result.value}, proved; time ran out before its remoteness was"
    if game.players == 1:
        return f"no solution found yet ({estimate})"
    if result.score is None:
        return f"no forced win found for either side ({estimate})"
    lean = {Value.WIN: "ahead", Value.LOSE: "behind"}.get(result.value, "level")
    return f"looks {lean}, score {result.score:+} ({estimate})"
