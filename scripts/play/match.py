"""One game between people and the computer, on standard input and output."""

import random
import sys
from collections.abc import Collection
from decimal import Decimal
from typing import NamedTuple

from strongsolve.db.answers import exact_margin, is_called_draw
from strongsolve.kit import text
from strongsolve.kit.behaviour import ending, keeps_turn
from strongsolve.kit.errors import PositionError
from strongsolve.kit.game import Move, Position, Value
from strongsolve.kit.sides import side_names
from strongsolve.kit.transcripts import one_move
from strongsolve.kit.view import as_written
from strongsolve.scripts.play.advisers import Adviser

HELP = "Type a move, or: moves, hint, values (on or off), undo, help, quit."

_REPETITIONS = 3


class _Turn(NamedTuple):
    position: Position
    side: int  # 0 for whoever moved first
    points: int  # what that player's moves have scored, less the other's


class Match:
    """`computer` holds the sides that the computer plays. It errs on a share `errors` of moves."""

    def __init__(
        self,
        adviser: Adviser,
        start: Position,
        computer: Collection[int],
        errors: float,
        chance: random.Random,
        show_values: bool,
    ) -> None:
        self._adviser, self._game = adviser, adviser.game
        self._computer, self._errors, self._chance = computer, errors, chance
        self._show_values = show_values
        self._unattended = all(side in computer for side in range(self._game.players))
        self._turns = [_Turn(start, 0, 0)]
        self._visits = {(start, 0): 1}

    def play(self) -> None:
        if not self._unattended:
            print(HELP)
        while True:
            turn = self._turns[-1]
            print(f"\n{text.diagram(self._game, turn.position)}\n")
            if verdict := self._verdict(turn):
                print(verdict)
                return
            if self._show_values:
                print(self._adviser.values(turn.position))
            if turn.side in self._computer:
                self._computer_moves(turn)
            elif not self._person_moves(turn):
                print(f"Stopped at {text.position_text(self._game, turn.position)}")
                return

    def _computer_moves(self, turn: _Turn) -> None:
        best, errors = self._adviser.choices(turn.position)
        erring = self._chance.random() < self._errors and errors
        name = self._chance.choice(errors if erring else best)
        print(f"{self._name(turn)} (computer) plays {name}")
        self._make(text.parse_move(self._game, turn.position, name))

    def _person_moves(self, turn: _Turn) -> bool:
        """Ask until the position changes. False if the person leaves."""
        game, position = self._game, turn.position
        while (word := _ask(f"{self._name(turn)} to move> ")) is not None:
            try:
                self._make(one_move(game, position, word))
                return True
            except PositionError as error:
                refusal = f"{error}. Try again."
            match word.lower():
                case "quit" | "q" | "exit":
                    break
                case "undo" | "u":
                    if self._undo():
                        return True
                    print("There is no move of yours to undo.")
                case "values" | "v":
                    self._show_values = not self._show_values
                    print(
                        self._adviser.values(position) if self._show_values else "Values are off."
                    )
                case "hint":
                    print(self._adviser.values(position))
                case "moves" | "m" | "":
                    moves = text.legal_moves(game, position)
                    print("Moves:", *(text.move_text(game, position, move) for move in moves))
                case "help" | "h" | "?":
                    print(HELP)
                case _:
                    print(refusal)
        return False

    def _make(self, move: Move) -> None:
        game, (position, side, points) = self._game, self._turns[-1]
        won = int(game.points(position, move)) if game.points else 0
        next_side = side if keeps_turn(game, position, move) else 1 - side
        turn = _Turn(game.do_move(position, move), next_side, points + (-won if side else won))
        self._turns.append(turn)
        self._visits[turn[:2]] = self._visits.get(turn[:2], 0) + 1

    def _undo(self) -> bool:
        """Go back to the last turn that a person had."""
        for ply in reversed(range(len(self._turns) - 1)):
            if self._turns[ply].side not in self._computer:
                del self._turns[ply + 1 :]
                return True
        return False

    def _verdict(self, turn: _Turn) -> str | None:
        """How the game has ended, if it has."""
        game, plies = self._game, len(self._turns) - 1
        over = ending(game, turn.position) is not None
        if game.players == 1 and (over or self._unattended):
            answer = self._adviser.answer(turn.position)
            if answer.value != Value.WIN and (over or getattr(answer, "exact", True)):
                return "The puzzle cannot be solved from here."
            if over:
                return f"Solved in {plies} move{'s' * (plies != 1)}."
        if not over:
            stuck = self._unattended and self._visits[turn[:2]] >= _REPETITIONS
            return "Stopped: the position has come up three times." if stuck else None
        answer = self._adviser.answer(turn.position)
        lead: int | Decimal = {Value.WIN: 1, Value.LOSE: -1}.get(answer.value, 0)
        if answer.margin is not None:
            points = -turn.points if turn.side else turn.points
            lead = answer.margin + exact_margin(points, game.decimals)
        if not lead:
            return f"Game over: a {'draw' if is_called_draw(game, answer) else 'tie'}."
        margin = "" if answer.margin is None else f" by {abs(Decimal(lead)):f}"
        return f"Game over: {self._name(turn, other=lead < 0)} wins{margin}."

    def _name(self, turn: _Turn, other: bool = False) -> str:
        if self._game.players == 1:
            return "Player"
        if told := side_names(self._game, turn.position):
            return told[other]
        # Where positions do not tell the sides apart, only the game's own start says who is who.
        if (names := as_written(self._game).sides) and self._turns[0].position == self._game.start:
            return names[turn.side ^ other]
        return f"Player {1 + (turn.side ^ other)}"


def _ask(prompt: str) -> str | None:
    """A line of input, or None at its end. Piped input is echoed, so that it reads as typed."""
    try:
        line = input(prompt).lstrip("\ufeff").strip()
    except UnicodeDecodeError:
        line = "\ufffd"
    except EOFError:
        print()
        return None
    if not sys.stdin.isatty():
        print(line)
    return line
