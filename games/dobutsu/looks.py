"""Dobutsu's board, and what is said of a game on it. Dots on a piece show where it steps."""

from collections.abc import Mapping

from strongsolve.games.dobutsu import notation
from strongsolve.games.dobutsu.board import DIRECTIONS, HEIGHT, HOME_RANK, WIDTH, Position, lions
from strongsolve.kit import Commentary, Part, Picture, rectangle

BOARD = rectangle(WIDTH, HEIGHT)
FIRST, SECOND, HELD = "LGECH", "lgech", "CEGceg"
INK = "#20262e"


def face(letter: str) -> list[Part]:
    piece, ahead = notation.PIECES[letter.upper()], 1 if letter in FIRST else -1
    steps = [step for way, some in DIRECTIONS.items() if piece & way for step in some]
    paint = "#f2cd82" if letter in FIRST else "#b9d3f5"
    body = Part("wedge", 0, 0, 0.8, 0.88 * ahead, letter.upper(), paint)
    dots = ((0.29 * right, (0.27 * up - 0.03) * ahead) for up, right in steps)
    return [body, *(Part("disc", x, y, 0.07, paint=INK) for x, y in dots)]


def hands(position: Position) -> dict[str, int]:
    held = "".join(notation.letters_of(position)[1:])
    return {letter: held.count(letter) for letter in HELD}


def arranged(marks: str, hands: Mapping[str, int], side: int) -> str:
    rows = "/".join(marks[first : first + WIDTH] for first in range(0, len(marks), WIDTH))
    held = "".join(letter * min(count, 9) for letter, count in hands.items())
    return f"{rows} {held or '-'} {'XO'[side]}"


def ending(position: Position) -> str:
    if not lions(position[0]):
        return "{other} has taken the lion"
    return "{other}'s lion is safe on the far rank" if lions(position[1]) & HOME_RANK else ""


PICTURE = Picture(
    BOARD,
    (FIRST, SECOND),
    lambda position: "".join(notation.letters_of(position)[0]),
    faces={letter: face(letter) for letter in FIRST + SECOND},
    hands=hands,
    arranged=arranged,
)
COMMENTARY = Commentary(ending=ending)
