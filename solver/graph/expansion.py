"""Asks the rules about positions: once for each, and once for each of its moves."""

import operator
from collections.abc import Callable, Iterable
from itertools import islice, repeat
from typing import Any, NamedTuple

import numpy as np

from strongsolve.db import records
from strongsolve.kit.behaviour import is_ending, is_going_on
from strongsolve.kit.game import Game, Move, Position, Value
from strongsolve.positions.keys import Keys, Watch
from strongsolve.positions.marks import UNCHANGING
from strongsolve.solver.compiler.machine import Array
from strongsolve.solver.run.pool import MOST_MOVES
from strongsolve.solver.table.positions import MOST_POINTS

_ON = Value.UNDECIDED


class Stretch(NamedTuple):
    """Some positions that follow each other in the graph, and their moves."""

    endings: Array  # the record of each primitive one; `ABSENT` for any other
    degrees: Array  # how many moves each has
    weights: Array  # how many images, if the game has symmetries
    hashes: Array  # its canonical hash or -1, if the game can have hashes
    children: Array  # for each move: twice the child's number, plus one if the turn is kept
    gains: Array  # and its points, in a scoring game


class Stumble(Exception):
    """The rules failed, or broke the contract, at the position with this key."""

    def __init__(self, key: bytes, twin: bytes | None = None) -> None:
        super().__init__(key, twin)
        self.key, self.twin = key, twin


class Expander:
    """`hash_of` gives a position's hash, or -1. `number` below gives a child's key its number."""

    def __init__(self, game: Game, keys: Keys, hash_of: Callable[[Position], int] | None) -> None:
        self._game, self._keys, self._hash_of = game, keys, hash_of
        self._is_simple = not (game.scoring or game.moves_again)
        self._uses_dict = keys.suits_a_dict

    def expand(self, keys: Iterable[bytes], number: Callable[[bytes], int]) -> Stretch:
        game, encode, decode = self._game, self._keys.encode, self._keys.decode
        primitive, moves, do_move, hash_of = game.primitive, game.moves, game.do_move, self._hash_of
        endings, degrees, weights, hashes, children, again, gains = (list[int]() for _ in range(7))
        watch, is_symmetric = self._keys.watch, game.symmetries is not None
        known = _Known(self._keys, number, is_symmetric)
        key, moves_so_far = b"", 0
        try:
            for key in keys:
                position = decode(key)
                is_unchanged = watch(position, key)
                if is_symmetric:
                    self._weigh(position, weights, hashes)
                elif hash_of:
                    hashes.append(hash_of(position))
                if (value := primitive(position)) or (value is not _ON and not is_going_on(value)):
                    endings.append(self._ending(position, value))
                    degrees.append(0)
                else:
                    listed = list(islice(moves(position), MOST_MOVES + 1))
                    if is_unchanged or not self._is_simple:
                        made = self._one_by_one(position, listed, is_unchanged, again, gains)
                    else:
                        made = map(do_move, repeat(position), listed)
                    if uses_dict := self._uses_dict and not is_unchanged:
                        made = list(made)
                        try:
                            children += map(known.__getitem__, made)
                        except TypeError:
                            self._uses_dict = uses_dict = False
                            del children[moves_so_far:]
                    if not uses_dict:
                        children += map(known.by_key, map(encode, made))
                    moves_so_far += len(listed)
                    # A `StopIteration` in the rules would end the list, and raise nothing.
                    if len(children) != moves_so_far or len(listed) > MOST_MOVES:
                        raise ValueError
                    if not listed and game.players == 2:
                        raise ValueError
                    endings.append(records.ABSENT)
                    degrees.append(len(listed))
                if position is None or (is_unchanged and not is_unchanged()):
                    raise ValueError
        except MemoryError:
            raise
        except (Exception, SystemExit):
            raise Stumble(key) from None
        turns = np.array(again, np.uint32) if game.moves_again else game.players == 1
        return Stretch(
            np.array(endings, np.int64 if game.scoring else np.uint8),
            np.array(degrees, np.int32),
            np.array(weights, np.int32),
            np.array(hashes, np.int64),
            np.array(children, np.uint32) * np.uint32(2) + turns,
            np.array(gains, np.int64),
        )

    def _ending(self, position: Position, value: Any) -> int:
        game = self._game
        if not is_ending(value):
            raise ValueError
        if game.scoring:
            points = game.final_points(position) if game.final_points else 0
            return records.margin_record(_checked(points))
        return records.LOSE if game.players == 1 and value != records.WIN else int(value)

    def _weigh(self, position: Position, weights: list[int], hashes: list[int]) -> None:
        assert self._game.symmetries
        images = [position, *self._game.symmetries(position)]
        weights.append(len(set(map(self._keys.identity, map(self._keys.encode, images)))))
        if self._hash_of:
            hashes.append(min(map(self._hash_of, images)))

    def _one_by_one(
        self,
        position: Position,
        moves: list[Move],
        is_unchanged: Watch | None,
        turns: list[int],
        gains: list[int],
    ) -> Iterable[Position]:
        game, index = self._game, operator.index
        lead = index(game.lead(position)) if game.lead else 0
        for move in moves:
            child = game.do_move(position, move)
            if is_unchanged and not is_unchanged():
                raise ValueError
            turns.append(again := bool(game.moves_again and game.moves_again(position, move)))
            if game.scoring:
                gain = index(game.points(position, move)) if game.points else 0
                if game.lead:
                    gain += index(game.lead(child)) * (1 if again else -1) - lead
                gains.append(_checked(gain))
            yield child


class _Known(dict[Position, int]):
    """The numbers of the children met so far. Most come again soon, and then need no key."""

    def __init__(self, keys: Keys, number: Callable[[bytes], int], is_symmetric: bool) -> None:
        self._encode = keys.encode
        self.by_key = _Images(keys, number).__getitem__ if is_symmetric else number

    def __missing__(self, position: Position) -> int:
        number = self.by_key(key := self._encode(position))
        if not key.translate(None, UNCHANGING):
            self[position] = number
        return number


class _Images(dict[bytes, int]):
    """The number of each key's canonical image."""

    def __init__(self, keys: Keys, number: Callable[[bytes], int]) -> None:
        self._keys, self._number = keys, number

    def __missing__(self, key: bytes) -> int:
        self[key] = self._number(self._keys.canonical(self._keys.decode(key)))
        return self[key]


def _checked(points: Any) -> int:
    if not -MOST_POINTS < operator.index(points) < MOST_POINTS:
        raise ValueError
    return int(points)
