"""Moves in algebraic notation, short or long: `Rad1`, `exd8=Q+`, `Ra1-d1`."""

import re
from collections.abc import Iterator

from strongsolve.games.chess import rules
from strongsolve.games.chess.board import LETTERS, Position, kind_of, unexposed
from strongsolve.games.chess.notation import move_text, position_text
from strongsolve.kit import IllegalPositionError, Value

# A small b is always the file.
_MOVE = re.compile(
    r"(?P<piece>[KQRBNPkqrnp])?(?P<file>[a-h])?(?P<rank>[1-8])?(?:(?P<takes>[x:])|-)?"
    r"(?P<target>[a-h][1-8])(?:[=/]?(?P<promotion>[QRBNqrbn]))?(?:e\.?p\.?)?"
)
_SIGNS = "+#!?=/-±∓⩲⩱∞"  # of check, and of what a move or a position is thought to be worth
_FIGURINES = str.maketrans("♔♕♖♗♘♙♚♛♜♝♞♟\N{MULTIPLICATION SIGN}", "KQRBNPKQRBNPx")


def translate_moves(position: Position, words: list[str]) -> Iterator[str]:
    for word in words:
        bare = word.translate(_FIGURINES).rstrip(_SIGNS)
        # Two dashes are a null move, which must not pass for a sign.
        if (not bare and word != "--") or bare in ("e.p.", "ep"):
            continue
        if re.fullmatch("[O0o](-[O0o]){1,2}", bare):
            raise IllegalPositionError(f"illegal move {word!r}: these endings have no castling")
        moves = _meant(position, bare)
        if len(moves) > 1:
            raise IllegalPositionError(
                f"the move {word!r} is ambiguous in {position_text(position)!r}: write "
                + " or ".join(move_text(position, move) for move in moves)
            )
        if not moves and word.startswith("("):
            raise IllegalPositionError(
                "a variation is read only among numbered moves, as in '1. Rh7 (1. Rh8#) Kb8'"
            )
        if not moves:
            yield word  # to be refused as any illegal move is
            return
        yield move_text(position, moves[0])
        position = rules.do_move(position, moves[0])


def written(position: Position, move: rules.Move) -> str:
    """The short form, with the sign of check or mate."""
    name, piece = move_text(position, move), LETTERS[kind_of(move[0])]
    if piece == "P":
        promotion = f"={name[4:].upper()}" * bool(name[4:])
        word = f"{name[0]}x" * (name[0] != name[2]) + name[2:4] + promotion
    else:
        target = "x" * rules.converts(position, move) + name[2:4]
        words = (piece + origin + target for origin in ("", name[0], name[1], name[:2]))
        word = next(one for one in words if len(_meant(position, one)) == 1)
    own, other, _ = child = rules.do_move(position, move)
    if rules.can_stand(unexposed(other), own):
        return word
    return word + ("#" if rules.primitive(child) == Value.LOSE else "+")


def _meant(position: Position, word: str) -> list[rules.Move]:
    legal = [] if rules.primitive(position) else list(rules.moves(position))
    written = _MOVE.fullmatch(word)
    fitting = [move for move in legal if written and _fits(position, move, written)]
    return fitting or [move for move in legal if move_text(position, move) == word.lower()]


def _fits(position: Position, move: rules.Move, written: re.Match[str]) -> bool:
    name, piece = move_text(position, move), LETTERS[kind_of(move[0])]
    # With no letter it is a pawn, unless both squares are given.
    meant = written["piece"] or (piece if written["file"] and written["rank"] else "P")
    # A pawn that captures has its file written.
    file = written["file"] or (name[2] if piece == "P" else name[0])
    takes = name[0] != name[2] if piece == "P" else rules.converts(position, move)
    return (
        (meant.upper(), file + (written["rank"] or name[1]), written["target"])
        == (piece, name[:2], name[2:4])
        and (written["promotion"] or name[4:]).lower() == name[4:]
        and (takes or not written["takes"])
    )
