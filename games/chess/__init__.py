"""Chess endings of up to five pieces, solved to mate."""

from strongsolve.games.chess import notation, rules
from strongsolve.games.chess.board import Position
from strongsolve.games.chess.numbering import numbering
from strongsolve.kit import Game, MissingPositionError


def game(pieces: str = "KRvK") -> Game:
    """A chess ending of up to five pieces, such as KQvKR or KRPvKR, with remoteness to mate.

    It has no start. It holds every legal position with these pieces, either colour holding them,
    and all that captures and promotions lead to. Stalemate is a tie, and so is bare material:
    kings alone, with one knight, or with bishops that are all on one colour. Underpromotion and
    en passant count; castling and the 50-move rule do not. Counts merge a position with its
    colour-swapped twin. A position is a FEN, `8/8/8/8/8/2k5/1R6/K7 w - -`, with or without the
    counters, and a move is UCI, `e7e8q`.
    """
    hash_position, unhash_position, has_slot, tiers = numbering(pieces)

    def legal(position: Position) -> bool:
        return has_slot(position) and rules.is_possible(position[0], position[1])

    def parse(text: str) -> Position:
        position = notation.parse(text)
        if not has_slot(position):
            material = notation.material_text(position)
            raise MissingPositionError(f"it is {material}, which {pieces} does not lead to")
        return position

    return Game(
        start=None,
        moves=rules.moves,
        do_move=rules.do_move,
        primitive=rules.primitive,
        hash=hash_position,
        unhash=unhash_position,
        legal=legal,
        tiers=tiers,
        symmetries=rules.symmetries,
        parents=rules.parents,
        pass_turn=rules.pass_turn,
        position_text=notation.position_text,
        parse=parse,
        move_text=notation.move_text,
        diagram=notation.diagram,
    )
