"""The contract between a game and the solver: `Game`, `Value` and `Tier`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from graphlib import CycleError, TopologicalSorter
from numbers import Integral
from typing import Any, Literal, NamedTuple, Protocol, TypeAlias

from strongsolve.kit.errors import GameError

# Each game has its own types. The kernels see an integer or a tuple of integers: see `View`.
Position: TypeAlias = Any
Move: TypeAlias = Any

HASH_LIMIT = 1 << 63
# The fields of a game that a solve never sees.
LOOKS = ("picture", "commentary", "sides", "turn", "translate_moves")
# Rules that stored fingerprints predate. Each counts only if it is set, so that those stay true.
ADDED_RULES = ("converts", "slot_bits", "images")
_EXAMPLES = {"picture": "Picture(board, 'XO', marks)", "commentary": "Commentary(ending='Mate')"}


class Value(IntEnum):
    """What a position is worth to the side to move. It prints as `win`, `lose` and so on."""

    UNDECIDED = 0
    WIN = 1
    LOSE = 2
    TIE = 3
    DRAW = 4

    def __str__(self) -> str:
        return self.name.lower()


class Tier(NamedTuple):
    """The next `size` hashes, and the numbers of the tiers that a move from them can reach.

    A tier with moves inside it lists its own number too.
    """

    size: int
    leads_to: Sequence[int] = ()


class Folding(Protocol):
    """A hash that leaves images out of `size`. Its low bits are a slot, and the rest say which
    image of that slot's position is meant: 0 for the canonical one."""

    @property
    def slot_bits(self) -> int: ...
    @property
    def hash_limit(self) -> int: ...
    @property
    def is_sparse(self) -> bool: ...


class _FoldedByHand(NamedTuple):
    slot_bits: int
    hash_limit: int = HASH_LIMIT
    is_sparse: bool = False


class Declaration(Protocol):
    """What a game needs of a `Setup`."""

    def _fields_for(self, game: "Game") -> dict[str, Any]: ...


class Fitting(Protocol):
    """What a game needs of a `Commentary`."""

    def _require_fit(self, game: "Game") -> None: ...


class Depiction(Fitting, Protocol):
    """What a game needs of a `Picture`."""

    def _diagram(self, game: "Game", position: Position) -> str | None: ...


def identity(position: int) -> int:
    """The hash of an integer position, and its inverse."""
    return position


@dataclass(frozen=True, kw_only=True, eq=False)
class Game:
    """A game's rules. The first four fields are required; docs/writing-a-game.md has them all."""

    start: Position | None
    moves: Callable[[Position], Iterable[Move]]
    do_move: Callable[[Position, Move], Position]
    primitive: Callable[[Position], Value | None]

    # The board and the pieces. The hash, tiers, symmetries, parents and text then follow.
    setup: Declaration | None = None
    derived: Folding | None = field(default=None, init=False, repr=False)

    # Where positions are kept.
    hash: Callable[[Position], int] = identity
    unhash: Callable[[int], Position] = identity
    size: int | None = None
    legal: Callable[[Position], bool] | None = None

    # These make a solve faster or smaller, and change no answer.
    tiers: Sequence[Tier] = ()
    symmetries: Callable[[Position], Iterable[Position]] | None = None
    parents: Callable[[Position], Iterable[Position]] | None = None
    slot_bits: int | None = None  # of a folded hash: see `Folding`
    images: Callable[[Position], int] | None = None  # how many different ones, with itself

    # Other kinds of game. Any of `points`, `final_points` and `lead` makes a scoring game.
    players: int = 2
    moves_again: Callable[[Position, Move], bool] | None = None
    points: Callable[[Position, Move], int] | None = None
    final_points: Callable[[Position], int] | None = None
    lead: Callable[[Position], int] | None = None
    decimals: int = 0
    converts: Callable[[Position, Move], bool] | None = None  # remoteness counts to such a move

    # Text. Moves need no parser: they are matched against the text of the legal ones.
    position_text: Callable[[Position], str] | None = None
    parse: Callable[[str], Position] | None = None
    move_text: Callable[[Position, Move], str] | None = None
    diagram: Callable[[Position], str] | None = None
    # The names of the moves that some words stand for, in other notations than `move_text`.
    translate_moves: Callable[[Position, list[str]], Iterable[str]] | None = None

    # What is shown, and has no part in solving.
    picture: Depiction | None = None
    commentary: Fitting | None = None
    sides: Sequence[str] = ()  # their names, the first side's first
    turn: Callable[[Position], int] | None = None  # which of them is to move; a `Setup` knows

    # For zugzwangs, search and game theory.
    pass_turn: Callable[[Position], Position] | None = None
    evaluate: Callable[[Position], int] | None = None
    impartial: bool = False
    left_to_move: Callable[[Position], bool] | None = None
    split: Callable[[Position], Iterable[Position]] | None = None
    heap_rule: Mapping[int, int] | Literal["nim"] | None = None  # the octal digit of each amount
    sized_for: Callable[[str], "Game"] | None = None  # these rules, fitted to a position's text

    version: int = 1

    def __post_init__(self) -> None:
        if self.setup is not None:
            if isinstance(self.setup, type) or not hasattr(self.setup, "_fields_for"):
                raise GameError("`setup=` takes a `Setup`, as in Setup(rectangle(3, 3), 'XO', ...)")
            for name, value in self.setup._fields_for(self).items():
                object.__setattr__(self, name, value)
        if self.tiers and self.size is None:
            object.__setattr__(self, "size", sum(int(tier.size) for tier in self.tiers))
        for broken, message in self._requirements():
            if broken:
                raise GameError(message)
        tier_order(self.tiers)
        for name, example in _EXAMPLES.items():
            if (given := getattr(self, name)) is not None:
                if getattr(type(given), "_field", None) != name:
                    raise GameError(f"`{name}=` takes a `{name.title()}`, as in {example}")
                given._require_fit(self)

    @property
    def scoring(self) -> bool:
        """Whether the players maximise a margin."""
        return any((self.points, self.final_points, self.lead))

    def _requirements(self) -> Iterable[tuple[object, str]]:
        start = 0 if self.start is None else self.start
        for name in ("moves", "do_move", "primitive", "hash", "unhash"):
            yield not callable(getattr(self, name)), f"the game's `{name}` must be a function"
        yield (
            self.size is not None and self.hash is identity and not isinstance(start, Integral),
            "`size=` and `tiers=` need `hash=` and `unhash=`, unless positions are integers",
        )
        yield (
            self.lead and self.hash is not identity and not (self.setup or is_position(start)),
            "with `lead=`, a `hash=` needs positions that are tuples of integers: leave it out",
        )
        yield (
            (self.hash is identity) != (self.unhash is identity),
            "`hash=` and `unhash=` go together",
        )
        yield self.parse and not self.position_text, "`parse=` needs `position_text=`"
        yield (
            self.size is not None
            and not (isinstance(self.size, Integral) and 0 < int(self.size) <= HASH_LIMIT),
            f"`size` must be an integer from 1 to 2**63, not {self.size!r}",
        )
        yield self.legal and self.size is None, "`legal=` needs `size=`"
        yield self.start is None and not self.legal, "a game with no start needs `legal=`"
        yield any(tier.size < 1 for tier in self.tiers), "every tier needs at least one slot"
        yield (
            self.tiers and self.size != sum(tier.size for tier in self.tiers),
            "the tiers' sizes must add up to `size`",
        )
        yield (
            (self.slot_bits is not None or self.images)
            and not (self.slot_bits and self.images and self.size and self.symmetries),
            "a folded hash needs all of `slot_bits=`, `images=`, `size=` and `symmetries=`",
        )
        yield self.slot_bits and self.setup, "`setup=` folds its own hash: leave out `slot_bits=`"
        yield (
            self.slot_bits
            and not (
                isinstance(self.slot_bits, Integral)
                and (int(self.size or 1) - 1).bit_length() <= self.slot_bits < 63
            ),
            f"`slot_bits` must be enough for `size`, and less than 63, not {self.slot_bits!r}",
        )
        yield (
            self.converts is not None and not callable(self.converts),
            "`converts` must be a function that says whether a move restarts the count",
        )
        yield self.converts and self.scoring, "a scoring game has no remoteness, so no `converts=`"
        yield self.players not in (1, 2), "`players` must be 1 or 2"
        yield (
            self.players == 1 and (self.scoring or self.moves_again),
            "a puzzle has no points, and its player always moves again",
        )
        yield self.players == 1 and (self.sides or self.turn), "a puzzle has no `sides` or `turn`"
        yield (
            self.sides != () and not _are_two_names(self.sides),
            f"`sides` must be two different names, as in ('White', 'Black'), not {self.sides!r}",
        )
        yield (
            self.turn is not None and not callable(self.turn),
            "`turn` must be a function that gives 0 or 1 for a position",
        )
        yield (
            self.translate_moves is not None and not callable(self.translate_moves),
            "`translate_moves` must be a function from a position and words to moves' names",
        )


def _are_two_names(names: object) -> bool:
    if not isinstance(names, tuple | list) or len(names) != 2 or names[0] == names[1]:
        return False
    return all(isinstance(name, str) and name.strip() and name.isprintable() for name in names)


def is_idle_field(holder: object, name: str) -> bool:
    """Rules may be built on another `Game`, whose picture and unset fields are no part of them."""
    if not isinstance(holder, Game):
        return False
    return name in LOOKS or (name in ADDED_RULES and getattr(holder, name) is None)


def example_position(game: Game) -> Position:
    """Some position, for its shape."""
    return game.unhash(0) if game.start is None else game.start


def is_position(value: object) -> bool:
    """Whether `value` is an integer or a tuple of integers, which the kernels can take."""
    parts = value if isinstance(value, tuple) else (value,)
    return bool(parts) and all(isinstance(part, Integral) for part in parts)


def is_hashless(game: Game) -> bool:
    """Whether a game leaves it to the solver where its positions are kept."""
    return game.hash is identity and game.size is None


def folding_of(game: Game) -> Folding | None:
    """For a game as written, or a view of it."""
    written: Game = getattr(game, "written", game)
    return _FoldedByHand(written.slot_bits) if written.slot_bits else written.derived


def hash_limit(game: Game) -> int:
    """Every hash is less."""
    folding = folding_of(game)
    return folding.hash_limit if folding else int(game.size or HASH_LIMIT)


def has_slot(game: Game, number: int) -> bool:
    """Whether a number can be a hash, as far as its size tells."""
    return slot_test(game)(number)


def slot_test(game: Game) -> Callable[[int], bool]:
    """`has_slot`, for many numbers."""
    limit, mask, size = hash_limit(game), slot_mask(game), game.size or HASH_LIMIT
    return lambda number: 0 <= number < limit and number & mask < size


def slot_mask(game: Game) -> int:
    """The bits of a hash that lie in a tier."""
    folding = folding_of(game)
    return (1 << folding.slot_bits) - 1 if folding else -1


def tier_order(tiers: Sequence[Tier]) -> list[int]:
    """The tiers' numbers, each after all those that it leads to."""
    below = {number: set(tier.leads_to) - {number} for number, tier in enumerate(tiers)}
    for number, children in below.items():
        if unknown := children - below.keys():
            raise GameError(f"tier {number} leads to tier {min(unknown)}, which does not exist")
    try:
        return list(TopologicalSorter(below).static_order())
    except CycleError as error:
        circle = " -> ".join(map(str, reversed(error.args[1])))
        raise GameError(f"tiers lead in a circle ({circle}): make them one tier") from None
