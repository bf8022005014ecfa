"""Dots and Boxes, as in Berlekamp, "The Dots-and-Boxes Game" (2000).

Published: 3x3 loses by 3 (David Wilson, as reported in brianhliou/solved-games).

Edges are cells of a lattice that has a row and a column for each line of dots and of boxes. The
hash is the edges still to draw, one bit each, so children come before their parents.
"""

import re
from collections.abc import Iterator

import numpy as np

from strongsolve.kit import (
    Commentary,
    Game,
    MalformedPositionError,
    Part,
    Picture,
    Value,
    bit_permutations,
    lowest_bit,
    require_range,
)

FAMILY = "scoring"

# The edges still to draw, the mover's boxes, and the other side's.
Sheet = tuple[int, int, int]

GREY = "#8a93a0"  # a position does not tell who drew a line, or won a box


def game(width: int = 2, height: int = 2) -> Game:
    """Join two neighbouring dots. Completing a box scores it and moves again.

    `width` and `height` count boxes. A position is the rows of level and upright edges in turn,
    with 1 for drawn, then the boxes won, the mover's first, if not 0-0: `10/110/10/000/00 1-0`. A
    move is two dots, `a1-b1`. A board has up to 62 edges.
    """
    require_range("width", width, 1, 20)
    require_range("height", height, 1, 20)
    count = 2 * width * height + width + height
    require_range("the number of edges", count, 4, 62)

    # From the top left, dots lie where row and column are both even, and boxes where both are odd.
    lattice = np.full((2 * height + 1, 2 * width + 1), -1)
    is_edge = np.indices(lattice.shape).sum(axis=0) % 2 == 1
    lattice[is_edge] = np.arange(count)
    places = np.argwhere(is_edge).tolist()
    row_lengths = is_edge.sum(axis=1).tolist()
    boxes_beside = np.zeros((count, 2), np.int64)
    walled = {}  # each box's place, by its edges
    for row, column in np.ndindex(height, width):
        # In reading order: the top, left, right and bottom edges.
        sides = lattice[2 * row : 2 * row + 3, 2 * column : 2 * column + 3].ravel()[1::2]
        boxes_beside[sides, [0, 0, 1, 1]] = (1 << sides).sum()
        walled[int((1 << sides).sum())] = 2 * column + 1, 2 * row + 1
    turns = [lattice, lattice.T] if width == height else [lattice]
    images = [turn[::up, ::right][is_edge] for turn in turns for up in (1, -1) for right in (1, -1)]
    permute, image_count = (
        bit_permutations([image.tolist() for image in images[1:]]),
        len(images) - 1,
    )

    def moves(sheet: Sheet) -> Iterator[int]:
        undrawn = sheet[0]
        while undrawn:
            yield lowest_bit(undrawn)
            undrawn &= undrawn - 1

    def completed(sheet: Sheet, edge: int) -> int:
        one, other = int(boxes_beside[edge, 0]), int(boxes_beside[edge, 1])
        return int(sheet[0] & one == 1 << edge) + int(sheet[0] & other == 1 << edge)

    def do_move(sheet: Sheet, edge: int) -> Sheet:
        undrawn, own, other = sheet
        undrawn, boxes = undrawn ^ 1 << edge, completed(sheet, edge)
        return (undrawn, own + boxes, other) if boxes else (undrawn, other, own)

    def primitive(sheet: Sheet) -> Value:
        return Value.UNDECIDED if sheet[0] else Value.TIE

    def symmetries(sheet: Sheet) -> Iterator[Sheet]:
        for n in range(image_count):
            yield permute(sheet[0], n), sheet[1], sheet[2]

    def position_text(sheet: Sheet) -> str:
        marks = ("10"[sheet[0] >> edge & 1] for edge in range(count))
        rows = "/".join("".join(next(marks) for _ in range(length)) for length in row_lengths)
        return rows + (f" {sheet[1]}-{sheet[2]}" if any(sheet[1:]) else "")

    def parse(text: str) -> Sheet:
        boxes = re.search(r"\s([0-9]{1,15})\s*-\s*([0-9]{1,15})\s*$", text)
        lines = re.split("[/\r\n]", text[: boxes.start()] if boxes else text)
        rows = [row for line in lines if (row := "".join(line.split()))]
        if list(map(len, rows)) != row_lengths or set("".join(rows)) - {"0", "1"}:
            raise MalformedPositionError(f"it must look like '{position_text(start)} 0-0'")
        own, other = map(int, boxes.groups()) if boxes else (0, 0)
        return start[0] ^ int("".join(rows)[::-1], 2), own, other

    def move_text(sheet: Sheet, edge: int) -> str:
        row, column = places[edge]
        ends = ((column // 2, (row + 1) // 2), ((column + 1) // 2, row // 2))
        return "-".join(f"{chr(ord('a') + x)}{height + 1 - y}" for x, y in ends)

    def diagram(sheet: Sheet) -> str:
        lines = []
        for row, edges in enumerate(lattice.tolist()):
            drawn = [not sheet[0] >> edge & 1 for edge in edges if edge >= 0]
            if row % 2:
                lines.append("    " + "   ".join("|" if on else " " for on in drawn))
            else:
                level = "".join("---+" if on else "   +" for on in drawn)
                lines.append(f"{height + 1 - row // 2:2}  +{level}")
        lines.append("    " + "   ".join(chr(ord("a") + x) for x in range(width + 1)))
        return "\n".join(line.rstrip() for line in lines)

    def parts(sheet: Sheet) -> Iterator[Part]:
        for walls, (x, y) in walled.items():
            yield Part(
                "area" if sheet[0] & walls else "box", x, -y, 1.4, 0, "", GREY, f"box {walls}"
            )
        for edge, (y, x) in enumerate(places):
            size, paint = (0.3, 1.7) if y % 2 else (1.7, 0.3), "" if sheet[0] >> edge & 1 else GREY
            yield Part("box", x, -y, *size, paint=paint, name=move_text(sheet, edge))
        for y, x in np.ndindex(height + 1, width + 1):
            yield Part("text", 2 * x, -2 * y, 0.6, 0.6, "●")
        for y in range(height + 1):
            yield Part("text", -0.6, -2 * y, 0.4, 0.25, str(height + 1 - y))
        for x in range(width + 1):
            yield Part("text", 2 * x, -2 * height - 0.6, 0.4, 0.25, chr(ord("a") + x))

    def claims(sheet: Sheet, edge: int) -> list[str]:
        closed = [f"box {walls}" for walls in walled if sheet[0] & walls == 1 << edge]
        return [move_text(sheet, edge), *closed]

    start = ((1 << count) - 1, 0, 0)
    return Game(
        start=start,
        moves=moves,
        do_move=do_move,
        primitive=primitive,
        moves_again=lambda sheet, edge: completed(sheet, edge) > 0,
        lead=lambda sheet: sheet[1] - sheet[2],
        hash=lambda sheet: sheet[0],
        unhash=lambda undrawn: (undrawn, 0, 0),
        size=1 << count,
        legal=lambda sheet: sheet[0] >> count == 0,
        symmetries=symmetries,
        position_text=position_text,
        parse=parse,
        move_text=move_text,
        diagram=diagram,
        picture=Picture(parts=parts, claims=claims),
        commentary=Commentary(
            score=lambda sheet: sheet[1:],
            lead="the boxes already won",
            remark=lambda sheet, edge: ("", "takes a box", "takes two boxes")[
                completed(sheet, edge)
            ],
            ending="Every line is drawn",
        ),
    )
