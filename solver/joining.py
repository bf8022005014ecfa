"""Joins a solve's finished pieces into a database file."""

from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import numpy as np

from strongsolve.db import identity, records, writer
from strongsolve.db.header import Header, digest_of
from strongsolve.kit.game import Value
from strongsolve.kit.text import position_text
from strongsolve.kit.version import VERSION
from strongsolve.solver import machine_limits, pieces
from strongsolve.solver.kernels.machine import Array
from strongsolve.solver.plan import Tiers
from strongsolve.solver.session import Session


class Cost(NamedTuple):
    seconds: float
    threads: int


def join(session: Session, tiers: Tiers, hashes: Array | None, cost: Cost) -> Path:
    """Write the file as a draft in the work folder, and return its path."""
    job, work = session.job, session.work
    kind, draft = records.kind_of(job.game), work.draft()
    digests, totals, unique = [], np.zeros(len(Value), np.int64), 0
    with writer.create(draft) as file:
        file.add_layout(tiers.bounds, hashes)
        for segment in (part for tier in range(len(tiers.tiers)) for part in tiers.segments(tier)):
            with work.open(pieces.name_of("records", segment)) as piece:
                file.add_segment(segment, piece.dtype("records"), piece.chunks("records"))
                digests.append(bytes.fromhex(piece.notes["digest"]))
            for counts in pieces.read_counts(work, segment):
                file.add_counts(counts)
                _, held, positions, canonical = counts.T
                np.add.at(totals, records.decode_many(kind, held)[0], positions)
                unique += int(canonical.sum())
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
            peak_memory=machine_limits.peak_resident(),
            threads=cost.threads,
            hardware=machine_limits.hardware(),
            fingerprint_basis="" if job.loaded.built_in else identity.BASIS,
        )
        file.add_header(header, job.loaded.sources)
    return draft
