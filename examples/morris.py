from strongsolve.kit import Game, Grid, Value, popcount, require_range


def game(size: int = 4) -> Game:
    """Drop three men each, then slide them a step along a row or column. Three in a line wins.

    A drop may not make a line. Whoever cannot move loses.
    """
    require_range("size", size, 3, 5)
    grid = Grid(size, size)
    cells, full, has_line = grid.cells, grid.full, grid.line_finder(3)

    def moves(board):  # a move is the cell that a man leaves, or -1, and the cell that it enters
        own, other, _ = board
        for cell in range(cells):
            if popcount(own) < 3:
                if not (own | other) >> cell & 1 and not has_line(own | 1 << cell):
                    yield -1, cell
            elif own >> cell & 1:
                for to in (cell - size, cell - 1, cell + 1, cell + size):
                    straight = to // size == cell // size or to % size == cell % size
                    if 0 <= to < cells and straight and not (own | other) >> to & 1:
                        yield cell, to

    def do_move(board, move):
        own, other, side = board
        lifted = 1 << move[0] if move[0] >= 0 else 0
        return other, own ^ lifted | 1 << move[1], 1 - side

    def primitive(board):
        if not has_line(board[1]):
            for _ in moves(board):
                return Value.UNDECIDED
        return Value.LOSE

    return Game(
        start=(0, 0, 0),
        moves=moves,
        do_move=do_move,
        primitive=primitive,
        hash=lambda board: (board[0] << cells | board[1]) << 1 | board[2],
        unhash=lambda number: (number >> cells + 1, number >> 1 & full, number & 1),
        position_text=grid.text,
        parse=grid.parse,
        move_text=lambda board, move: "-".join(grid.cell_name(at) for at in move if at >= 0),
    )
