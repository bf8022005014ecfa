"""Proves a database: its checksums, then each record from its children's."""

import hashlib
import random
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from strongsolve.db import records
from strongsolve.db.answers import exact_margin
from strongsolve.db.header import digest_of
from strongsolve.db.layout import Segment
from strongsolve.db.lookup import Lookup
from strongsolve.db.reader import Reader
from strongsolve.games import LoadedGame
from strongsolve.games._behaviour import canonical_hash
from strongsolve.games._files import blaming_the_game
from strongsolve.kit.errors import GameError, MissingPositionError, StrongsolveError
from strongsolve.kit.game import Game, Value
from strongsolve.kit.text import legal_moves, position_text
from strongsolve.solver.kernels import proof
from strongsolve.solver.kernels.machine import Array
from strongsolve.solver.loading import LoadedDatabase, job_of, loading
from strongsolve.solver.plan import Budget
from strongsolve.solver.pool import GameFailure, Pool
from strongsolve.solver.session import Progress, no_progress

MOST_NAMED = 10


@dataclass(frozen=True)
class WrongRecord:
    position: str
    stored: str
    due: str


@dataclass
class Verdict:
    """It is true if nothing is wrong. `checked` counts symmetric positions once."""

    checked: int = 0
    errors: int = 0
    wrong: list[WrongRecord] = field(default_factory=list)  # the first few
    damage: list[str] = field(default_factory=list)  # where the file disagrees with itself

    def __bool__(self) -> bool:
        return not self.errors and not self.damage


def verify(
    reader: Reader,
    loaded: LoadedGame,
    sample: int | None,
    threads: int | None,
    memory: str | int | None,
    progress: Progress | None,
) -> Verdict:
    """A file whose checksums fail raises `DatabaseError`."""
    if sample is not None and sample < 1:
        raise StrongsolveError(f"a sample has at least one position, not {sample}")
    progress, verdict = progress or no_progress, Verdict()
    game, start = loaded.game, job_of(reader, loaded).start
    progress("checking checksums", None)
    with Pool(Budget.of(threads, memory, reader.header.slots).threads) as pool:
        members = _check_file(reader, pool, verdict)
    with blaming_the_game():
        if start is not None and not reader.record(number := canonical_hash(game, start)):
            _note(verdict, reader, game, 1, [(number, records.ABSENT, proof.UNKNOWN)])
        if sample is not None and sample < sum(members):
            _check_sample(Lookup(reader, game), members, sample, verdict, progress)
            return verdict
    with loading(reader, loaded, threads, memory) as database:
        try:
            _check_all(database, verdict, progress)
        except GameFailure as failure:
            raise GameError(
                f"{loaded.spec} fails on the hash {failure.number}, which the file holds: "
                "either the file is wrong, or `strongsolve check` will find a fault in the game"
            ) from None
    return verdict


def _check_file(reader: Reader, pool: Pool, verdict: Verdict) -> list[int]:
    """Read every byte that matters. Returns how many positions each segment holds."""

    def read(segment: Segment) -> tuple[bytes, int]:
        held = reader.records(segment)
        return hashlib.sha256(held.data).digest(), int(np.count_nonzero(held))

    header = reader.header
    digests, members = zip(*pool.run(read, reader.segments()), strict=True)
    reader.sources()
    if digest_of(reader.hashes() if header.discovered else None, digests) != header.digest:
        verdict.damage.append("the records do not match the file's digest")
    totals, unique = np.zeros(len(Value), np.int64), 0
    for rows in reader.counts():
        np.add.at(totals, records.decode_many(header.kind, rows[:, 1])[0], rows[:, 2])
        unique += int(rows[:, 3].sum())
    stated = [0, header.win, header.lose, header.tie, header.draw]
    if totals.tolist() != stated or not unique == header.unique_positions == sum(members):
        verdict.damage.append("the records do not match the file's counts")
    return list(members)


def _check_all(database: LoadedDatabase, verdict: Verdict, progress: Progress) -> None:
    store, pool, done = database.store, database.pool, 0
    kernels = [proof.check_records, proof.check_presence][: 1 + database.job.every_legal_slot]

    def check(block: tuple[int, int]) -> list[tuple[int, int, Array]]:
        tables = [np.zeros((MOST_NAMED, 3), np.int64) for _ in kernels]
        return [
            (*pool.compute(database.program(kernel), store.table, *block, wrong), wrong)
            for kernel, wrong in zip(kernels, tables, strict=True)
        ]

    for tier in store.tiers.order:
        database.open_tier(tier)
        blocks = pool.blocks(*store.tiers.span(tier))
        for (first, last), results in zip(blocks, pool.map(check, blocks), strict=True):
            for checked, errors, wrong in results:
                verdict.checked += checked
                _note(verdict, database.reader, database.job.game, errors, wrong[:errors].tolist())
            done += last - first
            progress("verifying", done / store.tiers.slots)


def _check_sample(
    lookup: Lookup, members: list[int], sample: int, verdict: Verdict, progress: Progress
) -> None:
    """Through plain look-ups, which need neither compiling nor a tier in memory."""
    game = lookup.game
    for number in _sampled_hashes(lookup.reader, members, sample):
        position = game.unhash(number)
        verdict.checked += 1
        progress("verifying", verdict.checked / sample)
        try:
            stored, due = lookup.reader.record(number), lookup.due_record(position)
        except MissingPositionError:
            children = (game.do_move(position, move) for move in legal_moves(game, position))
            hashes = [number, *(canonical_hash(game, child) for child in children)]
            number = next((key for key in hashes if not lookup.reader.record(key)), number)
            stored, due = records.ABSENT, proof.UNKNOWN
        if stored != due:
            _note(verdict, lookup.reader, game, 1, [(number, stored, due)])


def _sampled_hashes(reader: Reader, members: list[int], sample: int) -> Iterator[int]:
    chosen = np.sort(random.Random(0).sample(range(sum(members)), sample))
    ends = np.cumsum(members)
    parts = np.split(chosen, chosen.searchsorted(ends[:-1]))
    hashes = reader.hashes() if reader.header.discovered else None
    for segment, ranks, end, count in zip(reader.segments(), parts, ends, members, strict=True):
        if len(ranks):
            slots = segment.first + np.flatnonzero(reader.records(segment))[ranks - (end - count)]
            yield from (slots if hashes is None else hashes[slots]).tolist()


def _note(
    verdict: Verdict, reader: Reader, game: Game, errors: int, rows: list[tuple[int, int, int]]
) -> None:
    verdict.errors += errors
    for number, stored, due in rows:
        with blaming_the_game():
            position = position_text(game, game.unhash(number))
        wrong = WrongRecord(position, _record_text(reader, stored), _record_text(reader, due))
        if len(verdict.wrong) < MOST_NAMED and wrong not in verdict.wrong:
            verdict.wrong.append(wrong)


def _record_text(reader: Reader, record: int) -> str:
    header = reader.header
    if record in (records.ABSENT, proof.UNKNOWN):
        return "nothing" if record == records.ABSENT else "a value"
    if header.kind == "scoring":
        return f"margin {exact_margin(records.margin_of(record), header.decimals)}"
    if record & 3 == 0 and record != records.DRAW:
        return f"the meaningless record {record}"
    value, remoteness = records.decode(header.kind, record)
    return str(value) + ("" if remoteness == records.NO_REMOTENESS else f" in {remoteness}")
