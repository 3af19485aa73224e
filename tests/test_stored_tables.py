"""Stored tables, and all that can go wrong with them."""

import gc
import shutil
import subprocess
import sys
import weakref
import zlib

import numpy as np
import platformdirs
import pytest

import yacht_tables.table_file
from games import TINY
from systems import needs_rust
from yacht_solver import Rules, Solver, StoredTable
from yacht_tables import Store, atomic_write, cache_folder
from yacht_tables.table_file import BLOCK

CLASSIC = "advise 11666 --rules yacht-classic --json"


def flip(path, place):
    data = bytearray(path.read_bytes())
    data[place] ^= 1
    path.write_bytes(data)


@needs_rust
def test_the_file_is_plain_safetensors(empty_cache):
    from safetensors.numpy import load_file

    solver = Solver.load("yacht-classic")
    assert load_file(solver.path)["values"][0] == solver.expected_score


@pytest.mark.parametrize("xdg", [None, "", "/var/somewhere"])
def test_the_default_folder_is_the_platforms(monkeypatch, xdg):
    for name in ("YACHT_CACHE_DIR", "XDG_CACHE_HOME"):
        monkeypatch.delenv(name, raising=False)
    if xdg is not None:
        monkeypatch.setenv("XDG_CACHE_HOME", xdg)
    assert cache_folder() == platformdirs.user_cache_path("yacht-solver", appauthor=False)


def test_rules_that_mean_the_same_share_a_table(empty_cache):
    same, other = ({"extends": "yacht-classic", "name": "X", "rolls": n} for n in (3, 2))
    path = Solver.load("yacht-classic").path
    assert Solver.load(Rules(same)).path == path != Solver.load(Rules(other)).path


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(path.read_bytes()[:-8]),
        lambda path: path.write_bytes(path.read_bytes() + b"\0"),
        lambda path: flip(path, -100),
        lambda path: shutil.copy(Solver.load(TINY).path, path),
    ],
    ids=["empty", "truncated", "padded", "flipped", "swapped"],
)
def test_a_damaged_table_is_rebuilt_with_a_notice(empty_cache, yacht, damage):
    wanted = yacht(CLASSIC).json
    damage(Solver.load("yacht-classic").path)
    assert yacht("tables --verify").code == 1
    ran = yacht(CLASSIC)
    assert ran.json == wanted
    assert "damaged" in ran.err
    assert yacht(CLASSIC).err == ""


def test_every_byte_is_covered_by_a_checksum(empty_cache):
    path = Solver.load(TINY).path
    [table] = StoredTable.all()
    for place in range(table.size):
        flip(path, place)
        assert table.fault(), place
        flip(path, place)
    assert table.fault() is None


def test_a_large_table_checks_only_what_it_reads(tmp_path, monkeypatch):
    monkeypatch.setattr(yacht_tables.table_file, "_SMALL", 0)
    warnings = []
    store = Store(tmp_path, warnings.append, print)
    arrays = {"a": np.arange(100_000.0), "b": np.arange(70_001, dtype=np.uint16)}
    for rows in (np.array([5, 70_000]), slice(69_000, None)):
        flip(store.fetch("x-1", lambda: arrays, {}).path, -1)
        table = store.fetch("x-1", lambda: arrays, {})
        assert table.read("a", rows).tolist() == arrays["a"][rows].tolist()
        assert warnings == []
        assert table.read("b", rows).tolist() == arrays["b"][rows].tolist()
        assert "damaged" in warnings.pop()


@pytest.mark.parametrize("blocks", [0, 1, 2, 7, 12])
def test_a_table_is_checked_meanwhile_in_one_pass_and_damage_is_still_found(
    tmp_path, monkeypatch, blocks
):
    monkeypatch.setattr(yacht_tables.table_file, "_SMALL", 0)
    warnings, lengths, crc32 = [], [], zlib.crc32
    store = Store(tmp_path, warnings.append, print)
    arrays = {
        "a": np.random.default_rng(blocks).integers(256, size=blocks * BLOCK + 99).astype("u1")
    }

    def read_after_checking():
        table = store.fetch("x-1", lambda: arrays, {})
        with table.checked_meanwhile():
            pass
        return table.read("a").tobytes()

    def counted(data, *start):
        lengths.append(len(data) if isinstance(data, memoryview) else 0)
        return crc32(data, *start)

    path = store.fetch("x-1", lambda: arrays, {}).path
    monkeypatch.setattr(zlib, "crc32", counted)
    assert read_after_checking() == arrays["a"].tobytes()
    assert warnings == []
    assert sum(lengths) == blocks * BLOCK + 99
    assert max(lengths) == (blocks * BLOCK or 99)
    for block in range(blocks + 1):
        flip(path, -1 - block * BLOCK)
        assert read_after_checking() == arrays["a"].tobytes()
        assert "damaged" in warnings.pop()


def test_an_unusable_folder_means_solving_in_memory(empty_cache, yacht):
    empty_cache.write_text("a file is in the way")
    ran = yacht(CLASSIC)
    assert ran.json["options"]
    assert "in memory" in ran.err


def test_an_interrupted_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "table"
    path.write_text("old")

    def interrupted():
        with atomic_write(path) as file:
            file.write(b"new")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_text() == "old"


RACER = """
import time, numpy, pathlib, yacht_tables
def build():
    print("built")
    time.sleep(1)
    return {"a": numpy.arange(9.0)}
store = yacht_tables.Store(pathlib.Path("cache"), print, str)
print(store.fetch("x-1", build, {}).read("a").sum())
"""


def test_racing_processes_build_once():
    command = [sys.executable, "-c", RACER]
    racers = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(3)]
    assert sorted(racer.communicate()[0] for racer in racers) == ["36.0\n"] * 2 + ["built\n36.0\n"]


def test_tables_lists_and_removes(empty_cache, yacht):
    for name in ("yacht-classic", "yacht-dice"):
        assert yacht(f"precompute --json --rules {name}").json["path"].startswith(str(empty_cache))
    assert yacht("tables --remove").code == 2
    yacht("tables --remove --rules yacht-dice")
    assert [table["rules"] for table in yacht("tables --json").json["tables"]] == ["yacht-classic"]
    yacht("tables --remove --all")
    assert StoredTable.all() == []


def test_a_damaged_table_is_let_go_before_it_is_replaced(tmp_path, monkeypatch):
    """Windows can't replace a file that is mapped."""
    monkeypatch.setattr(yacht_tables.table_file, "_SMALL", 0)
    store, arrays, still_open = Store(tmp_path, str, str), {"a": np.arange(9.0)}, []
    flip(store.fetch("x-1", lambda: arrays, {}).path, -1)
    table = store.fetch("x-1", lambda: still_open.append(file() is not None) or arrays, {})
    file = weakref.ref(table._source)
    assert table.read("a").sum() == 36
    assert still_open == [False]


def test_a_large_table_can_be_rebuilt_and_removed_while_it_is_open(tmp_path):
    """It is mapped, which on Windows stands in the way of both."""
    store = Store(tmp_path / "tables", pytest.fail, pytest.fail)

    def stored(value):
        return store.ensure("large-1", lambda: {"x": np.full(2**21, value)}, {}, force=True)

    stored(1.0)
    first = store.fetch("large-1", pytest.fail, {})
    stored(2.0)
    second = store.fetch("large-1", pytest.fail, {})
    store.remove(store.path("large-1"))
    assert store.paths() == []
    assert first.read("x")[-1] == 1.0
    assert second.read("x")[-1] == 2.0
    del first, second
    gc.collect()
    store.remove(stored(3.0).path)
    assert list(store.folder.iterdir()) == []
