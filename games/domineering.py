"""Domineering, as in Berlekamp, Conway and Guy, "Winning Ways" (1982).

Published: the outcomes and canonical values of small regions, as cgt-py 0.11.0 and pycgt 0.2.0
compute them.
"""

import re
from collections.abc import Iterator
from itertools import permutations

from strongsolve.kit import (
    Commentary,
    Game,
    Grid,
    MalformedPositionError,
    Picture,
    Value,
    bit_permutations,
    lowest_bit,
    popcount,
    rectangle,
)

FAMILY = "blocking"

# The empty cells as a bitboard, and the side to move: 0 for X, who is Left.
Floor = tuple[int, int]


def read(text: str) -> tuple[list[str], str]:
    """A position's rows, and its side to move if it gives one."""
    marks = text.strip().upper()
    side = marks[-1] if marks.endswith(("X", "O")) else ""
    lines = re.split("[/\r\n]", marks.removesuffix(side))
    return [row for line in lines if (row := "".join(line.split()))], side


def sized_for(text: str) -> Game:
    rows = read(text)[0] or ["."]
    return game(len(rows[0]), len(rows))


def game(width: int = 4, height: int = 4) -> Game:
    """Cover two empty cells with a domino. Whoever cannot move loses.

    X is Left and plays upright dominoes, and O plays level ones. A position is a board with `#` for
    covered, `..../..../#.../#... O`, and a move is the two cells, `a1-a2`. A board has up to 62
    cells.
    """
    grid = Grid(width, height)
    full, left_edge = grid.full, grid.column(0)
    has_right, has_above = full & ~grid.column(width - 1), full & ~grid.row(height - 1)
    # The two mirrors and the half turn. A quarter turn would swap the players.
    mirror = bit_permutations(grid.permutations()[:3])

    def places(floor: Floor) -> int:
        """The lower or left cell of each domino that the mover can play."""
        empty, side = floor
        return empty & empty >> 1 & has_right if side else empty & empty >> width

    def moves(floor: Floor) -> Iterator[int]:
        """The dominoes, as bitboards."""
        cells, step = places(floor), 1 if floor[1] else width
        while cells:
            cell = cells & -cells
            yield cell | cell << step
            cells ^= cell

    def do_move(floor: Floor, domino: int) -> Floor:
        return floor[0] ^ domino, 1 - floor[1]

    def primitive(floor: Floor) -> Value:
        return Value.UNDECIDED if places(floor) else Value.LOSE

    def symmetries(floor: Floor) -> Iterator[Floor]:
        for n in range(3):
            yield mirror(floor[0], n), floor[1]

    def split(floor: Floor) -> Iterator[Floor]:
        """Each connected region of two cells or more, slid to the bottom left corner."""
        empty, side = floor
        while empty:
            region, grown = 0, empty & -empty
            while grown != region:
                region = grown
                level = (region & has_right) << 1 | region >> 1 & has_right
                grown = (region | level | (region & has_above) << width | region >> width) & empty
            empty ^= region
            if region & region - 1:
                region >>= lowest_bit(region) // width * width
                while not region & left_edge:
                    region >>= 1
                yield region, side

    def position_text(floor: Floor) -> str:
        rows = grid.text((full ^ floor[0], 0, 0))[:-2].replace("X", "#")
        return f"{rows} {'XO'[floor[1]]}"

    def parse(text: str) -> Floor:
        rows, side = read(text)
        if list(map(len, rows)) != [width] * height or set("".join(rows)) - set("#.-_"):
            raise MalformedPositionError(
                f"a board has {height} rows of {width} cells, each '#' or '.', "
                f"as in '{position_text((full, 0))}'"
            )
        covered = sum(1 << at for at, mark in enumerate("".join(rows[::-1])) if mark == "#")
        return full ^ covered, "XO".index(side) if side else int(popcount(covered) % 4 == 2)

    def move_text(floor: Floor, domino: int) -> str:
        return f"{grid.cell_name(lowest_bit(domino))}-{grid.cell_name(domino.bit_length() - 1)}"

    def cells_of(floor: Floor, domino: int) -> list[str]:
        return move_text(floor, domino).split("-")

    return Game(
        start=(full, 0),
        moves=moves,
        do_move=do_move,
        primitive=primitive,
        hash=lambda floor: floor[0] << 1 | floor[1],
        unhash=lambda number: (number >> 1, number & 1),
        symmetries=symmetries,
        position_text=position_text,
        parse=parse,
        move_text=move_text,
        picture=Picture(
            rectangle(width, height),
            ["#"],
            lambda floor: position_text(floor)[:-2].replace("/", ""),
            paint={"#": "#8a93a0"},
            faces={"#": ""},
            clicks=lambda floor, domino: permutations(cells_of(floor, domino)),
            claims=cells_of,
        ),
        commentary=Commentary(aims=("plays upright dominoes", "plays level ones")),
        sides=("Left", "Right"),
        turn=lambda floor: floor[1],
        pass_turn=lambda floor: (floor[0], 1 - floor[1]),
        left_to_move=lambda floor: floor[1] == 0,
        split=split,
        sized_for=sized_for,
    )
