"""The marks that a part of the forward pass leaves in other tiers, for any worker to take up.

They are written several times over and read by every worker, so LZ4 packs them, and not gzip.
"""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from strongsolve.solver.compiler.machine import Array
from strongsolve.solver.run.workdir import WorkDir
from strongsolve.solver.table.tiers import Part

BLOCK_WORDS = 1 << 17


def save(work: WorkDir, part: Part, bitmaps: Mapping[str, Array]) -> None:
    """`bitmaps` has the words of each tier, by its number."""
    pack = _codec().compress

    def blocks() -> Iterator[tuple[str, bytes]]:
        for tier, words in bitmaps.items():
            for first in range(0, len(words), BLOCK_WORDS):
                if (block := words[first : first + BLOCK_WORDS]).max():
                    yield f"{tier}/{first}", pack(block.data, asbytes=True)

    work.save(_name(part), {}, [], blobs=blocks())


def are_saved(work: WorkDir, part: Part) -> bool:
    return work.notes(_name(part)) is not None


def remove(work: WorkDir, part: Part) -> None:
    work.remove(_name(part))


def merge(work: WorkDir, part: Part, tier: int, words: Array) -> None:
    """Add a part's marks in one tier to that tier's `words`."""
    unpack = _codec().decompress
    with work.open(_name(part)) as piece:
        for first, data in piece.blobs(f"{tier}/"):
            block = words[int(first) :][:BLOCK_WORDS]
            block |= np.frombuffer(unpack(data, block.nbytes), words.dtype)


def _name(part: Part) -> str:
    return f"marks-{part.first}-{part.last}"


def _codec() -> Any:
    import pyarrow  # here, since a solve on one machine should not wait for it

    return pyarrow.Codec("lz4_raw")
