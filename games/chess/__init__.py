"""Chess endings of up to six pieces, solved to mate or to conversion.

Published: the longest wins are 19 plies in KQvK, 31 in KRvK, 55 in KPvK, 65 in KBNvK and 69 in
KQvKR (Kirill Kryukov's longest mates, probed in the Gaviota tables). To conversion, the longest
losses are 62 plies in KQvKR, 36 in KRvKB and 132 in KBBvKN (Ronald de Man's Syzygy tables).
"""

from strongsolve.games.chess import folding, looks, notation, numbering, pasted, rules, san
from strongsolve.games.chess.board import Position
from strongsolve.games.chess.material import sides_of
from strongsolve.kit import Game, MissingPositionError, SpecError

FAMILY = "capture"
ADDED_PARAMETERS = ("metric",)


def game(pieces: str = "KRvK", metric: str = "mate") -> Game:
    """Mate in a chess ending of up to six pieces, such as KQvKR or KRPvKR.

    Remoteness is in plies to mate; with `metric=conversion`, to mate, a capture or a promotion. It
    has no start. It holds every legal position with these pieces, either colour holding them, and
    all that captures and promotions lead to. Stalemate is a tie, and so is bare material: kings
    alone, with one knight, or with bishops that are all on one colour. Underpromotion and en
    passant count; castling and the 50-move rule do not. Counts merge a position with its
    colour-swapped twin. A position is a FEN, `8/8/8/8/8/2k5/1R6/K7 w - -`, with or without the
    counters. A line of EPD, a FEN with underscores and a Lichess address are read too. A move is
    UCI, `e7e8q`, or SAN, `e8=Q+`.
    """
    if metric.lower() not in ("mate", "conversion"):
        raise SpecError(f"metric must be mate or conversion, not {metric!r}")
    to_mate, men = metric.lower() == "mate", 2 + len("".join(sides_of(pieces)))
    # Where the plain numbering serves it is kept, since files hold its hashes.
    index = (numbering if to_mate and men <= numbering.MOST_MEN else folding).numbering(pieces)
    has_slot = index.has_slot

    def legal(position: Position) -> bool:
        return has_slot(position) and rules.is_possible(position[0], position[1])

    def parse(text: str) -> Position:
        position = notation.parse(pasted.bare_fen(text))
        if not has_slot(position):
            material = notation.material_text(position)
            raise MissingPositionError(f"it is {material}, which {pieces} does not lead to")
        return position

    return Game(
        start=None,
        moves=rules.moves,
        do_move=rules.do_move,
        primitive=rules.primitive,
        converts=None if to_mate else rules.converts,
        hash=index.hash,
        unhash=index.unhash,
        legal=legal,
        tiers=index.tiers,
        slot_bits=index.slot_bits,
        images=index.images,
        symmetries=rules.symmetries,
        parents=rules.parents,
        pass_turn=rules.pass_turn,
        position_text=notation.position_text,
        parse=parse,
        move_text=notation.move_text,
        translate_moves=san.translate_moves,
        diagram=notation.diagram,
        picture=looks.PICTURE,
        commentary=looks.COMMENTARY,
        sides=("White", "Black"),
        turn=lambda position: position[2],
    )
