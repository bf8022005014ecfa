"""A table with no records, and the hash table in which a discovered game finds its slots."""

from collections.abc import Callable, Iterable
from concurrent.futures import Future
from typing import Any, Protocol, TypeVar

import numpy as np

from strongsolve.kit.game import HASH_LIMIT, Game
from strongsolve.solver.compiler.machine import Array
from strongsolve.solver.compiler.program import general
from strongsolve.solver.compiler.stops import Short
from strongsolve.solver.table.access import Table, index_slots
from strongsolve.solver.table.pages import Pages

Item = TypeVar("Item")
Result = TypeVar("Result")


class Threads(Protocol):
    """What a table needs of a `Pool`."""

    threads: int
    stop: Array

    def blocks(self, first: int, last: int) -> list[tuple[int, int]]: ...
    def run(self, task: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]: ...
    def compute(self, kernel: Callable[..., Result], table: Any, *arguments: Any) -> Result: ...
    def background(self, task: Callable[[Item], Result], item: Item) -> Future[Result]: ...
    def result(self, future: Future[Result]) -> Result: ...
    def restarting(
        self, attempt: Callable[[], Result], supply: Callable[[Short], None]
    ) -> Result: ...


def bare_table(game: Game, pool: Threads, hashes: Array | None = None) -> Table:
    """For kernels that only walk the game. It finds `hashes`' slots."""
    no_bytes, no_numbers = np.zeros(0, np.uint8), np.zeros(0, np.int64)
    directory = np.zeros(0, np.uint32)
    if hashes is not None:
        directory = Pages(index_buckets(len(hashes)), np.uint32).array
        enter = general(4 * len(hashes))(index_slots)
        pool.run(lambda block: enter(directory, hashes, *block), pool.blocks(0, len(hashes)))
    return Table(
        first=0,
        last=0,
        book=0,
        code_of=no_bytes,
        members=np.zeros(0, np.uint32),
        codes=no_bytes,
        wide=no_bytes,
        width=2,
        meanings=np.zeros((0, 0), np.int64),
        book_starts=no_numbers,
        books=no_numbers,
        unloaded=np.zeros(1, np.int64),
        hashes=no_numbers if hashes is None else hashes,
        directory=directory,
        most_hash=int(game.size or HASH_LIMIT) - 1,
        stop=pool.stop,
    )


def index_buckets(slots: int) -> int:
    """The size of the hash table for some discovered hashes: at most two thirds full."""
    return 1 << (3 * slots // 2).bit_length()


def index_bytes(slots: int) -> int:
    """What so many discovered hashes take, with their hash table."""
    return 8 * slots + 4 * index_buckets(slots)
