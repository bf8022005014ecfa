import random
from collections import Counter
from itertools import permutations

import chess
import published
import pytest
import reference

import strongsolve
from strongsolve.kit import (
    IllegalPositionError,
    MalformedPositionError,
    MissingPositionError,
    SpecError,
    Value,
)
from strongsolve.kit.text import diagram, parse_position
from strongsolve.loading.catalogue import load
from strongsolve.solver.checks.checker import Checker

MATERIALS = ["KQvKR", "KBNvK", "KBvKB", "KRRvKN", "KNNNvK", "KPvKP", "KPPvKP", "KRPvKP", "KQPvKB"]


def ending(pieces):
    return load(f"chess:pieces={pieces}").game


def random_board(pieces, chance):
    """A board that may be illegal. Crowding the men brings out pins, mates and en passant."""
    board, colours = chess.Board(None), chance.sample(chess.COLORS, 2)
    letters = [(letter, colours[n]) for n, side in enumerate(pieces.split("v")) for letter in side]
    width, height = chance.choice([(8, 8), (3, 8), (4, 4), (8, 3)])
    left, low = chance.choice([0, 8 - width]), chance.choice([0, 8 - height])
    area = [chess.square(left + x, low + y) for x in range(width) for y in range(height)]
    for (letter, colour), square in zip(letters, chance.sample(area, len(letters)), strict=True):
        board.set_piece_at(square, chess.Piece.from_symbol(letter if colour else letter.lower()))
    board.turn = chance.choice(chess.COLORS)
    return board


def is_legal(board):
    return not board.status() & (chess.STATUS_OPPOSITE_CHECK | chess.STATUS_PAWNS_ON_BACKRANK)


def fen(board):
    return f"{board.epd()} 0 1"


def compare(game, board, seen):
    """Checks a position and its moves against python-chess, and returns it."""
    position = parse_position(game, board.fen(en_passant="fen"))
    assert game.position_text(position) == fen(board)
    assert game.hash(position) == game.hash(parse_position(game, board.mirror().fen()))
    assert game.unhash(game.hash(position))[:2] == position[:2]
    tied = board.is_stalemate() or board.is_insufficient_material()
    due = Value.LOSE if board.is_checkmate() else Value.TIE if tied else Value.UNDECIDED
    assert game.primitive(position) == due, fen(board)
    seen[due] += 1
    children = []
    for move in board.legal_moves:
        seen["en passant"] += board.is_en_passant(move)
        seen["promotion"] += bool(move.promotion)
        board.push(move)
        children.append((move.uci(), fen(board)))
        board.pop()
    assert sorted(children) == sorted(
        (game.move_text(position, move), game.position_text(game.do_move(position, move)))
        for move in game.moves(position)
    ), fen(board)
    return position


def test_legality_moves_and_endings_agree_with_python_chess():
    chance, seen = random.Random(4), Counter()
    for pieces in MATERIALS:
        game = ending(pieces)
        for board in (random_board(pieces, chance) for _ in range(90)):
            if not is_legal(board):
                with pytest.raises(IllegalPositionError):
                    parse_position(game, board.fen())
                continue
            for _ in range(3):
                compare(game, board, seen)
                if moves := list(board.legal_moves):
                    board.push(max(chance.sample(moves, len(moves)), key=board.is_zeroing))
    assert all(seen[kind] for kind in (Value.LOSE, Value.TIE, "promotion"))


@pytest.mark.parametrize("pieces", ["KPvKP", "KPPvKP", "KRPvKP", "KBPvKP"])
def test_double_steps_beside_a_pawn_agree_with_python_chess(pieces):
    game, chance, seen = ending(pieces), random.Random(5), Counter()
    while seen["steps"] < 60:
        board, file = random_board(pieces.replace("Pv", "v")[:-1], chance), chance.randrange(7)
        source, beside = chance.choice([(8 + file, 25 + file), (9 + file, 24 + file)])
        if board.piece_at(source) or board.piece_at(beside):
            continue
        board.set_piece_at(source, chess.Piece(chess.PAWN, chess.WHITE))
        board.set_piece_at(beside, chess.Piece(chess.PAWN, chess.BLACK))
        if is_legal(board) and board.is_legal(step := chess.Move(source, source + 16)):
            compare(game, board, seen)
            board.push(step)
            compare(game, board.mirror() if chance.random() < 0.5 else board, seen)
            seen["steps"] += 1
    assert 0 < seen["en passant"] < 100


def test_en_passant_square_counts_only_with_a_legal_capture():
    game = ending("KRPvKP")
    free, pinned = "8/8/8/k7/1pP4R/8/8/K7 b - c3 0 1", "8/8/8/8/kpP4R/8/8/K7 b - c3 0 1"
    for given, matters in ((free, True), (pinned, False)):
        position, plain = (parse_position(game, text) for text in (given, given.replace("c3", "-")))
        assert (game.hash(position) != game.hash(plain)) == matters
        assert ("b4c3" in [game.move_text(position, m) for m in game.moves(position)]) == matters
        assert game.pass_turn(position) == game.pass_turn(plain)


@pytest.mark.parametrize("pieces", MATERIALS)
def test_parents_are_exactly_the_quiet_moves_of_pieces_taken_back(pieces):
    game, chance = ending(pieces), random.Random(6)
    for board in filter(is_legal, (random_board(pieces, chance) for _ in range(8))):
        position = parse_position(game, board.fen())
        for move in game.moves(position):
            quiet = not board.is_zeroing(chess.Move.from_uci(game.move_text(position, move)))
            assert (position in game.parents(game.do_move(position, move))) == quiet
        for parent in filter(game.legal, game.parents(position)):
            assert position in [game.do_move(parent, move) for move in game.moves(parent)]


@pytest.mark.parametrize("pieces", ["KNNvK", "KRvKR", "KPvKP", "KPPvKP"])
def test_other_endings_keep_the_contract(pieces):
    checker = Checker(ending(pieces), None)
    assert checker.random_play(seconds=0.5, games=30) == []
    assert checker.visited


def test_identical_pieces_have_one_legal_slot():
    game = ending("KNNNvK")
    own, other, side = parse_position(game, "7k/8/8/8/8/8/8/KNNN4 w")
    king, *knights = (own >> 9 * n & 511 for n in range(4))
    armies = [sum(man << 9 * n for n, man in enumerate((king, *k))) for k in permutations(knights)]
    assert [army for army in armies if game.legal((army, other, side))] == [own]


def test_passing_is_legal_unless_in_check():
    game = ending("KRvK")
    passed = game.pass_turn(parse_position(game, "k7/8/1K6/8/8/8/8/7R w"))
    assert game.position_text(passed) == "k7/8/1K6/8/8/8/8/7R b - - 0 1"
    assert game.legal(passed)
    assert not game.legal(game.pass_turn(parse_position(game, "k7/8/2K5/8/8/8/8/R7 b")))


@pytest.mark.parametrize(
    "given",
    [
        "k7/8/1K6/8/8/8/8/7R w",
        "  k7/8/1K6/8/8/8/8/7R  W - - 37 120 ",
        "k7\r\n8\n1K6\n8\n8\n8\n8\n7R\nw - -",
        "k....... / 8 / -K 6 / 8/8/8/8/ 7R w - - 3",
    ],
)
def test_untidy_fen_is_read(given):
    game = ending("krvk")
    position = parse_position(game, given)
    assert game.position_text(position) == "k7/8/1K6/8/8/8/8/7R w - - 0 1"
    assert diagram(game, position).splitlines()[2] == " 6  . K . . . . . ."


@pytest.mark.parametrize(
    ("given", "error", "cause"),
    [
        ("", MalformedPositionError, "8 ranks"),
        ("k7/8/1K6/8/8/8/7P w - -", MalformedPositionError, "8 ranks"),
        ("k7/8/1K6/8/8/8/8/7P/8 w - -", MalformedPositionError, "8 ranks"),
        ("k7/8/1K6/8/8/8/7P/8", MalformedPositionError, "side to move"),
        ("k7/8/1K7/8/8/8/7P/8 w", MalformedPositionError, "rank 6 has 9 squares"),
        ("k7/8/1K6/8/8/8/7X/8 w", MalformedPositionError, "'X' is neither"),
        ("k7/8/1K6/8/8/8/7P/8 w 0 1", MalformedPositionError, "castling"),
        ("k7/8/1K6/8/8/8/7P/8 w - z9", MalformedPositionError, "en-passant"),
        ("k7/8/1K6/8/8/8/7P/8 w - - 0 1 2", MalformedPositionError, "counters"),
        ("8/8/1K6/8/8/8/7P/8 w", IllegalPositionError, "Black must have one king, not 0"),
        ("k7/1K6/8/8/8/8/7P/8 w", IllegalPositionError, "Black's king is attacked"),
        ("k7/8/8/8/8/8/6p1/7K b", IllegalPositionError, "White's king is attacked"),
        ("k6P/8/1K6/8/8/8/8/8 w", IllegalPositionError, "first or last rank"),
        ("k7/8/8/8/8/8/8/4K2R w K -", IllegalPositionError, "no castling"),
        ("k7/8/1K6/8/8/8/7P/8 b - h3", IllegalPositionError, "just passed h3"),
        ("k7/8/8/8/6pP/8/7K/8 b - h3", IllegalPositionError, "just passed h3"),
        ("k7/8/1K6/8/7P/8/8/8 w - h3", IllegalPositionError, "just passed h3"),
        ("k7/8/1K6/8/8/8/8/6RR b", MissingPositionError, "it is KRRvK, which KPvKP does not"),
        (chess.STARTING_BOARD_FEN + " w", MissingPositionError, "does not lead to"),
    ],
)
def test_bad_fen_is_refused_with_its_cause(given, error, cause):
    with pytest.raises(error, match=cause):
        parse_position(ending("KPvKP"), given)


@pytest.mark.parametrize(
    ("pieces", "cause"), [("KQRvKRB", "at most 5"), ("QvK", "two sides"), ("KXvK", "two sides")]
)
def test_bad_material_is_refused(pieces, cause):
    with pytest.raises(SpecError, match=cause):
        ending(pieces)


def assert_agrees_with_gaviota(database, materials):
    rows = [row for row in reference.rows("chess.tsv") if row["pieces"] in materials]
    assert rows
    for row in rows:
        for given in (row["position"], chess.Board(row["position"]).mirror().fen()):
            answer = database.probe(given)
            if row["value"] == "drawn":
                assert answer.value in (Value.TIE, Value.DRAW), row
            else:
                due = row["value"], int(row["remoteness"])
                assert (str(answer.value), answer.remoteness) == due, row


@pytest.mark.heavy
@pytest.mark.parametrize("pieces", published.CHESS_LONGEST_WIN)
def test_ending_has_the_published_longest_win(solved, pieces):
    with strongsolve.open_database(solved(f"chess:pieces={pieces}")) as database:
        assert max(database.stats("all").remoteness["win"]) == published.CHESS_LONGEST_WIN[pieces]


@pytest.mark.heavy
def test_three_piece_endings_agree_with_gaviota(solved):
    with strongsolve.open_database(solved("chess:pieces=KPvK")) as database:
        assert_agrees_with_gaviota(database, ["KvK", "KQvK", "KRvK", "KBvK", "KNvK", "KPvK"])
        # A queen would stalemate, so the pawn becomes a rook.
        assert database.line("8/1P6/k7/8/K7/8/8/8 w")[0] == "b7b8r"
        assert database.verify()


@pytest.mark.heavy
def test_counts_are_of_legal_positions_with_twins_merged(solved):
    def legal_boards(letters):
        board = chess.Board(None)
        for squares in permutations(chess.SQUARES, len(letters)):
            board.set_piece_map(
                dict(zip(squares, map(chess.Piece.from_symbol, letters), strict=True))
            )
            for board.turn in chess.COLORS:
                yield not board.was_into_check()

    # With kings alone, a position's twin is among those counted.
    due = sum(legal_boards("KRk")) + sum(legal_boards("Kk")) // 2
    with strongsolve.open_database(solved("chess")) as database:
        assert database.info()["positions"] == due


@pytest.mark.heavy
@pytest.mark.parametrize("pieces", ["KQvK", "KRvK", "KBNvK", "KQvKR", "KRvKN", "KRvKB"])
def test_ending_agrees_with_gaviota(solved, pieces):
    with strongsolve.open_database(solved(f"chess:pieces={pieces}")) as database:
        assert_agrees_with_gaviota(database, [pieces])


@pytest.mark.slow
def test_pawns_on_both_sides(solved):
    with strongsolve.open_database(solved("chess:pieces=KPvKP")) as database:
        assert_agrees_with_gaviota(database, ["KPvK", "KQvKR", "KRvKN", "KRvKB"])
        # Only taking en passant stops the pawn, which the king is too far from.
        runner = "7k/8/8/8/Pp6/8/8/7K b - {} 0 1"
        assert database.moves(runner.format("a3"))[0].move == "b4a3"
        assert "b4a3" not in [move.move for move in database.moves(runner.format("-"))]
        assert database.verify()
