"""Streams positions and their values to a CSV or Parquet file."""

from collections.abc import Iterator
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import csv, parquet

from strongsolve.db import records
from strongsolve.db.cells import spreadsheet_text
from strongsolve.db.drafts import drafting
from strongsolve.db.stats import VALUES
from strongsolve.kit.text import position_text
from strongsolve.solver.analysis import listing
from strongsolve.solver.analysis.workspace import Workspace
from strongsolve.solver.kernels.machine import Array

_MOST_DIGITS = 38  # of Parquet's decimals


def export(space: Workspace, path: Path, unique: bool, integers: bool) -> int:
    """Returns how many rows were written."""
    header, as_csv = space.reader.header, path.suffix.lower() == ".csv"
    tables = _tables(space, unique, integers, as_csv)
    about = {
        "game": header.game,
        "digest": header.digest,
        "convention": "all stored positions; values for the side to move; remoteness in plies; "
        f"symmetric positions {'merged' if unique else 'apart'}",
    }
    first = next(tables)
    opened = csv.CSVWriter if as_csv else partial(parquet.ParquetWriter, compression="zstd")
    with (
        drafting(path) as draft,
        draft.open("wb") as file,
        opened(file, first.schema.with_metadata(about)) as writer,
    ):
        writer.write_table(first)
        count = len(first)
        for table in tables:
            writer.write_table(table)
            count += len(table)
    return count


def _tables(space: Workspace, unique: bool, integers: bool, as_csv: bool) -> Iterator[Any]:
    header, unhasher, names = space.reader.header, listing.Unhasher(space), pa.array(VALUES)
    text_of = space.game.position_text or partial(position_text, space.game)
    for batch in listing.with_images(space, listing.canonical(space, "exporting"), unique):
        rows = unhasher.rows(batch.hashes)
        if integers:
            columns = {f"p{n}": pa.array(rows[:, n]) for n in range(unhasher.width)}
        else:
            texts = map(text_of, unhasher.positions(rows))
            columns = {"position": pa.array([*(map(spreadsheet_text, texts) if as_csv else texts)])}
        values, remoteness = records.decode_many(header.kind, batch.held)
        columns["value"] = names.take(values - 1)
        columns["remoteness"] = pa.array(remoteness, mask=remoteness == records.NO_REMOTENESS)
        if header.kind == "scoring":
            columns["margin"] = _margins(records.margin_of(batch.held), header.decimals)
        yield pa.table(columns | {"hash": batch.hashes})


def _margins(points: Array, decimals: int) -> Any:
    if not decimals:
        return pa.array(points)
    different, places = np.unique(points, return_inverse=True)
    exact = [Decimal(f"{number}e-{decimals}") for number in different.tolist()]
    return pa.array(exact, pa.decimal128(_MOST_DIGITS, decimals)).take(places)
