"""Played games, with each move's worth and each mistake marked."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from strongsolve.db.answers import Margin, MoveAnswer, exact_margin, is_called_draw, value_of_margin
from strongsolve.db.lookup import Lookup
from strongsolve.kit import text
from strongsolve.kit.behaviour import keeps_turn
from strongsolve.kit.commentary import commentary_of
from strongsolve.kit.errors import PositionError
from strongsolve.kit.game import Position, Value
from strongsolve.kit.sides import Sides, winner_of
from strongsolve.kit.transcripts import PlayedGame, moves_of, start_in

_ORDER = ("first", "second")


@dataclass(frozen=True, slots=True)
class AnnotatedMove:
    """A move's worth to its maker, that move included, and the same for the `best` moves.

    In a scoring game the margins include the points won earlier in the game. A `mistake` lowers
    the value. `better` then has every move with a higher one, best first.
    """

    move: str
    player: str
    side: str
    value: Value
    remoteness: int | None
    margin: Margin | None
    mistake: bool
    best: list[str]
    better: list[str]
    best_value: Value
    best_remoteness: int | None
    best_margin: Margin | None


@dataclass(frozen=True, slots=True)
class AnnotatedGame:
    """`players` are in the order of their first moves. An `error` ends the moves early."""

    line: int
    start: str | None = None
    players: tuple[str, ...] = ()
    moves: list[AnnotatedMove] = field(default_factory=list)
    finished: bool = False
    winner: str | None = None
    error: str | None = None


def annotated(lookup: Lookup, played: PlayedGame) -> AnnotatedGame:
    walk = None
    try:
        walk = _Walk(lookup, lookup.position(played.start or start_in(played.moves)), played)
        walk.moves.extend(walk.follow(played.moves))
    except PositionError as error:
        if walk is None:
            return AnnotatedGame(played.line, played.start, error=str(error))
        cause = f"move {len(walk.moves) + 1}: {error}"
        return AnnotatedGame(played.line, walk.start, walk.players, walk.moves, error=cause)
    return AnnotatedGame(played.line, walk.start, walk.players, walk.moves, *walk.result())


class _Walk:
    def __init__(self, lookup: Lookup, position: Position, played: PlayedGame) -> None:
        self._lookup, self._position, game = lookup, position, lookup.game
        self.start, self.moves = lookup.answer(position).position, list[AnnotatedMove]()
        self._sides = lookup.sides.in_order_from(position) if game.players == 2 else ("player",)
        self.players = _players(lookup.sides, self._sides, played.tags)
        self._mover = self._points = 0  # the points are the mover's, less the other's

    def follow(self, transcript: str) -> Iterator[AnnotatedMove]:
        game = self._lookup.game
        for move in moves_of(game, self._position, transcript):
            yield self._judged(text.move_text(game, self._position, move))
            self._points += int(game.points(self._position, move)) if game.points else 0
            if not keeps_turn(game, self._position, move):
                self._mover, self._points = 1 - self._mover, -self._points
            self._position = game.do_move(self._position, move)

    def result(self) -> tuple[bool, str | None]:
        """Whether the game is over, and who has won it."""
        if self._lookup.moves(self._position):
            return False, None
        answer, (mover, *other) = self._lookup.answer(self._position), self._in_turn()
        value = (
            answer.value if answer.margin is None else value_of_margin(self._total(answer.margin))
        )
        return True, winner_of(value, mover, other[0] if other else "") or None

    def _in_turn(self) -> tuple[str, ...]:
        return self.players[::-1] if self._mover else self.players

    def _judged(self, name: str) -> AnnotatedMove:
        ties_are_draws = commentary_of(self._lookup.game).ties_are_draws
        options = self._lookup.moves(self._position, ties_are_draws=ties_are_draws)
        place = next(n for n, option in enumerate(options) if option.move == name)
        worth = self._worth(options[place])
        outcomes = [self._outcome(one) for one in options]
        better = [options[n].move for n in range(place) if outcomes[n] != outcomes[place]]
        best = [one.move for one in options if one.best]
        player, side, most = (
            self.players[self._mover],
            self._sides[self._mover],
            self._worth(options[0]),
        )
        return AnnotatedMove(name, player, side, *worth, bool(better), best, better, *most)

    def _outcome(self, move: MoveAnswer) -> Value:
        """Its value, as the game's players rank it."""
        return Value.DRAW if is_called_draw(self._lookup.game, move) else self._worth(move)[0]

    def _worth(self, move: MoveAnswer) -> tuple[Value, int | None, Margin | None]:
        if move.margin is None:
            return move.value, move.remoteness, None
        return value_of_margin(margin := self._total(move.margin)), None, margin

    def _total(self, margin: Margin) -> Margin:
        return margin + exact_margin(self._points, self._lookup.game.decimals)


def _players(sides: Sides, names: tuple[str, ...], tags: dict[str, str]) -> tuple[str, ...]:
    """A tag or a column may name a side's player: by the side, its letter, or its place."""
    given = {"".join(key.split()).casefold().replace("_", ""): name for key, name in tags.items()}
    players = []
    for place, name in enumerate(names):
        side = sides.names.index(name) if name in sides.names else place
        keys = [name, *sides.letters[side : side + 1], _ORDER[side], f"player{side + 1}"]
        keys += [f"{_ORDER[side]}player"]
        found = (given.get("".join(key.split()).casefold(), "") for key in keys)
        players.append(next((one for one in found if one.strip("? ")), name))
    return tuple(players)
