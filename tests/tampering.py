"""Makes a database wrong in ways that its checksums do not show."""

import hashlib
from dataclasses import replace

import h5py

from strongsolve.db.header import Header, digest_of
from strongsolve.kit.behaviour import canonical_hash
from strongsolve.loading.catalogue import load


def rewrite_header(path, **changes):
    with h5py.File(path, "r+") as file:
        file.attrs.update(
            replace(Header.read(file.attrs), **changes).attributes(file.attrs["format"])
        )


def tamper(path, spec, position, change):
    """Change one record, and recompute every checksum."""
    game = load(spec).game
    if isinstance(position, str):
        position = game.parse(position) if game.parse else int(position)
    slot = canonical_hash(game, position)
    with h5py.File(path, "r+") as file:
        firsts = sorted(map(int, file["records"]))
        first = max(first for first in firsts if first <= slot)
        records = file[f"records/{first}"]
        records[slot - first] = change(records[slot - first])
        digests = [hashlib.sha256(file[f"records/{first}"][:]).digest() for first in firsts]
    rewrite_header(path, digest=digest_of(None, digests))
