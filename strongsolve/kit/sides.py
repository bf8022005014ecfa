"""The two sides' names, whose turn a position says it is, and what a game's hash hides."""

import random
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from strongsolve.kit import text
from strongsolve.kit.boards.declared import declared_of
from strongsolve.kit.boards.picture import arrangement_of, notation_of, side_of
from strongsolve.kit.game import Game, Position, Value, example_position, is_hashless
from strongsolve.kit.view import as_written

_MARKS = ("X", "O")
UNNAMED = ("first player", "second player")
_GAMES, _PLIES = 6, 40  # played to see what a hash merges


class Sides:
    """For a game as written, or a view of it. Side 0 is the first."""

    def __init__(self, game: Game) -> None:
        self.game, notation, model = game, notation_of(game), example_position(game)
        self.is_declared = game.players == 2 and side_of(game, model) is not None
        self._is_written = (
            game.players == 2
            and not (self.is_declared or declared_of(game))
            and text.side_to_move(game, model) is not None
        )
        self.letters = _MARKS if self._is_written else notation.sides if notation else ()
        told = self.letters if self.are_told else ()
        self.names = tuple(as_written(game).sides or told or UNNAMED)

    @property
    def are_told(self) -> bool:
        """Whether a position says whose turn it is."""
        return self.is_declared or self._is_written

    def of(self, position: Position) -> int | None:
        if self._is_written:
            mark = text.side_to_move(self.game, position)
            return None if mark is None else _MARKS.index(mark)
        return side_of(self.game, position) if self.is_declared else None

    def in_order_from(self, start: Position) -> tuple[str, str]:
        """The name of whoever moves first from a position, and the other's."""
        if (side := self.of(start)) is not None:
            return self.names[side], self.names[1 - side]
        return (self.names[0], self.names[1]) if start == self.game.start else UNNAMED


def side_names(game: Game, position: Position) -> tuple[str, str] | None:
    """The side to move and the other, as in `Hounds (H)`. None if the position does not tell."""
    names, notation = as_written(game).sides, notation_of(game)
    side, letters = side_of(game, position), notation.sides if notation else ()
    if side is None and not names:
        if declared_of(game):
            side = arrangement_of(game, position).side
        elif mark := text.side_to_move(game, position):
            side, letters = "XO".index(mark), ("X", "O")
    if side is None or game.players == 1:
        return None
    if not names:
        names = letters or ("Player 1", "Player 2")
    else:
        # A letter helps if it ends the position's text, or is on all the side's pieces.
        letters = letters or ("X", "O")
        is_written = text.position_text(game, position).endswith(f" {letters[side]}")
        if is_written or (notation and notation.letters[:2] == letters):
            names = [a if a == b else f"{a} ({b})" for a, b in zip(names, letters, strict=True)]
    return names[side], names[1 - side]


def starting_names(game: Game) -> tuple[str, ...]:
    """The sides that the game names, the first side first."""
    names = tuple(as_written(game).sides)
    if names and game.start is not None and (told := side_names(game, game.start)):
        return told[::-1] if side_of(game, game.start) else told
    return names


def winner_of(value: Value, mover: str, other: str) -> str | None:
    return {Value.WIN: mover, Value.LOSE: other}.get(value)


class Hidden(NamedTuple):
    """What some random play has shown to share a record."""

    by_hash: bool  # different positions have one hash
    sides_by_hash: bool  # and even those with different sides to move
    sides_by_symmetry: bool


def hidden_in(game: Game) -> Hidden:
    written = as_written(game)
    sides, by_hash, sides_by_hash, by_symmetry = Sides(written), False, False, False
    if declared := declared_of(written):
        return Hidden(False, False, bool(declared.sectors.twins))
    for position in _played(written):
        side = sides.of(position)
        if not is_hashless(written):
            kept = written.unhash(written.hash(position))
            with suppress(ValueError):  # as arrays raise
                by_hash = by_hash or bool(kept != position)
            sides_by_hash = sides_by_hash or sides.of(kept) != side
        if written.symmetries and side is not None:
            by_symmetry = by_symmetry or 1 - side in map(sides.of, written.symmetries(position))
    return Hidden(by_hash, sides_by_hash, by_symmetry)


def _played(game: Game) -> Iterator[Position]:
    chance = random.Random(0)
    if is_hashless(game) and not game.symmetries:
        return
    for _ in range(_GAMES):
        position = game.start if game.start is not None else _some_legal(game, chance)
        for _ in range(0 if position is None else _PLIES):
            yield position
            if not (moves := text.legal_moves(game, position, 1000)):
                break
            position = game.do_move(position, chance.choice(moves))


def _some_legal(game: Game, chance: random.Random) -> Position | None:
    assert game.legal and game.size
    positions = (game.unhash(chance.randrange(game.size)) for _ in range(200))
    return next(filter(game.legal, positions), None)
