"""Timing calls and whole processes, and printing the results."""

import os
import platform
import subprocess
import sys
import time
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from statistics import median
from typing import NamedTuple

# A child's peak memory starts at its parent's, so a small go-between starts the real one.
_GO_BETWEEN = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def run(*command: str, typed: str = "", **environment: str) -> Run:
    go_between = [sys.executable, "-c", _GO_BETWEEN, *command]
    done = subprocess.run(
        go_between, input=typed, env=os.environ | environment, capture_output=True, text=True
    )
    if done.returncode:
        sys.exit(done.stderr)
    output, _, last = done.stdout.rstrip().rpartition("\n")
    seconds, peak = map(float, last.split())
    return Run(seconds, peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024), output)


def yacht(words: str, **environment: str) -> Run:
    return run(str(Path(sys.executable).with_name("yacht")), *words.split(), **environment)


def seconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def in_turn(rounds: int, *timers: Callable[[], float]) -> list[float]:
    """Each timer's median. Taking turns spreads a busy moment over all of them."""
    times = [[timer() for timer in timers] for _ in range(rounds)]
    return [median(column) for column in zip(*times, strict=True)]


def agree(what: str, ours: float, wanted: float, tolerance: float) -> None:
    if not abs(ours - wanted) <= tolerance:
        sys.exit(f"{what}: {ours!r} differs from {wanted!r} by more than {tolerance}")


def report(what: str, figure: str, comparison: str = "") -> None:
    print(f"| {what} | {figure} | {comparison} |", flush=True)


def hardware(threads: int, *peers: str) -> str:
    name = platform.processor() or platform.machine()
    if (info := Path("/proc/cpuinfo")).exists():
        pairs = (line.partition(":") for line in info.read_text().splitlines())
        facts = {key.strip(): value.strip() for key, _, value in pairs}
        vectors = [flag for flag in ("avx512f", "avx2") if flag in facts.get("flags", "").split()]
        name = ", ".join([facts.get("model name", name), *vectors[:1]])
    packages = ", ".join(f"{each} {version(each)}" for each in ("numba", "numpy", *peers))
    return f"{name}; {threads} threads; Python {platform.python_version()}, {packages}"
