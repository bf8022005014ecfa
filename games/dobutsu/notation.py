"""Dobutsu's positions and moves as text: `gle/.c./.C./ELG - X`, `b2-b3` and `C*a2`."""

import re

from strongsolve.games.dobutsu.board import (
    CELLS,
    CHICK,
    DROPPED,
    ELEPHANT,
    FAR_RANK,
    GIRAFFE,
    HEIGHT,
    HEN,
    IN_HAND,
    LION,
    WIDTH,
    Position,
    lions,
    pass_turn,
    piece_at,
    placed,
)
from strongsolve.kit import Grid, IllegalPositionError, MalformedPositionError

START = "gle/.c./.C./ELG - X"

_GRID = Grid(WIDTH, HEIGHT)
PIECES = {"C": CHICK, "E": ELEPHANT, "G": GIRAFFE, "H": HEN, "L": LION}
_LETTERS = {piece: letter for letter, piece in PIECES.items()}
_SETS = {"chicks and hens": "CH", "elephants": "E", "giraffes": "G"}
_TEXT = re.compile(r"([^/]{3})/([^/]{3})/([^/]{3})/([^/]{3})(\.|[CEGHLceghl]+)([XxOo]?)")


def position_text(position: Position) -> str:
    rows, x_hand, o_hand = letters_of(position)
    return f"{'/'.join(rows)} {x_hand + o_hand or '-'} {'XO'[position[4]]}"


def diagram(position: Position) -> str:
    rows, x_hand, o_hand = letters_of(position)
    lines = [f"{HEIGHT - n:2}  {' '.join(row)}" for n, row in enumerate(rows)]
    lines[0] += f"   O holds {o_hand or 'nothing'}"
    lines[-1] += f"   X holds {x_hand or 'nothing'}"
    return "\n".join([*lines, "    a b c"])


def move_text(position: Position, move: tuple[int, int, int]) -> str:
    def name(cell: int) -> str:
        return _GRID.cell_name(CELLS - 1 - cell if position[4] else cell)

    piece, source, target = move
    return (f"{name(source)}-" if source < CELLS else f"{_LETTERS[piece]}*") + name(target)


def parse(text: str) -> Position:
    board, hands, side = _fields(text)
    for name, letters in _SETS.items():
        if (count := sum(letter in letters for letter in (board + hands).upper())) != 2:
            raise IllegalPositionError(f"the game has 2 {name}, not {count}")
    if set(hands) & set("HhLl"):
        raise IllegalPositionError("a hand holds only chicks, elephants and giraffes")
    armies, held = [0, 0], [0, 0]
    for cell, letter in enumerate(board):
        armies[letter.islower()] |= placed(PIECES.get(letter.upper(), 0), cell)
    for letter in hands:
        held[letter.islower()] += int(IN_HAND[PIECES[letter.upper()]])
    position = armies[0], armies[1], held[0], held[1], 0
    position = pass_turn(position) if side == "O" else position
    if board.count("L") > 1 or board.count("l") > 1:
        raise IllegalPositionError("each side has only one lion")
    if not lions(position[1]):
        raise IllegalPositionError("the side that has just moved has no lion")
    if lions(position[0]) & FAR_RANK:
        raise IllegalPositionError(f"{side}'s lion is on the far rank, so the game was over before")
    return position


def _fields(text: str) -> tuple[str, str, str]:
    """The board's letters from a1 on, the pieces in hand, and the side to move."""
    lines = [line for row in re.split("[/\r\n]", text) if (line := "".join(row.split()))]
    tidy = re.sub("[-_]", ".", "/".join(lines[:HEIGHT]) + "".join(lines[HEIGHT:]))
    if stray := re.search("[^CEGHLceghl./]", re.sub("[XxOo]$", "", tidy)):
        raise MalformedPositionError(f"{stray[0]!r} is not a piece: C, E, G, H or L")
    if not (match := _TEXT.fullmatch(tidy)):
        raise MalformedPositionError(
            f"write 4 rows of 3 cells, the pieces in hand and the side to move, as in '{START}'"
        )
    *rows, hands, side = match.groups()
    if not side:
        raise MalformedPositionError("the side to move is missing: end with ' X' or ' O'")
    return "".join(reversed(rows)), hands.strip("."), side.upper()


def letters_of(position: Position) -> tuple[list[str], str, str]:
    """The rows from the top, and what X and O hold."""
    x, o, x_hand, o_hand, _ = pass_turn(position) if position[4] else position
    board = "".join(
        _LETTERS.get(piece_at(x, cell)) or _LETTERS.get(piece_at(o, cell), ".").lower()
        for cell in range(CELLS)
    )
    rows = [board[cell : cell + WIDTH] for cell in range(0, CELLS, WIDTH)]
    return rows[::-1], _hand_letters(x_hand), _hand_letters(o_hand).lower()


def _hand_letters(hand: int) -> str:
    return "".join(_LETTERS[piece] * (hand // int(IN_HAND[piece]) & 3) for piece in DROPPED)
