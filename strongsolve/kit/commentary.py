"""`Commentary`: what the explorer says about a game. It has no part in solving."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from strongsolve.kit.errors import GameError
from strongsolve.kit.game import Game, Move, Position
from strongsolve.kit.view import as_written


@dataclass(frozen=True, kw_only=True, eq=False)
class Commentary:
    """In an ending or a remark, `{mover}` and `{other}` stand for the sides' names."""

    _field = "commentary"

    aims: Sequence[str] = ()  # of the first side and the second, as in "joins top and bottom"
    score: Callable[[Position], Sequence[int]] | None = None  # the mover's and the other's
    lead: str = "the points already won"  # what the game's `lead` counts
    ending: str | Callable[[Position], str] = ""  # why the game is over
    remark: Callable[[Position, Move], str] | None = None  # what a move does: "takes 3 seeds"
    written: Callable[[Position, Move], str] | None = None  # a move in a numbered record
    refusals: Callable[[Position], Iterable[tuple[Sequence[str], str]]] | None = None
    ties_are_draws: bool = False

    def _require_fit(self, game: Game) -> None:
        for name in ("score", "remark", "written", "refusals"):
            if (given := getattr(self, name)) is not None and not callable(given):
                raise GameError(f"a commentary's `{name}` must be a function")
        if not (isinstance(self.ending, str) or callable(self.ending)):
            raise GameError("a commentary's `ending` is a text, or a function that gives one")
        if not isinstance(self.aims, tuple | list) or len(self.aims) not in (0, game.players):
            raise GameError("a commentary's `aims` are a text for each side")


_SILENT = Commentary()


def commentary_of(game: Game) -> Commentary:
    """For a game as written, or a view of it. One with none gets the defaults."""
    commentary = as_written(game).commentary
    return commentary if isinstance(commentary, Commentary) else _SILENT
