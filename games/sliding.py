"""Sliding-tile puzzles, such as the 8-puzzle.

Published: 181,440 arrangements of the 8-puzzle can be solved, and the hardest two take 31 moves
(OEIS A089473).

The hash is the arrangement's Lehmer code.
"""

import re
from collections.abc import Iterator, Mapping
from math import factorial

import numpy as np

from strongsolve.kit import (
    Game,
    IllegalPositionError,
    MalformedPositionError,
    Picture,
    Value,
    lowest_bit,
    pdep,
    popcount,
    rectangle,
    replace,
    require_range,
)

FAMILY = "puzzle"

# What each cell holds, in reading order. Tiles count from 0 here, and the gap is the last.
Tiles = tuple[int, ...]
# The cell of the tile that moves, and that of the gap.
Slide = tuple[int, int]

LETTERS = "123456789ABCDEFGHIJ"  # a picture knows each tile by one


def game(width: int = 3, height: int = 3) -> Game:
    """Slide a tile into the gap, until the tiles are in order with the gap last.

    A puzzle for one player, with no start: every arrangement can be looked up, and one that cannot
    be solved is a loss. A position is the rows, `1,2,3/4,5,6/7,.,8`, and a move is the tile, `8`.
    The gap may also be typed as `0`.
    """
    require_range("width", width, 1, 20)
    require_range("height", height, 1, 20)
    cells = width * height
    require_range("width times height", cells, 2, 20)
    goal, gap = tuple(range(cells)), cells - 1
    names = [*map(str, range(1, cells)), "."]
    board = rectangle(width, height, diagonals=False)
    neighbours, letters = board.neighbours, LETTERS[:gap]
    weights = np.array([factorial(gap - cell) for cell in range(cells)])

    def moves(tiles: Tiles) -> Iterator[Slide]:
        empty = tiles.index(gap)
        for cell in neighbours[empty]:
            yield cell, empty

    def do_move(tiles: Tiles, slide: Slide) -> Tiles:
        cell, empty = slide
        return replace(replace(tiles, empty, tiles[cell]), cell, gap)

    def primitive(tiles: Tiles) -> Value:
        return Value.WIN if tiles == goal else Value.UNDECIDED

    def parents(tiles: Tiles) -> Iterator[Tiles]:
        # Every move can be taken back.
        for slide in moves(tiles):
            yield do_move(tiles, slide)

    def hash_tiles(tiles: Tiles) -> int:
        number, unused = 0, (1 << cells) - 1
        for cell in range(cells):
            unused ^= 1 << tiles[cell]
            number += popcount(unused & (1 << tiles[cell]) - 1) * int(weights[cell])
        return number

    def unhash_tiles(number: int) -> Tiles:
        tiles, unused = goal, (1 << cells) - 1
        for cell in range(cells):
            smaller, number = divmod(number, int(weights[cell]))
            tile = pdep(1 << smaller, unused)
            tiles, unused = replace(tiles, cell, lowest_bit(tile)), unused ^ tile
        return tiles

    def rows(tiles: Tiles) -> list[list[str]]:
        return [[names[tile] for tile in tiles[at : at + width]] for at in range(0, cells, width)]

    def position_text(tiles: Tiles) -> str:
        return "/".join(map(",".join, rows(tiles)))

    def parse(text: str) -> Tiles:
        lines = [line.strip() for line in re.split("[/\r\n]", text) if line.strip()]
        given = [re.split(r"\s*,\s*|\s+", line) for line in lines]
        words = ["." if word in ("-", "_", "0") else word for row in given for word in row]
        readable = all(word == "." or word.isdecimal() for word in words)
        if list(map(len, given)) != [width] * height or not readable:
            raise MalformedPositionError(f"it must look like '{position_text(goal)}'")
        if sorted(words) != sorted(names):
            raise IllegalPositionError(f"it must hold each tile from 1 to {gap} once, and one gap")
        return tuple(map(names.index, words))

    def arranged(marks: str, hands: Mapping[str, int], side: int) -> str:
        words = [names[letters.find(mark)] for mark in marks]
        return "/".join(",".join(words[at : at + width]) for at in range(0, cells, width))

    return Game(
        start=None,
        moves=moves,
        do_move=do_move,
        primitive=primitive,
        players=1,
        hash=hash_tiles,
        unhash=unhash_tiles,
        size=factorial(cells),
        legal=lambda tiles: True,
        parents=parents,
        position_text=position_text,
        parse=parse,
        move_text=lambda tiles, slide: names[tiles[slide[0]]],
        picture=Picture(
            board,
            letters,
            lambda tiles: [f"{letters}."[tile] for tile in tiles],
            paint=dict.fromkeys(letters, "#f2cd82"),
            faces=dict(zip(letters, names, strict=False)),
            labels=False,
            clicks=lambda tiles, slide: [[board.names[slide[0]]]],
            arranged=arranged,
        ),
        diagram=lambda tiles: "\n".join("".join(f"{n:>3}" for n in row) for row in rows(tiles)),
    )
