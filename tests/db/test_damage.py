"""Damaged files give errors, never values; and `verify` finds records that are wrong."""

import random
import shutil

import h5py
import numpy as np
import pytest
from tampering import rewrite_header, tamper

from strongsolve import StrongsolveError, open_database
from strongsolve.db.reader import Reader


@pytest.fixture
def copy(solved, tmp_path):
    return lambda spec: shutil.copy(solved(spec, compiled=False), tmp_path / "copy.h5")


@pytest.mark.parametrize("quick", [[], ["--sample", "764"]])
@pytest.mark.parametrize(
    ("change", "stored", "due"),
    [
        (lambda record: record + 8, "win in 7", "win in 5"),
        (lambda record: 4, "draw", "win in 5"),
        (lambda record: 0, "nothing", "a value"),
    ],
)
def test_verify_names_the_wrong_position(change, stored, due, quick, copy, run, plain):
    path = copy("tictactoe")
    assert run("verify", path, *quick).status == 0
    tamper(path, "tictactoe", ".../OX./... X", change)
    result = run("verify", path, *quick)
    assert result.status == 1
    assert f".../.X./.O. X: stored {stored}, due {due}" in result.out
    assert "digest" not in result.out


def test_compiled_verify_finds_a_legal_position_that_nothing_leads_to(copy, run):
    path = copy("subtraction:take=2,tokens=21")
    tamper(path, "subtraction:take=2,tokens=21", "20", lambda record: 0)
    assert "20: stored nothing" in run("verify", path).out


def test_verify_notices_a_digest_that_does_not_match(copy, run, plain):
    path = copy("subtraction")
    rewrite_header(path, digest="0" * 64)
    assert "damaged" in run("verify", path).out


def everything(path):
    with open_database(path) as database:
        answers = [database.probe(heaps) for heaps in np.ndindex(3, 4, 2, 2)]
        return answers, database.info(), database.stats("all").values


def test_flipped_bit_never_changes_an_answer(copy):
    path, chance, refused = copy("nim"), random.Random(0), 0
    data, expected = path.read_bytes(), everything(path)
    for _ in range(300):
        flipped = bytearray(data)
        flipped[chance.randrange(len(data))] ^= 1 << chance.randrange(8)
        path.write_bytes(flipped)
        try:
            assert everything(path) == expected
        except StrongsolveError as error:
            assert "damaged" in str(error)
            refused += 1
    assert refused > 50


@pytest.mark.parametrize("share", [0, 0.001, 0.5, 0.999])
@pytest.mark.parametrize("command", ["query", "info", "stats", "verify"])
def test_cut_file_is_damaged(share, command, copy, run):
    path = copy("nim")
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    result = run(command, path)
    assert (result.status, result.out, "is damaged" in result.err) == (2, "", True)


def test_newer_format_asks_for_an_upgrade(copy, run):
    path = copy("nim")
    with h5py.File(path, "r+") as file:
        file.attrs["format"] = 3
    assert "upgrade strongsolve" in run("query", path).err


def test_absurd_sizes_are_refused_before_anything_is_allocated(copy):
    path = copy("nim")
    rewrite_header(path, slots=1 << 60)
    with h5py.File(path, "r+") as file:
        file["tiers"][1] = 1 << 60
    with pytest.raises(StrongsolveError, match="damaged: it claims"):
        Reader(path)
    with h5py.File(path, "r+") as file:
        del file["tiers"]
        file.create_dataset(
            "tiers", (1 << 40,), "i8", chunks=(2048,), compression="gzip", shuffle=True
        )
    with pytest.raises(StrongsolveError, match="damaged: it claims"):
        Reader(path)


@pytest.mark.parametrize("spec", ["./evil.py", "subtraction:take=@evil.py"])
def test_header_cannot_make_the_program_touch_a_file(spec, copy, run, tmp_path):
    path = copy("nim")
    (tmp_path / "evil.py").write_text("open('ran', 'w')")
    rewrite_header(path, game=spec)
    assert "damaged" in run("query", path).err
    assert not (tmp_path / "ran").exists()
