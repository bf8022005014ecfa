"""A binary heap of pairs in a list. Numba's own `heapq` takes half a second to compile."""

from typing import TypeAlias

Pair: TypeAlias = tuple[int, int]


def push(heap: list[Pair], item: Pair) -> None:
    heap.append(item)
    _rise(heap, len(heap) - 1, item)


def pop(heap: list[Pair]) -> Pair:
    """Take out the least."""
    least, hole = heap[0], 0
    last = heap.pop()
    while 2 * hole + 1 < len(heap):
        child = 2 * hole + 1
        if child + 1 < len(heap) and heap[child + 1] < heap[child]:
            child += 1
        heap[hole], hole = heap[child], child
    if hole < len(heap):
        _rise(heap, hole, last)
    return least


def _rise(heap: list[Pair], hole: int, item: Pair) -> None:
    while hole and item < heap[hole - 1 >> 1]:
        heap[hole], hole = heap[hole - 1 >> 1], hole - 1 >> 1
    heap[hole] = item
