"""OpenSpiel's games, by `openspiel:game=NAME`. It needs the extra `openspiel`."""

import zlib
from dataclasses import dataclass, field
from functools import lru_cache
from importlib.metadata import version
from typing import Any

from strongsolve.kit.errors import ContractError, SpecError, quoted, suggest
from strongsolve.kit.extras import require_extra
from strongsolve.kit.game import Game, Value

_REPEATS = (
    "the state's text comes back in the course of one game. Every game of OpenSpiel's ends, so "
    "its text must leave out some state, such as a count of moves"
)


@dataclass(frozen=True)
class State:
    """OpenSpiel cannot read a state's text, so the actions that led to it are carried along."""

    text: str
    ending: int
    actions: tuple[int, ...] = field(compare=False)


def game(game: str) -> Game:
    """A game of OpenSpiel's: deterministic, with perfect information and two players.

    A position is its state's text. The game is refused if that leaves out anything that matters.
    """
    rules = _loaded(game)

    @lru_cache(maxsize=16)
    def replayed(actions: tuple[int, ...]) -> tuple[Any, frozenset[str]]:
        """The state, and the texts on the way to it, each with its side to move."""
        state, texts = rules.new_initial_state(), set()
        for action in actions:
            texts.add(_marked(state))
            state.apply_action(action)
        return state, frozenset([*texts, _marked(state)])

    def do_move(position: State, action: int) -> State:
        before, texts = replayed(position.actions)
        state = before.child(action)
        if _marked(state) in texts:
            raise ContractError("hidden state", _REPEATS)
        return State(
            str(state), _ending(state, before.current_player()), (*position.actions, action)
        )

    def moves_again(position: State, action: int) -> bool:
        state = replayed(position.actions)[0]
        return bool(state.child(action).current_player() == state.current_player())

    return Game(
        start=State(str(rules.new_initial_state()), _ending(rules.new_initial_state(), 1), ()),
        moves=lambda position: replayed(position.actions)[0].legal_actions(),
        do_move=do_move,
        primitive=lambda position: Value(position.ending),
        moves_again=moves_again,
        position_text=lambda position: "/".join(position.text.strip("\n").split("\n")),
        move_text=lambda position, action: replayed(position.actions)[0].action_to_string(action),
        diagram=lambda position: position.text.rstrip(),
        version=zlib.crc32(version("open_spiel").encode()),
    )


def _loaded(name: str) -> Any:
    require_extra("openspiel", "pyspiel")
    import pyspiel

    short = name.partition("(")[0].strip()
    if short not in pyspiel.registered_names():
        raise SpecError(
            f"it has no game {quoted(short)}. {suggest(short, pyspiel.registered_names())}"
        )
    if "file" in name or short in ("efg_game", "nfg_game"):
        raise SpecError("a game that reads a file could change unseen")
    try:
        rules = pyspiel.load_game(name)
    except (pyspiel.SpielError, ValueError, TypeError, IndexError) as error:
        raise SpecError(f"cannot load {quoted(name)}: {' '.join(str(error).split())}") from None
    kind = rules.get_type()
    for is_unfit, reason in (
        (rules.num_players() != 2, "it is not for two players"),
        (kind.chance_mode.name != "DETERMINISTIC", "chance is not supported"),
        (kind.dynamics.name != "SEQUENTIAL", "its players move at the same time"),
        (kind.information.name != "PERFECT_INFORMATION", "it has hidden information"),
        (kind.utility.name not in ("ZERO_SUM", "CONSTANT_SUM"), "both players can gain"),
    ):
        if is_unfit:
            raise SpecError(f"{quoted(name)} cannot be solved: {reason}")
    return rules


def _marked(state: Any) -> str:
    return f"{state.current_player()} {state}"


def _ending(state: Any, mover: int) -> int:
    """For the player who did not make the last move."""
    if not state.is_terminal():
        return Value.UNDECIDED.value
    lead = state.returns()[1 - mover] - state.returns()[mover]
    return (Value.WIN if lead > 0 else Value.LOSE if lead else Value.TIE).value
