"""What is to be solved, and how its positions are found."""

from dataclasses import dataclass

from strongsolve.kit.game import Game, Position
from strongsolve.loading.catalogue import LoadedGame

# From a start of the user's choosing, a game with more slots than this is discovered instead.
MOST_SLOTS_FROM_A_START = 1 << 31


@dataclass(frozen=True)
class Job:
    """A game, and the position from which to solve it."""

    loaded: LoadedGame
    custom_start: Position | None = None

    @property
    def game(self) -> Game:
        return self.loaded.game

    @property
    def start(self) -> Position | None:
        return self.game.start if self.custom_start is None else self.custom_start

    @property
    def discovered(self) -> bool:
        """Whether the reachable hashes are found and sorted, rather than used as slots."""
        if self.game.size is None:
            return True
        return self.custom_start is not None and self.game.size > MOST_SLOTS_FROM_A_START

    @property
    def every_legal_slot(self) -> bool:
        """Whether all legal positions are solved, rather than those that the start reaches."""
        return self.game.legal is not None and self.custom_start is None

    @property
    def marked(self) -> bool:
        """Whether a forward pass marks which slots the start reaches."""
        return not self.discovered and not self.every_legal_slot
