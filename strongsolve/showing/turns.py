"""All that is shown of one turn of a game in play."""

from dataclasses import dataclass
from typing import NamedTuple

from strongsolve.db.answers import Answer, MoveAnswer
from strongsolve.db.lookup import Lookup
from strongsolve.kit import text
from strongsolve.kit.behaviour import keeps_turn
from strongsolve.kit.boards.declared import declared_of
from strongsolve.kit.boards.picture import notation_of
from strongsolve.kit.commentary import commentary_of
from strongsolve.kit.game import Game, Move, Position, Value
from strongsolve.kit.sides import side_names
from strongsolve.kit.view import View, as_written, value_of
from strongsolve.showing import verdicts
from strongsolve.showing.boards import Board, Gesture, board_of
from strongsolve.showing.guessing import pictured
from strongsolve.showing.scene import box, fitted, tag, words
from strongsolve.showing.seen import Seen
from strongsolve.showing.verdicts import Outlook, outlook_of

MOST_LINE_PLIES = 120


class Standing(NamedTuple):
    """What a position may not tell of the game so far."""

    side: int = 0  # to move
    won: tuple[int, int] = (0, 0)  # by each side's moves, in the game's integer points

    def after(self, game: Game, position: Position, move: Move) -> "Standing":
        points = int(game.points(position, move)) if game.points else 0
        won = self.won[0] + points * (1 - self.side), self.won[1] + points * self.side
        return Standing(self.side if keeps_turn(game, position, move) else 1 - self.side, won)


class Player(NamedTuple):
    name: str
    swatch: str
    aim: str
    total: str | None


@dataclass
class Option:
    """A move."""

    answer: MoveAnswer
    label: str
    outlook: Outlook
    is_best: bool
    fault: str | None
    remark: str
    standing: Standing  # after it
    gesture: Gesture

    @property
    def badge(self) -> str:
        """Its worth, about the origin."""
        short = self.outlook.short
        width, ring = min(96, 22 + 14 * len(short)), "currentColor" if self.is_best else "#ffffff"
        look = {"fill": self.outlook.colour, "stroke": ring, "stroke_width": 1 + 2 * self.is_best}
        size = fitted(short, 84, 21)
        return tag("g", box(0, 0, width, 30, 15, **look), words(0, 0, short, size, fill="#ffffff"))


@dataclass
class Turn:
    answer: Answer
    position: str  # its text, in the colours that are drawn
    standing: Standing
    players: list[Player]
    outlook: Outlook  # for the side to move
    options: list[Option]  # best first
    board: Board | None
    diagram: str
    result: str | None  # if the game is over
    ending: str
    refusals: list[tuple[list[str], str]]


def turn_of(lookup: Lookup, position: Position, standing: Standing) -> Turn:
    """The side in `standing` counts only if the position does not tell it."""
    value = value_of(lookup.game, position)
    game, commentary = pictured(lookup.game, value), commentary_of(lookup.game)
    told = lookup.sides.of(position) if game.players == 2 else 0
    standing = standing._replace(side=standing.side if told is None else told)
    side, answer = standing.side, lookup.answer(position)
    ahead, names = standing.won[side] - standing.won[1 - side], _names(lookup, position)
    in_turn, board = names[::-1] if side else names, board_of(game, value, side)
    moves = {text.move_text(game, value, move): move for move in text.legal_moves(game, value)}
    answers = lookup.moves(position, traps=True, ties_are_draws=commentary.ties_are_draws)
    # Of equal moves, the one that gives the other side most ways to go wrong is first.
    ranked = sorted(
        ((outlook_of(game, one, ahead), one) for one in answers),
        key=lambda pair: (pair[0].rank, -(pair[1].wrong_replies or 0) / (pair[1].replies or 1)),
    )
    outlook, options = outlook_of(game, answer, ahead), []
    for worth, one in ranked:
        move, best = moves[one.move], ranked[0][0]
        options.append(
            Option(
                one,
                verdicts.label_of(game, value, move),
                worth,
                worth.rank == best.rank and (game.players == 2 or best.value == "win"),
                verdicts.fault_of(game, worth, best),
                verdicts.remark_on(game, value, move, in_turn),
                standing.after(game, value, move),
                board.gestures[one.move] if board else Gesture(),
            )
        )
    totals = verdicts.totals_of(game, value, (standing.won[side], standing.won[1 - side]))
    players = [
        Player(
            name,
            board.swatches[n] if board and game.players == 2 else "",
            commentary.aims[n] if commentary.aims else "",
            totals[n ^ side] if totals else None,
        )
        for n, name in enumerate(names)
    ]
    seen = board.seen if board else None
    return Turn(
        answer,
        text_in_colours(lookup, position, seen),
        *(standing, players, outlook, options, board, text.diagram(lookup.game, position)),
        result=None if moves else verdicts.result_of(game, outlook, in_turn),
        ending="" if moves else verdicts.ending_of(game, value, seen, in_turn),
        refusals=verdicts.refusals_in(game, value) if moves else [],
    )


def text_in_colours(lookup: Lookup, position: Position, seen: Seen | None) -> str:
    """The text of a position that the database holds, as it is drawn."""
    usual = lookup.answer(position).position
    is_loose = _has_loose_colours(lookup, position)
    return seen.notation.text(seen.arrangement) if seen and is_loose else usual


def side_written(lookup: Lookup, given: str) -> int | None:
    """The side that a text says is to move, where the position that it stands for forgets that."""
    notation = notation_of(lookup.game)
    is_loose = _has_loose_colours(lookup, lookup.position(given))
    return notation.read(given).side if notation and is_loose else None


def best_line(lookup: Lookup, position: Position) -> tuple[list[tuple[str, str]], bool]:
    """The name and the label of each move, and whether play goes on after them."""
    game, line = lookup.game, []
    for name in lookup.line(position, MOST_LINE_PLIES):
        move = text.parse_move(game, position, name)
        own = game.move_of(position, move) if isinstance(game, View) else move
        line.append((name, verdicts.label_of(as_written(game), value_of(game, position), own)))
        position = game.do_move(position, move)
    return line, bool(line) and game.primitive(position) in (None, Value.UNDECIDED)


def _has_loose_colours(lookup: Lookup, position: Position) -> bool:
    """Whether a text in either side's colours stands for a position."""
    game, declared = lookup.game, declared_of(lookup.game)
    if not declared or not declared.notation.sides or lookup.sides.of(position) is not None:
        return False
    return text.position_text(game, position) == declared.position_text(value_of(game, position))


def _names(lookup: Lookup, position: Position) -> list[str]:
    """The first side's first."""
    game, side = lookup.game, lookup.sides.of(position)
    if game.players == 1:
        return ["You"]
    if side is not None and (told := side_names(game, position)):
        return [*(told[::-1] if side else told)]
    return [*(as_written(game).sides or lookup.sides.letters or ("Player 1", "Player 2"))]
