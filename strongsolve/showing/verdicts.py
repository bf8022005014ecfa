"""What is said of a position and a move: who is ahead, the score, and why the game ended."""

from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from strongsolve.db.answers import (
    Answer,
    MoveAnswer,
    exact_margin,
    is_called_draw,
    value_of_margin,
    worth_text,
)
from strongsolve.kit import text
from strongsolve.kit.behaviour import keeps_turn
from strongsolve.kit.commentary import commentary_of
from strongsolve.kit.game import Game, Move, Position, Value
from strongsolve.showing.seen import Seen

_VALUE_COLOURS = {"win": "#17804a", "lose": "#c63d32", "tie": "#8f6c08", "draw": "#5d6b80"}


class Outlook(NamedTuple):
    """What best play gives a side, with the points that both have won already."""

    value: str
    words: str  # "win in 21"
    short: str  # "W21"
    size: float | None  # the remoteness or the margin, to chart
    rank: tuple[int, int]  # less is better

    @property
    def colour(self) -> str:
        return _VALUE_COLOURS[self.value]


def outlook_of(game: Game, answer: Answer | MoveAnswer, ahead: int = 0) -> Outlook:
    """`ahead` is the side's lead in points that the position does not hold."""
    value, plies = answer.value, answer.remoteness
    if answer.margin is not None:
        points = int(Fraction(answer.margin) * 10**game.decimals) + ahead
        total = Answer("", value_of_margin(points), None, exact_margin(points, game.decimals))
        short = "+" * (points > 0) + number_text(game, points)
        return Outlook(str(total.value), worth_text(total), short, abs(points), (-points, 0))
    if game.players == 1:
        if value != Value.WIN or plies is None:
            return Outlook("lose", "cannot be solved", "\N{MULTIPLICATION SIGN}", None, (1, 0))
        words = f"{plies:,} move{'s' * (plies != 1)} to solve"
        return Outlook("win", words, str(plies), plies, (0, plies))
    if is_called_draw(game, answer):
        value, plies = Value.DRAW, None
    # One tie is as good as another, however long it takes.
    delay = {Value.WIN: 1, Value.LOSE: -1}.get(value, 0) * (plies or 0)
    rank = (Value.WIN, Value.TIE, Value.DRAW, Value.LOSE).index(value), delay
    short = str(value)[0].upper() + ("" if plies is None else str(plies))
    return Outlook(str(value), worth_text(Answer("", value, plies)), short, plies, rank)


def fault_of(game: Game, move: Outlook, best: Outlook) -> str | None:
    """A blunder throws the value away, and a slip only some of it."""
    if move.value != best.value:
        return "blunder"
    return "slip" if move.rank != best.rank and (game.scoring or move.value == "win") else None


def number_text(game: Game, points: int) -> str:
    return f"{Decimal(exact_margin(points, game.decimals)):f}".replace("-", "\N{MINUS SIGN}")


def totals_of(game: Game, position: Position, won: tuple[int, int]) -> list[str] | None:
    """The mover's and the other's, where a game keeps a score. `won` is not in the position."""
    if score := commentary_of(game).score:
        own, other = score(position)
    elif game.points or game.lead:
        lead = int(game.lead(position)) if game.lead else 0
        if game.final_points and game.primitive(position):
            lead += int(game.final_points(position))
        own, other = max(lead, 0), max(-lead, 0)
    else:
        return None
    return [number_text(game, int(own) + won[0]), number_text(game, int(other) + won[1])]


def remark_on(game: Game, position: Position, move: Move, names: list[str]) -> str:
    """Such as `takes 3 seeds, and moves again`. The mover's name is first."""
    remark, said = commentary_of(game).remark, []
    if remark:
        said.append(_with_names(remark(position, move), names))
    elif game.points and (points := int(game.points(position, move))):
        said.append(f"scores {number_text(game, points)}")
    if game.players == 2 and keeps_turn(game, position, move):
        said.append("" if game.primitive(game.do_move(position, move)) else "moves again")
    return ", and ".join(filter(None, said))


def label_of(game: Game, position: Position, move: Move) -> str:
    written = commentary_of(game).written
    return str(written(position, move)) if written else text.move_text(game, position, move)


def refusals_in(game: Game, position: Position) -> list[tuple[list[str], str]]:
    refusals = commentary_of(game).refusals
    return [([*way], str(why)) for way, why in refusals(position)] if refusals else []


def result_of(game: Game, outlook: Outlook, names: list[str]) -> str:
    """Of a game that is over."""
    if game.players == 1:
        return "solved" if outlook.value == "win" else "not solved"
    if outlook.value in ("tie", "draw"):
        return f"a {outlook.value}"
    margin = outlook.words.removeprefix(outlook.value) if game.scoring else ""
    winner = names[outlook.value == "lose"]
    return f"{winner} win{'s' * (not _is_plural(winner))}{margin}"


def ending_of(game: Game, position: Position, seen: Seen | None, names: list[str]) -> str:
    """Why the game is over: as it says, or as far as can be seen."""
    given = commentary_of(game).ending
    if said := given if isinstance(given, str) else given(position):
        return _with_names(said, names)
    if seen and (won := seen.won):
        owners = {seen.owner(seen.tops[cell]) for cell in won}
        if not seen.notation.sides or len(owners) > 1:
            return "Both sides have a line" if owners == {0, 1} else "A line is complete"
        deed = "joined the sides" if seen.picture.goals and not seen.picture.lines else "a line"
        return f"{names[owners != {seen.arrangement.side}]} has {deed}"
    if seen and "." not in seen.tops and game.primitive(position) == Value.TIE:
        return "The board is full"
    # The contract does not ask that `moves` work once the game is over.
    with suppress(Exception):
        if not any(True for _ in game.moves(position)):
            if game.players == 1:
                return "" if game.primitive(position) == Value.WIN else "There is no move"
            return f"{names[0]} cannot move"
    return ""


def _with_names(said: str, names: list[str]) -> str:
    parts = str(said).split("{mover}")
    return names[0].join(part.replace("{other}", names[-1]) for part in parts)


def _is_plural(name: str) -> bool:
    word = name.partition(" (")[0]
    return word.endswith("s") and not word.endswith(("ss", "us")) and len(word) > 3
