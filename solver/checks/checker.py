"""Checks a game against the contract in plain Python, position by position, on random play."""

import random
import time
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from numbers import Integral

from strongsolve.kit import text
from strongsolve.kit.behaviour import clash
from strongsolve.kit.errors import GameError, PositionError
from strongsolve.kit.game import HASH_LIMIT, Game, Move, Position, Value, is_position
from strongsolve.loading.files import game_traceback
from strongsolve.solver.run.pool import MOST_MOVES
from strongsolve.solver.table.tiers import Tiers

CYCLE = "play can come back to this position, and a scoring game may not loop"

_LONGEST_GAME = 300
_CHILDREN_CHECKED = 40
_MOVES_SHOWN = 60
_TRIES_FOR_A_LEGAL_SLOT = 1000
_ENDINGS = (Value.UNDECIDED, Value.WIN, Value.LOSE, Value.TIE)


@dataclass(frozen=True)
class Fault:
    """One way in which a game breaks the contract, and where."""

    kind: str
    message: str
    position: str
    moves: list[str] | None  # from the start; None if the position was taken from the legal slots

    def __str__(self) -> str:
        if not self.moves:
            route = " (the start)" if self.moves == [] else ""
            return f"{self.kind}: {self.message}\n  position: {self.position}{route}"
        shown = " ".join(self.moves[:_MOVES_SHOWN])
        more = f" ... ({len(self.moves):,} moves)" if len(self.moves) > _MOVES_SHOWN else ""
        return f"{self.kind}: {self.message}\n  position: {self.position}\n  moves: {shown}{more}"


class Checker:
    """`visited` collects the sound positions that it has seen, with the moves that reach them."""

    def __init__(self, game: Game, start: Position | None) -> None:
        self.game, self._start, self._tiers = game, start, Tiers.of(game)
        self.visited: dict[Position, list[str] | None] = {}

    def random_play(self, seconds: float, games: int, seed: int = 0) -> list[Fault]:
        """The first fault of each kind that is met in so many games, or in so much time."""
        chance, deadline = random.Random(seed), time.monotonic() + seconds
        faults: dict[str, Fault] = {}
        for nth in range(games):
            played: set[int] = set()
            for position, moves in self._play(chance, from_a_slot=nth % 2 == 1):
                found = [] if position in self.visited else self.faults_at(position, moves)
                for fault in found:
                    faults.setdefault(fault.kind, fault)
                if found:
                    break
                self.visited.setdefault(position, moves)
                number = int(self.game.hash(position))
                if self.game.scoring and number in played:
                    faults.setdefault("cycle", Fault("cycle", CYCLE, self.shown(position), moves))
                    break
                played.add(number)
                if time.monotonic() > deadline:
                    return list(faults.values())
        return list(faults.values())

    def faults_at(self, position: Position, moves: list[str] | None) -> list[Fault]:
        """The faults of a position, and of the moves from it."""
        problems: dict[str, str] = {}
        try:
            for kind, message in self._problems(position):
                problems.setdefault(kind, message)
        except Exception as error:
            problems["exception"] = f"the game's code failed\n{game_traceback(error)}"
        return [Fault(*problem, self.shown(position), moves) for problem in problems.items()]

    def shown(self, position: Position) -> str:
        """A position's text, even if the game cannot write it."""
        try:
            return text.position_text(self.game, position)
        except Exception:
            return repr(position)

    def _play(
        self, chance: random.Random, from_a_slot: bool
    ) -> Iterator[tuple[Position, list[str] | None]]:
        game, position = self.game, self._start
        moves: list[str] | None = []
        if game.legal and (from_a_slot or position is None):
            position, moves = self._legal_position(chance), None
        for _ in range(0 if position is None else _LONGEST_GAME):
            yield position, moves
            if not (options := text.legal_moves(game, position)):
                return
            move = chance.choice(options)
            moves = None if moves is None else [*moves, text.move_text(game, position, move)]
            position = game.do_move(position, move)

    def _legal_position(self, chance: random.Random) -> Position | None:
        game = self.game
        for _ in range(_TRIES_FOR_A_LEGAL_SLOT):
            number = chance.randrange(*self._tiers.span(chance.choice(self._tiers.order)))
            try:
                position = game.unhash(number)
                if not game.legal or not game.legal(position):
                    continue
                if (back := game.hash(position)) == number:
                    return position
            except Exception as error:
                raise GameError(
                    f"the game failed on slot {number}\n{game_traceback(error)}"
                ) from None
            raise GameError(
                f"hash round trip: slot {number} holds the legal position {self.shown(position)}, "
                f"whose hash is {back}; `legal` must reject it, or `hash` must undo `unhash`"
            )
        return None

    def _problems(self, position: Position) -> Iterator[tuple[str, str]]:
        game = self.game
        value = game.primitive(position)
        if isinstance(value, bool) or not isinstance(value, Integral) or value not in _ENDINGS:
            yield "primitive", f"it returned {value!r}, not Value.WIN, LOSE, TIE or UNDECIDED"
            return
        if problem := self._hash_problem(position, "this position"):
            yield problem
            return
        moves = [] if value else list(islice(game.moves(position), MOST_MOVES + 1))
        if not value and not moves:
            yield "dead end", "this position has no move, but `primitive` says UNDECIDED"
        if len(moves) > MOST_MOVES:
            yield "moves", f"this position has more than the limit of {MOST_MOVES:,} moves"
            return
        if problem := next(self._move_problems(position, moves), None):
            yield problem
            return
        yield from self._twin_problems(position)
        yield from self._symmetry_problems(position)
        yield from self._parent_problems(position, moves)
        yield from self._text_problems(position, moves)

    def _hash_problem(self, position: Position, which: object) -> tuple[str, str] | None:
        game = self.game
        number = game.hash(position)
        if not isinstance(number, Integral) or not 0 <= int(number) < HASH_LIMIT:
            return "hash", f"{which} has the hash {number!r}, which is not from 0 to 2**63 - 1"
        if game.size is not None and int(number) >= game.size:
            return "hash past size", f"{which} has the hash {number}, and `size` is {game.size}"
        return None

    def _move_problems(self, position: Position, moves: list[Move]) -> Iterator[tuple[str, str]]:
        game, tier = self.game, self._tier(position)
        for move in moves:
            if not is_position(move):
                yield "moves", f"{move!r} is not an integer or a tuple of integers"
            child = game.do_move(position, move)
            if not is_position(child) or _length(child) != _length(position):
                yield "do_move", f"the move {move!r} gives {child!r}, unlike {position!r} in shape"
            which = _Child(self, position, move, child)
            if problem := self._hash_problem(child, which):
                yield problem
            if game.legal and not game.legal(child):
                yield "legal", f"{which} is one that `legal` rejects"
            if (lower := self._tier(child)) not in self._tiers.tiers[tier].leads_to:
                yield "tier order", f"{which} is in tier {lower}, which tier {tier} does not list"
            scores = (game.points and game.points(position, move), game.lead and game.lead(child))
            if not all(isinstance(score, Integral | None) for score in scores):
                yield "points", f"{which} scores {scores[0] or scores[1]!r}, not an integer"

    def _twin_problems(self, position: Position) -> Iterator[tuple[str, str]]:
        game = self.game
        number = int(game.hash(position))
        twin = game.unhash(number)
        if not is_position(twin) or _length(twin) != _length(position):
            yield (
                "hash round trip",
                f"unhash({number}) gives {twin!r}, unlike {position!r} in shape",
            )
        elif (back := game.hash(twin)) != number:
            yield (
                "hash round trip",
                f"its hash is {number}, but unhash gives {twin!r}, with hash {back}",
            )
        elif difference := clash(game, position, twin):
            yield "clash", f"it shares the hash {number} with {self.shown(twin)}, but {difference}"
        elif game.legal and not (game.legal(position) and game.legal(twin)):
            yield "legal", "`legal` rejects this position, or the one that `unhash` gives for it"
        points = (
            game.final_points(position) if game.final_points and game.primitive(position) else 0
        )
        if not isinstance(points, Integral):
            yield "points", f"`final_points` gives {points!r}, not an integer"

    def _symmetry_problems(self, position: Position) -> Iterator[tuple[str, str]]:
        game = self.game
        if not game.symmetries:
            return
        orbit = _orbit(game, position)
        for image in game.symmetries(position):
            which = f"its image {self.shown(image)}"
            if problem := self._hash_problem(image, which):
                yield problem
            elif self._tier(image) != self._tier(position):
                yield "symmetries", f"{which} is in another tier"
            elif _orbit(game, image) != orbit:
                yield "symmetries", f"{which} has other images: yield all images, not just a few"
            elif difference := clash(game, position, image, canonical=True):
                yield "symmetries", f"{which} plays differently: {difference}"

    def _parent_problems(self, position: Position, moves: list[Move]) -> Iterator[tuple[str, str]]:
        game, tier = self.game, self._tier(position)
        if not game.parents:
            return
        orbit = _orbit(game, position)
        for move in moves[:_CHILDREN_CHECKED]:
            child = game.do_move(position, move)
            parents = game.parents(game.unhash(int(game.hash(child))))
            allowed = (parent for parent in parents if not game.legal or game.legal(parent))
            if self._tier(child) == tier and orbit.isdisjoint(map(game.hash, allowed)):
                yield (
                    "parents",
                    f"{_Child(self, position, move, child)} does not list this as a parent",
                )
        for parent in islice(game.parents(position), _CHILDREN_CHECKED):
            which = f"its parent {self.shown(parent)}"
            if game.legal and not game.legal(parent):
                continue
            if problem := self._hash_problem(parent, which):
                yield problem
            elif self._tier(parent) == tier and not game.primitive(parent):
                children = (game.do_move(parent, move) for move in game.moves(parent))
                if orbit.isdisjoint(map(game.hash, children)):
                    yield "parents", f"{which} has no move that leads here"

    def _text_problems(self, position: Position, moves: list[Move]) -> Iterator[tuple[str, str]]:
        game = self.game
        written = text.position_text(game, position)
        try:
            back = text.parse_position(game, written)
        except PositionError as error:
            yield "text round trip", f"its own text is refused: {error}"
            return
        if game.hash(back) != game.hash(position) or text.position_text(game, back) != written:
            yield "text round trip", f"{written!r} is read back as {back!r}, not {position!r}"
        names: dict[str, Move] = {}
        for move in moves[: 25 * _CHILDREN_CHECKED]:
            name = text.move_text(game, position, move)
            if names.setdefault(name, move) != move:
                yield "text round trip", f"two moves are both written {name!r}"

    def _tier(self, position: Position) -> int:
        if not self.game.tiers:
            return 0
        return bisect_right(self._tiers.bounds, int(self.game.hash(position))) - 1


class _Child:
    """Names a child in a message, and costs nothing unless there is one."""

    def __init__(self, checker: Checker, position: Position, move: Move, child: Position) -> None:
        self._checker, self._position, self._move, self._child = checker, position, move, child

    def __str__(self) -> str:
        move = text.move_text(self._checker.game, self._position, self._move)
        return f"its child {self._checker.shown(self._child)}, after the move {move},"


def _length(position: Position) -> int | None:
    return len(position) if isinstance(position, tuple) else None


def _orbit(game: Game, position: Position) -> set[int]:
    images = game.symmetries(position) if game.symmetries else ()
    return {int(game.hash(image)) for image in (position, *images)}
