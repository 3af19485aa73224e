"""No stale, cut-off or damaged machine code ever runs."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from games import ROOT, YACHT
from systems import needs_posix

KERNEL = """
import numpy as np, yacht_solver as y
from yacht_solver.engine.kernels import list_entries as kernels
from yacht_solver.rules.layers import BY_NUMBER
values = np.empty((1, 1))
kernels._add_values(np.zeros(1, np.int32), np.ones(1, np.int32), BY_NUMBER, np.ones(1), values[0])
print(values[0, 0], "loaded" if kernels._add_values.stats.cache_hits else "compiled")
"""
DISK_FULL = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))\n"


@pytest.fixture
def run(tmp_path):
    """Runs a small kernel from a copy of the source."""
    shutil.copytree(ROOT / "solver" / "yacht_solver", tmp_path / "yacht_solver")
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "kernels")}

    def run(first=""):
        return subprocess.check_output([sys.executable, "-Bc", first + KERNEL], env=env, text=True)

    return run


def test_a_damaged_kernel_costs_only_a_compile(run):
    assert [run(), run()] == ["2.0 compiled\n", "2.0 loaded\n"]
    [file] = Path("kernels").rglob("*.nbc")
    sound = file.read_bytes()
    for damaged in (sound[:40], sound[:200] + bytes(4096) + sound[4296:]):
        file.write_bytes(damaged)
        assert run() == "2.0 compiled\n"
    assert run() == "2.0 loaded\n"


@needs_posix
def test_old_code_never_runs_after_a_write_to_a_full_disk(run):
    run()
    source = Path("yacht_solver/engine/kernels/list_entries.py")
    source.write_text(source.read_text().replace("] + gains[n]", "] + gains[n] + 1"))
    assert [run(DISK_FULL), run()] == ["3.0 compiled\n"] * 2


NO_KERNEL_CACHE = """
from numba.core import caching
def refuse(self):
    raise PermissionError
caching._CacheLocator.ensure_cache_path = refuse
import yacht_solver
print(yacht_solver.solve("yacht-dice").expected_score)
"""


def test_kernels_compile_with_nowhere_to_cache_them():
    score = subprocess.check_output(
        [sys.executable, "-c", NO_KERNEL_CACHE], env=os.environ | {"YACHT_ENGINE": "numba"}
    )
    assert float(score) == pytest.approx(191.7743691883, abs=1e-9)


def test_numba_disable_jit_gives_an_answer_or_its_remedy(empty_cache):
    env = os.environ | {"NUMBA_DISABLE_JIT": "1", "YACHT_ENGINE": "numba"}
    command = [*YACHT, "precompute", "--rules", "yacht-classic"]
    assert "166.9550677046" in subprocess.check_output(command, env=env, text=True)
    library = [sys.executable, "-c", "import yacht_solver; yacht_solver.solve()"]
    assert "Unset it" in subprocess.run(library, env=env, capture_output=True, text=True).stderr


def test_a_damaged_turn_costs_only_a_compile(tmp_path):
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    code = (
        "import numpy, yacht_solver\n"
        "from yacht_solver.engine.kernels.turn import CompiledTurn\n"
        "CompiledTurn(yacht_solver.Rules.load('crag').model, 'values')"
    )
    subprocess.run([sys.executable, "-c", code], env=env, check=True)
    sound = {file: file.read_bytes() for file in tmp_path.rglob("turn.*.nbc")}
    for file, data in sound.items():
        file.write_bytes(data[:300] + bytes(200) + data[500:])
    subprocess.run([sys.executable, "-c", code], env=env, check=True)
    assert len(sound) == 2
    assert {file: file.read_bytes() for file in sound} == sound
