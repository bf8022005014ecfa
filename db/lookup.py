"""Look-ups of single positions, in plain Python: a value, the moves' values, and the best line."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

from strongsolve.db import records
from strongsolve.db.answers import Answer, MoveAnswer, exact_margin, named_answer, value_of_margin
from strongsolve.db.games import start_of
from strongsolve.db.reader import Reader
from strongsolve.db.texts import Texts
from strongsolve.db.twin_classes import naming_twin_classes
from strongsolve.kit import text
from strongsolve.kit.behaviour import canonical_hash, clash, converts, ending, keeps_turn
from strongsolve.kit.errors import (
    DatabaseError,
    IllegalPositionError,
    MalformedPositionError,
    MissingPositionError,
    PositionError,
    quoted,
)
from strongsolve.kit.game import Game, Move, Position, Value
from strongsolve.kit.sides import Sides, winner_of
from strongsolve.kit.transcripts import moves_of, one_move, start_in

MOST_DRAWN_PLIES = 200
MOST_REPLIES = 5000  # to all of a position's moves; more would keep a look-up waiting

_TURNED = {Value.WIN: Value.LOSE, Value.LOSE: Value.WIN}
_PREFERENCE = (Value.WIN, Value.TIE, Value.DRAW, Value.LOSE)


class _Worth(NamedTuple):
    value: Value
    remoteness: int | None = None
    points: int | None = None

    def as_called(self) -> "_Worth":
        """By players who do not tell a tie from a draw."""
        return _Worth(Value.DRAW) if self.value == Value.TIE and self.points is None else self

    def order(self) -> tuple[int, int]:
        """Less is better."""
        if self.points is not None:
            return -self.points, 0
        plies = self.remoteness or 0
        return _PREFERENCE.index(self.value), -plies if self.value == Value.LOSE else plies


_Option = tuple[_Worth, Move, Position]  # a move, what it is worth, and its child


class Lookup:
    """A database together with its game. The game is the one that `game_of` gives."""

    def __init__(self, reader: Reader, game: Game) -> None:
        self.reader, self.game, self._texts = reader, game, Texts(reader, game)

    @cached_property
    def sides(self) -> Sides:
        return Sides(self.game)

    def position(self, given: str | Position | None, after: str | Iterable[Any] = ()) -> Position:
        """The position that `given` stands for (the start if None), after some moves."""
        game, is_text = self.game, isinstance(after, str)
        position = self._given(start_in(str(after)) if given is None and is_text else given)
        if not (after := after if isinstance(after, str) else list(after)):
            return position
        self.record(position)
        for step in moves_of(game, position, after) if isinstance(after, str) else after:
            parent = position
            move = step if is_text else one_move(game, parent, step)
            position = game.do_move(parent, move)
            if not self.reader.record(canonical_hash(game, position)):
                raise self._contradiction(parent)
        return position

    def answer(self, position: Position) -> Answer:
        value, remoteness, points = self._worth(position)
        margin = None if points is None else exact_margin(points, self.game.decimals)
        return named_answer(self.sides, position, value, remoteness, margin)

    def winner_from(self, start: Position) -> str | None:
        """The side that wins a game which starts here."""
        names = self.sides.in_order_from(start)
        return winner_of(self._worth(start).value, *names) if self.game.players == 2 else None

    def moves(
        self, position: Position, traps: bool = False, ties_are_draws: bool = False
    ) -> list[MoveAnswer]:
        """Every move, best first. Equal moves keep the game's order."""
        game, ranked = self.game, self._confirmed_moves(position)
        ranks = [(worth.as_called() if ties_are_draws else worth).order() for worth, *_ in ranked]
        answers = [
            MoveAnswer(
                move=text.move_text(game, position, move),
                position=text.position_text(game, child),
                value=worth.value,
                remoteness=worth.remoteness,
                margin=None if worth.points is None else exact_margin(worth.points, game.decimals),
                best=rank == ranks[0],
            )
            for rank, (worth, move, child) in zip(ranks, ranked, strict=True)
        ]
        if not traps or not self._has_few_replies(ranked):
            return answers
        return [
            answer
            if keeps_turn(game, position, move)
            else self._with_replies(answer, child, ties_are_draws)
            for answer, (_, move, child) in zip(answers, ranked, strict=True)
        ]

    def line(self, position: Position, most: int | None = None) -> list[str]:
        """Best play to the end. Play that has none is followed until a position recurs."""
        line: list[str] = []
        seen = set()
        while len(line) != most and position not in seen:
            if not (ranked := self._confirmed_moves(position)):
                break
            seen.add(position)
            worth, move, child = ranked[0]
            if self.game.players == 1 and worth.value == Value.LOSE:
                break
            if worth.value == Value.DRAW:
                if len(line) == MOST_DRAWN_PLIES:
                    break
                drawn = (option for option in ranked if option[0].value == Value.DRAW)
                _, move, child = next((option for option in drawn if option[2] in seen), ranked[0])
            line.append(text.move_text(self.game, position, move))
            position = child
        return line

    def record(self, position: Position) -> int:
        """A position's record, which is never `ABSENT`."""
        record = self.reader.record(canonical_hash(self.game, position))
        if record == records.ABSENT:
            header = self.reader.header
            cause = "" if header.every_legal_slot else f": play cannot reach it from {header.start}"
            shown = quoted(text.position_text(self.game, position))
            raise MissingPositionError(f"the position {shown} is not in the database{cause}")
        return record

    def confirm(self, position: Position) -> None:
        """Refuse a position whose record contradicts those of its moves."""
        self._confirmed_moves(position)

    def due_record(self, position: Position) -> int:
        """The record that a position's moves call for."""
        return self._due(position, self.record(position), self._ranked_moves(position))

    def _has_few_replies(self, ranked: list[_Option]) -> bool:
        counts = (len(text.legal_moves(self.game, one, MOST_REPLIES + 1)) for *_, one in ranked)
        return all(total <= MOST_REPLIES for total in accumulate(counts))

    def _with_replies(
        self, answer: MoveAnswer, child: Position, ties_are_draws: bool
    ) -> MoveAnswer:
        worths = [worth for worth, *_ in self._confirmed_moves(child)]
        values = [worth.value for worth in worths]
        if worths and worths[0].points is not None and self.game.points:
            # The move's own points count towards who wins.
            ours = int((answer.margin or 0) * 10**self.game.decimals) + worths[0].points
            values = [value_of_margin((worth.points or 0) - ours) for worth in worths]
        if ties_are_draws:
            values = [Value.DRAW if value == Value.TIE else value for value in values]
        wrong = sum(value != values[0] for value in values)
        return replace(answer, replies=len(values), wrong_replies=wrong)

    def _given(self, given: str | Position | None) -> Position:
        game = self.game
        if given is None:
            if not self.reader.header.start:
                raise PositionError("this game has no start: give a position")
            return start_of(self.reader, game)
        if text.needs_finding(game, given):
            return self._found(given)
        with naming_twin_classes(game, given):
            return self._parsed(given)

    def _found(self, given: str) -> Position:
        """The game's own text comes first, unless this is plainly a value as Python writes it."""
        game, start = self.game, self.game.start
        is_bracketed = start is not None and given.rstrip().endswith((")", "]", "}"))
        if is_bracketed and not self._reads(str(text.position_text(game, start))):
            with suppress(PositionError):
                if self.record(position := self._parsed(given)):
                    return position
        if (position := self._texts.find(given)) is not None:
            return position
        if not self._reads(given):
            raise MissingPositionError(f"no position in the database is written {quoted(given)}")
        return self._parsed(given)

    def _reads(self, given: str) -> bool:
        try:
            self._parsed(given)
        except PositionError as error:
            return not isinstance(error, MalformedPositionError)
        return True

    def _parsed(self, given: str | Position) -> Position:
        game, position = self.game, text.parse_position(self.game, given)
        if not game.parse and not game.legal and self._borrows_a_hash(position):
            raise IllegalPositionError(
                f"illegal position {quoted(given)}: the game has no place for it"
            )
        return position

    def _confirmed_moves(self, position: Position) -> list[_Option]:
        stored = self.record(position)
        try:
            ranked = self._ranked_moves(position)
        except MissingPositionError:
            raise self._contradiction(position) from None
        if stored != self._due(position, stored, ranked):
            raise self._contradiction(position)
        return ranked

    def _contradiction(self, position: Position) -> DatabaseError:
        shown = quoted(text.position_text(self.game, position))
        return DatabaseError(
            f"{self.reader.path} is wrong: what it holds for {shown} contradicts that position's "
            "own moves. Run `strongsolve verify` on it"
        )

    def _due(self, position: Position, stored: int, ranked: list[_Option]) -> int:
        game, best = self.game, ranked[0][0] if ranked else None
        end = None if best else ending(game, position)
        if game.scoring:
            lead = int(game.lead(position)) if game.lead else 0
            return records.margin_record((best.points or 0) - lead if best else end or 0)
        value, remoteness = best[:2] if best else (Value(end or 0), 0)
        if game.players == 1 and value != Value.WIN:
            # Which of the records for a lost puzzle it has makes no difference.
            return records.LOSE if stored & 3 == records.WIN else stored
        return records.DRAW if remoteness is None else records.PLY * remoteness + value

    def _worth(self, position: Position) -> _Worth:
        record = self.record(position)
        if self.game.scoring:
            lead = int(self.game.lead(position)) if self.game.lead else 0
            return _scored(records.margin_of(record) + lead)
        value, remoteness = records.decode(self.reader.header.kind, record)
        return _Worth(value, None if remoteness == records.NO_REMOTENESS else remoteness)

    def _ranked_moves(self, position: Position) -> list[_Option]:
        game, ranked = self.game, []
        for move in text.legal_moves(game, position):
            child = game.do_move(position, move)
            value, remoteness, points = self._worth(child)
            again = keeps_turn(game, position, move)
            if points is None:
                value = value if again else _TURNED.get(value, value)
                if remoteness is not None:
                    remoteness = 1 if converts(game, position, move) else remoteness + 1
                worth = _Worth(value, remoteness)
            else:
                won = int(game.points(position, move)) if game.points else 0
                worth = _scored(won + (points if again else -points))
            ranked.append((worth, move, child))
        return sorted(ranked, key=lambda option: option[0].order())

    def _borrows_a_hash(self, position: Position) -> bool:
        """Numbers out of a game's range may happen to have the hash of a real position."""
        try:
            number = int(self.game.hash(position))
            if number < 0:
                return True
            held = self.reader.record(canonical_hash(self.game, position)) != records.ABSENT
            return held and clash(self.game, position, self.game.unhash(number)) is not None
        except (ValueError, LookupError, ArithmeticError):
            return True


def _scored(points: int) -> _Worth:
    return _Worth(value_of_margin(points), None, points)
