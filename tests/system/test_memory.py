"""Pages that are given back read as zeros and take no memory, in the way of each system."""

import numpy as np
import pytest
from processes import ON_WINDOWS

import strongsolve
from strongsolve import system
from strongsolve.kit.errors import ResourceError
from strongsolve.solver.table.pages import GrowingPages, Pages

MB = 1 << 20


@pytest.fixture(params=["its own"] if ON_WINDOWS else ["its own", "that of macOS"])
def way(request, monkeypatch):
    if request.param != "its own":
        monkeypatch.setattr("strongsolve.system.memory._ADVICE_FREES", False)
        monkeypatch.setattr(system, "READING_IS_FREE", False)


@pytest.mark.parametrize("is_being_read", [False, True])
def test_released_items_are_zeros_and_their_neighbours_stay(is_being_read, way):
    pages = Pages(100_000, np.int32)
    pages.array[:] = expected = np.arange(1, 100_001)
    pages.release(777, 90_001, is_being_read=is_being_read)
    expected[777:90_001] = 0
    pages.array[50_000] = expected[50_000] = 5
    assert np.array_equal(pages.array, expected)


def test_released_pages_leave_the_process(way):
    pages = Pages(96 * MB, np.uint8)
    pages.array.fill(1)
    before = system.resident()
    pages.release(0, 96 * MB)
    assert before - system.resident() > 64 * MB


def test_array_outlives_its_pages():
    array = Pages(MB, np.int64).array[5:]
    array += 3
    assert array.sum() == 3 * (MB - 5)


def test_growing_keeps_what_was_written():
    pages = GrowingPages(1 << 30, np.int64)
    for length in (1, 513, 5000, 300_001):
        pages.grow_to(length)
        pages.array[:length] += 1
    assert pages.array[[0, 512, 513, 300_000]].tolist() == [4, 3, 2, 1]


@pytest.mark.parametrize("length", [1 << 58, 1 << 70])
def test_refusal_is_named(length):
    with pytest.raises(ResourceError, match="the system refused"):
        Pages(length, np.int64)


@pytest.mark.heavy
def test_compact_table_gives_the_same_file(way, monkeypatch, solved):
    with strongsolve.open_database(solved("connect4:width=4,height=4")) as dense:
        expected = dense.info()["digest"]
    monkeypatch.setattr("strongsolve.solver.table.tiers.Tiers.dense_bytes", lambda _: 1 << 60)
    with strongsolve.solve("connect4:width=4,height=4") as compact:
        assert compact.info()["digest"] == expected
