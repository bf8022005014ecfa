"""A file that another program has stored in its own way reads as it did."""

import shutil
import subprocess
from pathlib import Path

import h5py
import pytest

from strongsolve import open_database
from strongsolve.kit.errors import DatabaseError

WAYS = {
    "GZIP=9": {"compression": 9},
    "NONE": {},
    "contiguous": {"chunks": None},
    "other chunks": {"chunks": (1,), "compression": "lzf", "shuffle": True, "fletcher32": True},
}
SPECS = ["tictactoe", "hanoi:discs=5", "kalah:pits=2,seeds=2"]


def repacked(path, copy, way):
    def add(name, held):
        if isinstance(held, h5py.Dataset):
            chunks = way.get("chunks", held.chunks)
            chunks = (min(len(held), 1000), *held.shape[1:]) if chunks == (1,) else chunks
            shape = {"chunks": chunks, "maxshape": chunks and held.maxshape}
            new.create_dataset(name, data=held[()], **way | shape)

    with h5py.File(path) as old, h5py.File(copy, "w") as new:
        new.attrs.update(old.attrs)
        old.visititems(add)
    return copy


def contents(path, game=None):
    with open_database(path, game) as database:
        assert database.verify()
        found = list(database.find(remoteness=1, limit=50)) if not database.game.scoring else []
        return database.moves(), database.line(), database.stats("all").values, found


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("spec", SPECS)
def test_repacked_file_is_whole(spec, way, solved, tmp_path, as_usual):
    path = solved(spec, compiled=False)
    assert contents(repacked(path, tmp_path / "copy.h5", WAYS[way])) == contents(path)


@pytest.mark.parametrize("way", WAYS)
def test_file_of_keys_is_whole(way, run, as_usual):
    game = shutil.copy(Path(__file__).parents[1] / "system/letters.py", "letters.py")
    run("solve", game, "-o", "db.h5")
    assert contents(repacked("db.h5", "copy.h5", WAYS[way]), game) == contents("db.h5", game)


@pytest.mark.skipif(not shutil.which("h5repack"), reason="h5repack is not installed")
@pytest.mark.parametrize("option", ["-fGZIP=9", "-fNONE", "-lCONTI"])
def test_h5repack(option, solved, tmp_path, as_usual):
    path, copy = solved("tictactoe", compiled=False), tmp_path / "copy.h5"
    subprocess.run(["h5repack", option[:2], option[2:], path, copy], check=True)
    assert contents(copy) == contents(path)


def test_verify_finds_damage_where_there_are_no_checksums(solved, run, plain):
    repacked(solved("tictactoe", compiled=False), "copy.h5", {})
    with h5py.File("copy.h5", "r+") as file:
        file["records/334"][12] += 8
    assert "digest" in run("verify", "copy.h5").out


def test_records_in_another_file_are_refused(solved, run):
    repacked(solved("tictactoe", compiled=False), "copy.h5", {})
    with h5py.File("copy.h5", "r+") as file:
        held = file.pop("tiers")[()]
        file.create_dataset("tiers", data=held, external="tiers.raw")
    with pytest.raises(DatabaseError, match="not stored as it should be"):
        open_database("copy.h5")
