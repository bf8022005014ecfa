"""Kalah, by the rules of Irving, Donkers and Uiterwijk, "Solving Kalah" (2000).

Published: by pits and seeds, (4,3) wins by 8, (4,4) by 2, (5,3) by 8 and (6,2) by 10 (Geoffrey
Irving's solver, girving/kalah).

A side's pits are the fields of one integer, the first pit lowest. The hash ranks the running
totals of all the pits, so it leaves out the stores and is ordered by the seeds still in play.
"""

import re
from cmath import rect
from collections.abc import Iterator
from math import comb, tau

import numpy as np

from strongsolve.kit import (
    Commentary,
    Game,
    IllegalPositionError,
    MalformedPositionError,
    Part,
    Picture,
    SpecError,
    Tier,
    Value,
    parse_integers,
    require_range,
)

FAMILY = "scoring"

# The mover's pits, the other side's pits, and their stores in the same order.
Table = tuple[int, int, int, int]

OWN, OTHER, STORE, LAST = range(4)
MOST_DRAWN = 14  # seeds in a pit


def game(pits: int = 4, seeds: int = 3, empty_capture: bool = True) -> Game:
    """Sow the seeds of one of your pits, and gather the most in your store.

    Seeds are sown one by one, through your store and past the other's. Ending in your store moves
    again. Ending in an empty pit of your own captures that seed and the opposite pit; with
    `empty_capture=false`, only if that pit has seeds. When either side is empty, each keeps its own
    seeds, and the one with more wins. A position is the mover's pits and the other's in sowing
    order, then the stores if not 0-0: `3,0,4,4/3,3,3,3 1-0`. A move is a pit, counted from 1. The
    last position's text has the seeds that each side keeps still in its pits.
    """
    require_range("pits", pits, 1, 10)
    require_range("seeds", seeds, 1, 100)
    total, lap = 2 * pits * seeds, 2 * pits + 1
    bits = total.bit_length()
    field, all_but_last = (1 << bits) - 1, (1 << (pits - 1) * bits) - 1
    if pits * bits > 62 or comb(total + 2 * pits, total) >> 63:
        raise SpecError(f"{pits} pits of {seeds} seeds have more positions than a hash can number")

    def pack(counts: list[int]) -> int:
        return sum(count << pit * bits for pit, count in enumerate(counts))

    def sow(pit: int, count: int) -> tuple[int, int, int, int]:
        """What each side's pits and the store gain, and the last place: `pits` is the store."""
        gains = [(count + (pit - place) % lap) // lap for place in range(lap)]
        return pack(gains[:pits]), pack(gains[pits + 1 :]), gains[pits], (pit + count) % lap

    sowings = np.array([[sow(pit, count) for count in range(total + 1)] for pit in range(pits)])
    # The ways to put fewer than n seeds into the pits up to this one.
    fewer = np.array([[comb(n + pit, pit + 1) for n in range(total + 1)] for pit in range(lap - 1)])

    def held(side: int, pit: int) -> int:
        return side >> pit * bits & field

    def moves(table: Table) -> Iterator[int]:
        for pit in range(pits):
            if held(table[OWN], pit):
                yield pit

    def moves_again(table: Table, pit: int) -> bool:
        return int(sowings[pit, held(table[OWN], pit), LAST]) == pits

    def do_move(table: Table, pit: int) -> Table:
        own, other, store, other_store = table
        count = held(own, pit)
        own += int(sowings[pit, count, OWN]) - (count << pit * bits)
        other += int(sowings[pit, count, OTHER])
        store += int(sowings[pit, count, STORE])
        last = int(sowings[pit, count, LAST])
        if last == pits:
            return own, other, store, other_store
        if last < pits and held(own, last) == 1:
            captured = held(other, pits - 1 - last)
            if captured or empty_capture:
                own -= 1 << last * bits
                other -= captured << (pits - 1 - last) * bits
                store += captured + 1
        return other, own, other_store, store

    def primitive(table: Table) -> Value:
        return Value.UNDECIDED if table[OWN] and table[OTHER] else Value.TIE

    def final_points(table: Table) -> int:
        margin = 0
        for pit in range(pits):
            margin += held(table[OWN], pit) - held(table[OTHER], pit)
        return margin

    def hash_table(table: Table) -> int:
        number = running = 0
        for side in (OWN, OTHER):
            for pit in range(pits):
                running += held(table[side], pit)
                number += int(fewer[side * pits + pit, running])
        return number

    def unhash_table(number: int) -> Table:
        # Each side's running totals are found from the top down, and then differenced.
        own, other, running = 0, 0, total
        for place in range(2 * pits - 1, -1, -1):
            while fewer[place, running] > number:
                running -= 1
            number -= int(fewer[place, running])
            if place < pits:
                own = own << bits | running
            else:
                other = other << bits | running
        other -= (other & all_but_last) << bits | held(own, pits - 1)
        return own - ((own & all_but_last) << bits), other, 0, 0

    def position_text(table: Table) -> str:
        sides = (",".join(str(held(side, pit)) for pit in range(pits)) for side in table[:2])
        return "/".join(sides) + (f" {table[2]}-{table[3]}" if any(table[2:]) else "")

    def parse(text: str) -> Table:
        stores = re.search(r"\s([0-9]{1,15})\s*-\s*([0-9]{1,15})\s*$", text)
        rows = re.split("[/\r\n]", text[: stores.start()] if stores else text)
        sides = [list(parse_integers(row)) for row in rows if row.strip()]
        if list(map(len, sides)) != [pits, pits] or min(map(min, sides)) < 0:
            raise MalformedPositionError(f"it must look like '{position_text(start)} 0-0'")
        if sum(map(sum, sides)) > total:
            raise IllegalPositionError(f"the game has only {total} seeds")
        store, other_store = map(int, stores.groups()) if stores else (0, 0)
        return pack(sides[0]), pack(sides[1]), store, other_store

    def diagram(table: Table) -> str:
        own, other = ([f"{held(side, pit):3}" for pit in range(pits)] for side in table[:2])
        stores = f"{table[3]:3}{' ' * 3 * pits}{table[2]:3}"
        return f"   {''.join(other[::-1])}\n{stores}\n   {''.join(own)}     to move"

    def score(table: Table) -> list[int]:
        """When the game is over, each side's seeds are swept into its store."""
        swept = range(pits if primitive(table) else 0)
        return [table[2 + side] + sum(held(table[side], n) for n in swept) for side in (OWN, OTHER)]

    def parts(table: Table) -> Iterator[Part]:
        yield Part("box", 0, 0, pits + 2.4, 2.7, paint="#c79a62")
        for side, way, paint in ((OWN, 1, "mover"), (OTHER, -1, "other")):
            yield Part("box", way * (pits / 2 + 0.58), 0, 0.88, 2.1, str(score(table)[side]), paint)
            for pit in range(pits):
                x, y = way * (pit - (pits - 1) / 2), -0.55 * way
                count = 0 if primitive(table) else held(table[side], pit)
                name = f"{'other ' * side}pit {pit + 1}"
                yield Part("disc", x, y, 0.88, paint="#7d5630", name=name, text=str(count))
                yield Part("text", x, -1.55 * way, 0.8, 0.2, str(pit + 1))
                for seed in range(shown := min(count, MOST_DRAWN)):
                    at = complex(x, y) + rect(0.33, tau * (seed / shown + 0.25))
                    yield Part("disc", at.real, at.imag, 0.12, paint="#f6dfae")

    def remark(table: Table, pit: int) -> str:
        gain = do_move(table, pit)[2 if moves_again(table, pit) else 3] - table[2]
        taken = gain - int(sowings[pit, held(table[OWN], pit), STORE])
        return f"captures {taken} seed{'s' * (taken > 1)}" if taken else ""

    start = (pack([seeds] * pits), pack([seeds] * pits), 0, 0)
    return Game(
        start=start,
        moves=moves,
        do_move=do_move,
        primitive=primitive,
        moves_again=moves_again,
        final_points=final_points,
        lead=lambda table: table[2] - table[3],
        hash=hash_table,
        unhash=unhash_table,
        tiers=[Tier(comb(n + 2 * pits - 1, n), range(n + 1)) for n in range(total + 1)],
        position_text=position_text,
        parse=parse,
        move_text=lambda table, pit: str(pit + 1),
        diagram=diagram,
        picture=Picture(parts=parts, relative=True, clicks=lambda table, pit: [[f"pit {pit + 1}"]]),
        commentary=Commentary(
            score=score,
            lead="the seeds in the stores",
            remark=remark,
            ending="A side is empty, so each keeps the seeds in its own pits",
        ),
    )
