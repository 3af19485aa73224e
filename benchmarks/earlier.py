"""Time this checkout beside an earlier commit, in one run, and compare their tables' bits.

uv run python benchmarks/earlier.py COMMIT [PART...]
"""

import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, mkdtemp

import click

from measure import Run, hardware, run

ROOT = Path(__file__).parent.parent
SHEET, RECORD = ROOT / "docs" / "sample-sheet.csv", ROOT / "docs" / "sample-record.txt"
LATE = "advise 12346 --open chance,ss,ones --upper 0 --yahtzee 50 --score 100 --target 160"

# Each prints the median seconds of its `work`.
_TIMED = """
import statistics, timeit, numpy as np, yacht_solver as y
{setup}
work = lambda: {work}
work()
print(statistics.median(timeit.repeat(work, number=1, repeat={repeat})))
"""
_QUERIES = """
solver, cards = y.Solver.load(), []
for seed in range(100):
    game = y.Game(solver.rules, ["Ann"], seed=seed)
    while not game.is_over:
        game = game.roll()
        cards.append(game.card())
        points = list(game.card().points(game.dice))
        game = game.fill(points[seed % len(points)])
"""
_BULK = """
solver, random = y.Solver.load(), np.random.default_rng(1)
filled, dice = random.integers(0, 8191, 100_000), random.integers(1, 7, (100_000, 5))
"""
_BITS = """
import hashlib, yacht_solver as y
for name in ("yahtzee", "yatzy", "yacht-max-score", "yacht-wild", "yacht-classic"):
    print(hashlib.sha256(y.solve(name).value_table()["points_to_come"].tobytes()).hexdigest())
"""


class Side:
    """One version, with its own tables and compiled kernels."""

    def __init__(self, programs: Path, scratch: str) -> None:
        self._programs, self._scratch = programs, scratch
        self._folders = self._new_folders()

    def yacht(self, words: str, *, fresh: bool = False) -> Run:
        folders = self._new_folders() if fresh else self._folders
        return run(str(self._programs / "yacht"), *words.split(), **folders)

    def python(self, code: str) -> Run:
        return run(str(self._programs / "python"), "-c", code, **self._folders)

    def call(self, work: str, repeat: int, setup: str = "") -> Run:
        ran = self.python(_TIMED.format(setup=setup, work=work, repeat=repeat))
        return ran._replace(seconds=float(ran.output))

    def new_house_rules(self) -> Run:
        """Rules that this side has never seen, with its kernels already compiled."""
        path = Path(mkdtemp(dir=self._scratch), "house.toml")
        pays = len(list(Path(self._scratch).iterdir()))
        path.write_text(f'extends = "yahtzee"\nboxes.chance = {{ run = 3, points = {pays} }}')
        return self.yacht(f"advise 11666 --rules {path}")

    def _new_folders(self) -> dict[str, str]:
        return {name: mkdtemp(dir=self._scratch) for name in ("YACHT_CACHE_DIR", "NUMBA_CACHE_DIR")}


# By part: what is timed, in how many rounds, and how. Short ones are run once more beforehand.
Row = tuple[str, int, Callable[[Side], Run]]
PARTS: dict[str, list[Row]] = {
    "solves": [
        ("`solve` of `yahtzee`", 5, lambda side: side.call("y.solve('yahtzee')", 9)),
        ("`solve` of `yatzy`", 3, lambda side: side.call("y.solve('yatzy')", 5)),
        ("first `advise` ever", 3, lambda side: side.yacht("advise 11666", fresh=True)),
        ("first `advise` under new rules", 5, Side.new_house_rules),
        (
            "first `advise` ever, with three boxes open",
            3,
            lambda side: side.yacht(LATE, fresh=True),
        ),
    ],
    "queries": [
        ("`advise`, whole process", 31, lambda side: side.yacht("advise 11666")),
        ("`advise --card` of a sheet", 15, lambda side: side.yacht(f"advise 11666 --card {SHEET}")),
        ("`review` of a game", 15, lambda side: side.yacht(f"review {RECORD}")),
        (
            "`Solver.advise`, 1,300 cards",
            3,
            lambda side: side.call("[solver.advise('12446', card=c) for c in cards]", 5, _QUERIES),
        ),
    ],
    "odds": [
        ("`stats`", 3, lambda side: side.yacht("stats")),
        ("exact `--win`", 7, lambda side: side.yacht(f"advise 23356 --win --card {SHEET}")),
        ("`simulate`", 5, lambda side: side.yacht("simulate --games 2000000 --seed 1")),
        (
            "`option_values`",
            3,
            lambda side: side.call("solver.option_values(filled, 0, 0, dice, 1)", 7, _BULK),
        ),
    ],
    "targets": [
        ("`precompute --targets`", 1, lambda side: side.yacht("precompute --targets")),
        ("`advise --target` from it", 15, lambda side: side.yacht("advise 11666 --target 300")),
    ],
    "maxi": [("`maxi-yatzy`", 1, lambda side: side.yacht("precompute --rules maxi-yatzy"))],
}


def install(commit: str, folder: Path) -> Path:
    """The folder of that commit's programs."""
    tree = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
    subprocess.run(["tar", "-x", "-C", folder], input=tree, check=True)
    environment = {key: value for key, value in os.environ.items() if key != "VIRTUAL_ENV"}
    subprocess.run(["uv", "sync", "-q", "--no-dev"], cwd=folder, env=environment, check=True)
    return folder / ".venv" / "bin"


def compare(sides: list[Side], what: str, rounds: int, measure: Callable[[Side], Run]) -> None:
    for side in sides if rounds > 1 else ():
        measure(side)
    runs = zip(*([measure(side) for side in sides] for _ in range(rounds)), strict=True)
    figures = [(median(r.seconds for r in each), max(r.megabytes for r in each)) for each in runs]
    cells = [f"{seconds:.3f} s, {megabytes:,.0f} MB" for seconds, megabytes in figures]
    print(f"| {what} | {' | '.join(cells)} | {figures[0][0] / figures[1][0]:.2f}× |", flush=True)


@click.command(help=__doc__)
@click.argument("commit")
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
def main(commit: str, parts: tuple[str, ...]) -> None:
    for name in ("PYTHONDONTWRITEBYTECODE", "YACHT_RULES"):  # Users' Pythons keep their bytecode.
        os.environ.pop(name, None)
    with TemporaryDirectory() as earlier, TemporaryDirectory() as scratch:
        programs = (install(commit, Path(earlier)), Path(sys.executable).parent)
        sides = [Side(each, scratch) for each in programs]
        same = len({side.python(_BITS).output for side in sides}) == 1
        print(hardware(os.cpu_count() or 1))
        print(f"The value tables have {'the same' if same else 'other'} bits.\n")
        print(f"| what | {commit} | now | as fast |\n| --- | --- | --- | --- |")
        for name in parts or PARTS:
            for row in PARTS[name]:
                compare(sides, *row)


if __name__ == "__main__":
    main()
