"""Joins a solve's finished pieces into a database file."""

from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import numpy as np

from strongsolve import system
from strongsolve.db import identity, records, writer
from strongsolve.db.header import Header, digest_of
from strongsolve.db.layout import COUNT_COLUMNS
from strongsolve.kit.errors import CutShortError
from strongsolve.kit.game import Value
from strongsolve.kit.text import position_text
from strongsolve.kit.version import VERSION
from strongsolve.solver.compiler.machine import Array
from strongsolve.solver.run import pieces
from strongsolve.solver.run.session import Session
from strongsolve.solver.table.tiers import Tiers

_MANY_ROWS = 1 << 8  # fewer are gathered, since each write to the table of counts is slow


class Cost(NamedTuple):
    seconds: float
    threads: int


def join(session: Session, tiers: Tiers, hashes: Array | None, cost: Cost) -> Path:
    """Write the file as a draft in the work folder, and return its path."""
    job, work = session.job, session.work
    kind, draft = records.kind_of(job.game), work.draft()
    digests, totals, unique = [], np.zeros(len(Value), np.int64), 0
    rows, ways = list[Array](), dict[int, bool]()

    def add_counts() -> None:
        nonlocal unique
        counts = np.concatenate([np.zeros((0, len(COUNT_COLUMNS)), np.int64), *rows])
        file.add_counts(counts)
        _, held, positions, canonical = counts.T
        np.add.at(totals, records.decode_many(kind, held)[0], positions)
        unique += int(canonical.sum())
        rows.clear()

    with writer.create(draft) as file:
        file.add_layout(tiers.bounds, hashes)
        for segment in (part for tier in range(len(tiers.tiers)) for part in tiers.segments(tier)):
            with work.open(pieces.name_of("records", segment)) as piece:
                file.add_segment(segment, piece.dtype("records"), piece.chunks("records"))
                # Two workers with unlike tables may have saved one tier at once.
                way = piece.notes["by images"]
                if ways.setdefault(segment.tier, way) != way:
                    raise CutShortError("a tier's counts must be made again: run the same command")
                digests.append(bytes.fromhex(piece.notes["digest"]))
                for counts in pieces.counts_in(piece):
                    rows.append(counts)
                    if len(counts) > _MANY_ROWS or len(rows) > _MANY_ROWS:
                        add_counts()
        add_counts()
        header = Header(
            game=job.loaded.spec,
            start="" if job.start is None else position_text(job.game, job.start),
            custom_start=job.custom_start is not None,
            rules_version=job.game.version,
            fingerprint=job.loaded.fingerprint,
            code_fingerprint=job.loaded.code_fingerprint,
            kind=kind,
            decimals=job.game.decimals,
            discovered=job.discovered,
            every_legal_slot=job.every_legal_slot,
            slots=tiers.slots,
            digest=digest_of(hashes, digests),
            positions=int(totals.sum()),
            unique_positions=unique,
            win=int(totals[Value.WIN]),
            lose=int(totals[Value.LOSE]),
            tie=int(totals[Value.TIE]),
            draw=int(totals[Value.DRAW]),
            program_version=VERSION,
            created=datetime.now(UTC).isoformat(timespec="seconds"),
            seconds=round(cost.seconds, 3),
            peak_memory=system.peak_resident(),
            threads=cost.threads,
            hardware=system.hardware(),
            fingerprint_basis="" if job.loaded.built_in else identity.BASIS,
        )
        file.add_header(header, job.loaded.sources)
    return draft
