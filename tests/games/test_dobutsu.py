import json
import random
from itertools import product

import published
import pytest
from processes import finish

import strongsolve
from strongsolve.kit import IllegalPositionError, MalformedPositionError, Value
from strongsolve.kit.text import diagram, legal_moves, parse_position
from strongsolve.loading.catalogue import load

CELLS = list(product(range(3), range(4)))  # (column, row), as X sees them
STRAIGHT, DIAGONAL = [(0, 1), (1, 0), (0, -1), (-1, 0)], [(1, 1), (-1, 1), (1, -1), (-1, -1)]
STEPS = {
    "C": [(0, 1)],
    "G": STRAIGHT,
    "E": DIAGONAL,
    "H": STRAIGHT + DIAGONAL[:2],
    "L": STRAIGHT + DIAGONAL,
}


@pytest.fixture(scope="module")
def game():
    return load("dobutsu").game


def name(cell):
    return f"{'abc'[cell[0]]}{cell[1] + 1}"


def text(board, hands, side):
    rows = ("".join(board.get((x, y), ".") for x in range(3)) for y in range(3, -1, -1))
    return f"{'/'.join(rows)} {''.join(sorted(hands)) or '-'} {side}"


def naive_moves(position):
    """{move: the text after it}, from a position's text. It is empty if the mover has lost."""
    rows, hands, side = position.split()
    board = {(x, y): rows[4 * (3 - y) + x] for x, y in CELLS if rows[4 * (3 - y) + x] != "."}
    hands = hands.strip("-")
    own, up, far, other = (str.upper, 1, 3, "O") if side == "X" else (str.lower, -1, 0, "X")
    moves, fatal = {}, {}
    for (x, y), piece in board.items():
        for right, ahead in STEPS[piece.upper()] if piece == own(piece) else []:
            target = x + right, y + ahead * up
            taken = board.get(target, "")
            if target in CELLS and (not taken or taken != own(taken)):
                after = {cell: board[cell] for cell in board if cell != (x, y)}
                after[target] = own("H") if piece == own("C") and target[1] == far else piece
                gained = own(taken.upper().replace("H", "C").replace("L", ""))
                kind = fatal if taken.upper() == "L" else moves
                kind[f"{name((x, y))}-{name(target)}"] = text(after, hands + gained, other)
    for piece, cell in product(hands, CELLS):
        if piece == own(piece) and cell not in board:
            after = text(board | {cell: piece}, hands.replace(piece, "", 1), other)
            moves[f"{piece.upper()}*{name(cell)}"] = after
    home = [board.get((x, 3 - far)) for x in range(3)]
    if own("L") not in board.values():
        return {}
    return fatal or ({} if own("L").swapcase() in home else moves)


def children(game, position):
    return {
        game.move_text(position, move): game.position_text(game.do_move(position, move))
        for move in legal_moves(game, position)
    }


def samples(game, count):
    """Positions from random slots, for either side to move, and from random play."""
    chance = random.Random(3)
    for _ in range(count):
        yield (*game.unhash(chance.randrange(game.size))[:4], chance.randrange(2))
    position = game.start
    for _ in range(count):
        yield position
        moves = legal_moves(game, position)
        position = game.do_move(position, chance.choice(moves)) if moves else game.start


def test_moves_and_endings_follow_the_rules(game):
    for position in samples(game, 1000):
        written = game.position_text(position)
        due = naive_moves(written)
        assert children(game, position) == due, written
        assert game.primitive(position) == (Value.UNDECIDED if due else Value.LOSE), written
        assert parse_position(game, written) == position


def test_parents_are_exactly_the_moves_taken_back(game):
    for position in samples(game, 200):
        for move in legal_moves(game, position):
            child = game.do_move(position, move)
            assert game.hash(child) == 0 or list(game.parents(child)).count(position) == 1
        for parent in game.parents(position):
            assert position in [game.do_move(parent, move) for move in legal_moves(game, parent)]


def test_every_slot_holds_its_own_position(game):
    # Tanaka counts 1,567,925,964 boards. In a quarter, the mover's lion is on the far rank.
    assert game.size == 1_567_925_964 * 3 // 4 + 1
    for number in [*range(0, game.size, 500_009), game.size - 1]:
        assert game.hash(game.unhash(number)) == number


def test_lion_must_be_taken_even_on_the_home_rank(game):
    position = parse_position(game, "g.e/.c./.CL/EGl - X")
    assert children(game, position) == {
        "b1-c1": "g.e/.c./.CL/E.G - O",
        "c2-c1": "g.e/.c./.C./EGL - O",
    }
    assert game.primitive(parse_position(game, "g.e/Lc./.C./GEl - X")) == Value.LOSE


def test_dropped_chick_does_not_become_a_hen(game):
    moves = children(game, parse_position(game, "l../..C/.../ELG Ceg X"))
    assert moves["C*c4"] == "l.C/..C/.../ELG eg O"
    assert moves["c3-c4"] == "l.H/.../.../ELG Ceg O"


def test_side_that_is_walled_in_has_lost(game):
    assert game.primitive(parse_position(game, "GEl/LGE/CC./... - X")) == Value.LOSE


@pytest.mark.parametrize(
    "given",
    ["gle/.../.../ELG cC O", " gle\r\n---\n___\nELG\nC c o ", "g l e / ... / ... / ELG  Cc  O"],
)
def test_untidy_text_is_read(game, given):
    assert game.position_text(parse_position(game, given)) == "gle/.../.../ELG Cc O"


def test_diagram_shows_the_hands(game):
    lines = diagram(game, parse_position(game, "gl./.../.../ELG CCe O")).splitlines()
    assert (lines[0], lines[3]) == (" 4  g l .   O holds e", " 1  E L G   X holds CC")


@pytest.mark.parametrize(
    ("given", "error", "cause"),
    [
        ("", MalformedPositionError, "4 rows"),
        ("gle/.c./.C. - X", MalformedPositionError, "4 rows"),
        ("gle/.c./GC./EL - X", MalformedPositionError, "4 rows"),
        ("gle/.c./.C./ELG -", MalformedPositionError, "side to move"),
        ("gle/.p./.C./ELG - X", MalformedPositionError, "'p' is not a piece"),
        ("gle/.c./.C./ELG C X", IllegalPositionError, "2 chicks and hens, not 3"),
        ("gl./.c./.C./ELG - X", IllegalPositionError, "2 elephants, not 1"),
        ("gle/.c./.../ELG H X", IllegalPositionError, "a hand holds only"),
        ("gle/.c./LC./ELG - X", IllegalPositionError, "one lion"),
        ("g.e/.c./.C./ELG - X", IllegalPositionError, "no lion"),
        ("gLe/.c./.C./ElG - O", IllegalPositionError, "O's lion is on the far rank"),
    ],
)
def test_impossible_positions_are_refused(game, given, error, cause):
    with pytest.raises(error, match=cause):
        parse_position(game, given)


def test_solve_is_planned_within_two_gigabytes():
    # In a process of its own, since the plan counts what the process holds already.
    plan = finish("solve", "dobutsu", "--dry-run", "--json", "--threads", 2)
    assert json.loads(plan.stdout)["memory"] < 2e9


@pytest.mark.slow
def test_full_solve_gives_tanakas_figures(solved):
    due = published.DOBUTSU
    with strongsolve.open_database(solved("dobutsu")) as database:
        start, stats = database.probe(), database.stats("all", unique=True)
        assert [str(start.value), start.remoteness] == due["start"]
        assert sorted(move.remoteness for move in database.moves()) == due["opening_moves"]
        assert stats.positions == database.info()["unique_positions"] == due["reachable"] + 1
        assert stats.values == due["values"] | {"lose": due["values"]["lose"] + 1, "tie": 0}
        assert max(stats.remoteness["win"]) == due["longest_win"]
        assert database.verify()
