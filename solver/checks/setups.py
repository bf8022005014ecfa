"""Holds a game's rules to what its `Setup` says of them."""

from collections.abc import Iterator

from strongsolve.kit import text
from strongsolve.kit.behaviour import clash
from strongsolve.kit.boards.declared import Declared, declared_of
from strongsolve.kit.boards.index import State
from strongsolve.kit.errors import IllegalPositionError, quoted
from strongsolve.kit.game import Game, Move
from strongsolve.kit.view import as_written

_COUNTS = "`play`, `count`, `captures`, `flips`, `promotes`, `fewest` and `counters`"


def setup_problems(game: Game, state: State, moves: list[Move]) -> Iterator[tuple[str, str]]:
    """Of the moves from a position of a view."""
    if not (declared := declared_of(game)):
        return
    sectors, position = declared.sectors, declared.position_of(state)
    for move in moves:
        child, which = as_written(game).do_move(position, move), f"the move {quoted(move)}"
        try:
            sector = declared.fitting(child)[0]
        except IllegalPositionError as error:
            yield "setup", f"{which} gives {child!r}, but by the setup {error}: see {_COUNTS}"
            continue
        if not sectors.may_follow(state[0], sector):
            before, after = (declared.described(sectors.by_number[n]) for n in (state[0], sector))
            yield "setup", f"{which} leads from {before}, to {after}, which {_COUNTS} do not allow"


def false_claims(game: Game, state: State) -> Iterator[tuple[str, str]]:
    """An image that plays otherwise, with the word of the setup that claims it."""
    declared = declared_of(game)
    assert game.symmetries and declared
    for number, image in enumerate(game.symmetries(state), 1):
        if difference := clash(game, state, image, canonical=True):
            shown = text.position_text(game, image)
            claim = _claim(declared, number)
            yield (
                "symmetries",
                f"{claim} is false: the image {shown} plays otherwise, as {difference}",
            )
            return


def _claim(declared: Declared, image: int) -> str:
    board, group = declared.geometry, declared.index.group
    if image >= len(group):
        return "`colours`"
    names = (name for name in board.symmetry_names if board.symmetry(name) == group[image])
    return next((f"the symmetry {name!r}" for name in names), "one of `symmetries`")
