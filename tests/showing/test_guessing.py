"""A board that is guessed from text is clicked only where a move changes it."""

import pytest
import reference

from strongsolve import Game, Value
from strongsolve.kit import text
from strongsolve.loading.catalogue import load
from strongsolve.showing.boards import board_of
from strongsolve.showing.guessing import pictured


def clicked(game, position):
    """For each move, its cells in reading order, or the other spots' names."""
    board = board_of(pictured(game, position), position, 0)
    names = board.seen.notation.geometry.names if board.seen else ()
    return {
        move: [names.index(x) if x in names else x for way in gesture.ways[:1] for x in way]
        for move, gesture in board.gestures.items()
    }


def on_cells(start, changed, name, width=3):
    """Each of nine moves switches the cells that `changed` gives for it."""
    return Game(
        start=start,
        moves=lambda cells: range(len(start)),
        do_move=lambda cells, n: tuple(x ^ (at in changed(n)) for at, x in enumerate(cells)),
        primitive=lambda cells: Value.UNDECIDED,
        players=1,
        position_text=lambda cells: "/".join(
            "".join(".#"[x] for x in cells[n : n + width]) for n in range(0, len(cells), width)
        ),
        move_text=lambda cells, n: name(*divmod(n, width)),
    )


def cross(n):
    return [at for at in range(9) if abs(at // 3 - n // 3) + abs(at % 3 - n % 3) <= 1]


NAMINGS = [
    lambda row, column: f"{'abc'[column]}{3 - row}",
    lambda row, column: f"{'ABC'[column]}{row + 1}",
    lambda row, column: str(3 * row + column),
    lambda row, column: str(3 * (2 - row) + column + 1),
    lambda row, column: f"({row}, {column})",
    lambda row, column: f"press {column + 1} {3 - row}",
]


@pytest.mark.parametrize("name", NAMINGS)
def test_the_cell_that_a_move_names_is_found(name):
    game = on_cells((0,) * 9, cross, name)
    assert clicked(game, game.start) == {name(*divmod(n, 3)): [n] for n in range(9)}


def test_a_name_that_the_changes_belie_is_not_believed():
    game = on_cells((0,) * 9, lambda n: [(n + 1) % 9], NAMINGS[0])
    assert [*clicked(game, game.start).values()] == [[(n + 1) % 9] for n in range(9)]


def test_moves_get_no_cell_when_two_readings_fit():
    game = on_cells((1, 0) * 4 + (1,), lambda n: range(9), NAMINGS[0])
    assert not any(clicked(game, game.start).values())


@pytest.mark.parametrize(("marks", "sides"), [("XO", ("X", "O")), ("OX", ("O", "X")), ("XX", ())])
def test_a_mark_is_given_to_the_side_that_plays_it(marks, sides):
    game = Game(
        start="../..",
        moves=lambda board: [board.index(".")],
        do_move=lambda board, cell: board.replace(".", marks[board.count(".") % 2], 1),
        primitive=lambda board: None if "." in board else Value.LOSE,
    )
    assert board_of(pictured(game, game.start), game.start, 0).seen.notation.sides == sides


def test_columns_heaps_and_tiles_are_recognised():
    def bare(spec):
        game = load(spec).game
        rules = ("start", "moves", "do_move", "primitive", "position_text", "move_text", "players")
        fields = {name: getattr(game, name) for name in rules}
        return Game(
            **fields | {"start": game.parse("1,2/.,3") if game.start is None else game.start}
        )

    game = bare("connect4:width=3,height=3")
    assert clicked(game, game.start) == {n: [f"column {n}"] for n in "123"}
    game = bare("nim:heaps=1,2")
    assert clicked(game, game.start)["2:2"] == ["heap 2 take 2"]
    game = bare("sliding:width=2,height=2")
    assert clicked(game, game.start) == {"1": [0, 2], "3": [3, 2]}
    game = bare("hanoi")
    assert pictured(game, 5).picture is None


@pytest.mark.parametrize(
    ("case", "cell_of"),
    [
        ("a1_at_the_top", lambda move: 3 * (2 - move // 3) + move % 3),
        ("numbered_cells", lambda move: 3 * (2 - move // 3) + move % 3),
        ("chomp", int),
        ("lights", int),
    ],
)
def test_the_shared_cases_are_clicked_where_they_mean(case, cell_of):
    if not (path := reference.FOLDER.parent / "cases" / "boards" / f"{case}.py").is_file():
        pytest.skip("../shared/cases/boards is absent")
    game = load(str(path)).game
    position = game.start
    while moves := text.legal_moves(game, position):
        due = {text.move_text(game, position, move): [cell_of(move)] for move in moves}
        assert clicked(game, position) == due
        if (position := game.do_move(position, moves[-1])) == game.start:
            break
