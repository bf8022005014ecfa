"""Gives each tier a book of codes for its records, so that a byte serves while 255 codes do.

Tiers share a book until it is full, since a kernel then need not ask which tier a child is in. A
tier that fills a shared book starts its own, and one that fills that too becomes wide.
"""

from collections.abc import Iterable

import numpy as np

from strongsolve.solver.compiler.machine import Array
from strongsolve.solver.table.access import WIDE
from strongsolve.solver.table.pages import Pages
from strongsolve.solver.table.tiers import Tiers

CODES = 256
CODED_RECORDS = 1 << 16  # only records below this get a code
WORTH_A_BOOK = 1 << 16  # slots; a smaller tier loses little by being wide


class Books:
    def __init__(self, tiers: Tiers) -> None:
        self._tiers, self._latest = tiers, 0
        self.of: dict[int, int] = {}  # each tier's book, once it has been in memory
        most = len(tiers.tiers) + 1
        self.meanings = Pages(most * (CODES + 1), np.int64, huge=False).array.reshape(most, -1)
        self.code_of = [np.zeros(CODED_RECORDS, np.uint8)]
        self._begun_by: dict[int, int] = {}

    def assign(self, tier: int) -> int:
        """A tier's book, which for a new tier is that of the one before if it has one."""
        if tier not in self.of:
            is_new = self._latest == WIDE and self._tiers.size([tier]) >= WORTH_A_BOOK
            self.of[tier] = self._begin(tier) if is_new else self._latest
            self._begun_by.setdefault(self.of[tier], tier)
        return self.of[tier]

    def may_renew(self, tier: int) -> bool:
        """Whether a book of its own would give a tier more codes."""
        book, large = self.of[tier], self._tiers.size([tier]) >= WORTH_A_BOOK
        return book != WIDE and self._begun_by[book] != tier and large

    def renew(self, tier: int, used: Array) -> Array:
        """Start a book with the codes that a tier has `used`. Returns what each code becomes."""
        old = self.meanings[self.of[tier]]
        book = self.of[tier] = self._begin(tier)
        records = np.unique(old[used[used != 0]])
        self.meanings[book, 1 : len(records) + 1], self.meanings[book, -1] = records, len(records)
        self.code_of[book][records] = np.arange(1, len(records) + 1)
        return np.asarray(self.code_of[book][old[:-1]])

    def make_wide(self, tier: int) -> None:
        self.of[tier] = self._latest = WIDE

    def runs(self, tiers: Iterable[int]) -> tuple[Array, Array]:
        """For kernels that read these tiers: the slots at which the book changes, and to which."""
        starts, books = list[int](), list[int]()
        for tier in sorted(tiers):
            if books[-1:] != [self.of[tier]]:
                starts.append(self._tiers.bounds[tier])
                books.append(self.of[tier])
        return np.array(starts, np.int64), np.array(books, np.int64)

    def _begin(self, tier: int) -> int:
        self._latest = len(self.code_of)
        self.code_of.append(np.zeros(CODED_RECORDS, np.uint8))
        self._begun_by[self._latest] = tier
        return self._latest
