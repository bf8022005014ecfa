"""The Pocket Cube, Ernő Rubik's cube of two by two by two.

Published: there are 3,674,160 cubes, and none needs more than 11 moves, or 14 quarter turns. The
count at each distance is that of OEIS A079761, and of A079762 with `half_turns=false`.
"""

import re
from collections import Counter
from collections.abc import Mapping
from itertools import permutations, product
from operator import itemgetter

from strongsolve.kit import (
    Game,
    IllegalPositionError,
    MalformedPositionError,
    Picture,
    Value,
    mixed_radix,
    rectangle,
)

FAMILY = "puzzle"

Cube = tuple[int, int]  # which order the seven loose corners are in, and which twists they have

# The faces round each face, clockwise from its top edge in the net.
AROUND = {"U": "BRFL", "R": "UBDF", "F": "URDL", "D": "FRBL", "L": "UFDB", "B": "ULDR"}
FACES, NET = "".join(AROUND), "..UU...." * 2 + "LLFFRRBB" * 2 + "..DD...." * 2
PAINT = {"U": "#ffffff", "R": "#c41e3a", "F": "#009e60"}
PAINT |= {"D": "#ffd500", "L": "#ff5800", "B": "#0051ba"}
QUARTERS = {"": 1, "2": 2, "'": 3}

# A sticker is named by its corner's faces, clockwise from its own.
STICKERS = [face + (ring * 2)[n : n + 2] for face, ring in AROUND.items() for n in (3, 0, 2, 1)]
SOLVED, FIXED = "".join(sticker[0] for sticker in STICKERS), "DBL"
CORNERS = [sticker for sticker in STICKERS if sticker[0] in "UD" and sticker != FIXED]


def twisted(sticker: str, twist: int) -> str:
    return sticker[twist:] + sticker[:twist]


def source(sticker: str, turn: str) -> str:
    """The place from which a turn brings a sticker to this one."""
    ring = AROUND[turn[0]]
    back = str.maketrans(twisted(ring, QUARTERS[turn[1:]]), ring)
    return sticker.translate(back) if turn[0] in sticker else sticker


def colours_in(text: str) -> dict[str, str]:
    """The colour at each sticker's place, from a list of them or from a scramble."""
    text = text.upper().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'").replace("2'", "2")
    marks = re.sub(r"[\s/,]", "", text)
    if marks.isalpha() and [*Counter(marks).values()] == [4] * len(FACES):
        return dict(zip(STICKERS, marks, strict=True))
    if not re.fullmatch("([URFDLB]['2]?)+", marks) or re.search(r"/|(\w)\1", text):
        raise MalformedPositionError("give 24 stickers, four of each colour, or turns: R U2 F'")
    colours = dict(zip(STICKERS, SOLVED, strict=True))
    for turn in re.findall(".['2]?", marks):
        colours = {sticker: colours[source(sticker, turn)] for sticker in STICKERS}
    return colours


def game(half_turns: bool = True) -> Game:
    """Turn the faces of a 2x2x2 cube until each is of one colour.

    A puzzle with no start: every cube can be looked up. The corner at the bottom, back and left is
    held still, so the moves are Singmaster's `U`, `R` and `F`, each also with `'`, and with `2` if
    `half_turns` are one move. A position is the stickers of the faces U, R, F, D, L and B, each by
    rows as it lies in the net: `UUUU/RRRR/FFFF/DDDD/LLLL/BBBB`. Any six letters will do for the
    colours, and are renamed for the faces where they belong. A scramble, `R U2 F'`, is read too.
    """
    turns = [face + mark for face in "URF" for mark in QUARTERS if half_turns or mark != "2"]
    corner_of = {twisted(name, t): (n, t) for n, name in enumerate(CORNERS) for t in range(3)}
    sources = [[corner_of[source(corner, turn)] for corner in CORNERS] for turn in turns]
    orders = list(permutations(range(len(CORNERS))))
    twists = [each for each in product(range(3), repeat=len(CORNERS)) if sum(each) % 3 == 0]
    number = {each: n for n, each in enumerate(orders)} | {each: n for n, each in enumerate(twists)}
    reordered = [[number[tuple(o[n] for n, _ in one)] for one in sources] for o in orders]
    spun = [[number[tuple((t[n] + by) % 3 for n, by in one)] for one in sources] for t in twists]
    rank, unrank, size = mixed_radix([len(orders), len(twists)])

    def do_move(cube: Cube, turn: int) -> Cube:
        return reordered[cube[0]][turn], spun[cube[1]][turn]

    def stickers(cube: Cube) -> str:
        colours = {twisted(FIXED, n): FIXED[n] for n in range(3)}
        for place, corner, twist in zip(CORNERS, orders[cube[0]], twists[cube[1]], strict=True):
            colours |= {twisted(place, n): CORNERS[corner][(twist + n) % 3] for n in range(3)}
        return "".join(colours[sticker] for sticker in STICKERS)

    def parse(text: str) -> Cube:
        colours = colours_in(text)
        seen = {at: "".join(colours[twisted(at, n)] for n in range(3)) for at in STICKERS}
        held, loose = seen[FIXED], [seen[corner] for corner in CORNERS]
        for others in permutations(set(colours.values()) - set(held), 3):
            faces = str.maketrans(held + "".join(others), FIXED + "URF")
            found = [corner_of.get(corner.translate(faces), (-1, 0)) for corner in loose]
            order, twist = zip(*found, strict=True)
            if tuple(sorted(order)) == orders[0]:
                if sum(twist) % 3:
                    raise IllegalPositionError("a corner is twisted, which no turns can undo")
                return number[order], number[twist]
        raise IllegalPositionError("these are not the eight corners of a cube: check the stickers")

    sheet, count = rectangle(8, 6), len(turns)
    net = sheet.without([sheet.names[cell] for cell in sheet.cells if NET[cell] == "."])
    drawn = [SOLVED.find(face) + NET[:n].count(face) for n, face in enumerate(NET) if face != "."]

    def arranged(marks: str, hands: Mapping[str, int], side: int) -> str:
        return "".join(marks[drawn.index(sticker)] for sticker in range(len(STICKERS)))

    return Game(
        start=None,
        moves=lambda cube: range(count),
        do_move=do_move,
        primitive=lambda cube: Value.WIN if cube == (0, 0) else Value.UNDECIDED,
        players=1,
        hash=rank,
        unhash=unrank,
        size=size,
        legal=lambda cube: True,
        parents=lambda cube: (do_move(cube, turn) for turn in range(count)),
        position_text=lambda cube: "/".join(re.findall("....", stickers(cube))),
        parse=parse,
        move_text=lambda cube, turn: turns[turn],
        picture=Picture(
            net,
            FACES,
            lambda cube: itemgetter(*drawn)(stickers(cube)),
            paint=PAINT,
            labels=False,
            clicks=lambda cube, turn: [],
            touches=lambda cube, turn: [],
            arranged=arranged,
        ),
    )
