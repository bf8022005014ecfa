"""The picture of a game that is played with heaps of tokens."""

from collections.abc import Callable, Iterator, Sequence
from itertools import zip_longest

from strongsolve.kit.boards.parts import Part
from strongsolve.kit.boards.picture import Picture
from strongsolve.kit.game import Move, Position

_MOST_ACROSS, _MOST_SHOWN = 10, 30
_TOKEN = "#f2cd82"


def heap_picture(
    start: Sequence[int],
    heaps: Callable[[Position], Sequence[int]],
    taken: Callable[[Position, Move], Sequence[int]],
    *,
    pins: bool = False,
) -> Picture:
    """`taken` gives a move's heap, from 0, and its amount. A click takes a token and all after it.

    With `pins`, it also gives how many stay on one side, and the first and last taken are clicked.
    """
    across = max(4, min(_MOST_ACROSS, max(start, default=0)))

    def name(heap: int, size: int, token: int) -> str:
        return f"heap {heap + 1} " + (f"pin {token + 1}" if pins else f"take {size - token}")

    def parts(position: Position) -> Iterator[Part]:
        sizes, top = [size for size in heaps(position) if size or not pins], 0.0
        for heap, (size, room) in enumerate(zip_longest(sizes, () if pins else start, fillvalue=0)):
            rows = max(1, -(-min(max(size, room), _MOST_SHOWN) // across))
            yield Part("box", across / 2 - 1.1, top - (rows - 1) / 2, across + 1.4, rows)
            yield Part("text", -1.1, top, 0.9, 0.42, str(size))
            for n, token in enumerate(range(max(size - _MOST_SHOWN, 0), size)):
                x, y = n % across, top - n // across
                if token and not n:
                    yield Part("text", x, y, text="…")
                else:
                    yield Part("disc", x, y, 0.78, paint=_TOKEN, name=name(heap, size, token))
            top -= rows + 0.14
        if pins:
            # Room for the rows that splitting will make.
            yield Part("area", across / 2 - 1.1, 0.5 - across / 4, across + 1.4, across / 2)

    def runs(position: Position, move: Move) -> list[list[str]]:
        heap, amount, *staying = taken(position, move)
        size = heaps(position)[heap]
        firsts = {size - amount - staying[0], staying[0]} if pins else {size - amount}
        tokens = (range(first, first + amount) for first in sorted(firsts))
        return [[name(heap, size, n) for n in run] for run in tokens if 0 < amount <= _MOST_SHOWN]

    def clicks(position: Position, move: Move) -> list[list[str]]:
        if not pins:
            return [run[:1] for run in runs(position, move)]
        ends = [[run[0], run[-1]][: len(run)] for run in runs(position, move)]
        return ends + [pair[::-1] for pair in ends if pair[1:]]

    def touches(position: Position, move: Move) -> list[str]:
        return [] if pins else [token for run in runs(position, move) for token in run]

    return Picture(parts=parts, clicks=clicks, touches=touches)
