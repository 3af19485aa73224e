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

from measure import Run, hardware, in_turn, report, run

ROOT = Path(__file__).parent.parent
SHEET, RECORD = ROOT / "docs" / "sample-sheet.csv", ROOT / "docs" / "sample-record.txt"
LATE = "advise 12346 --open chance,ss,ones --upper 0 --yahtzee 50 --score 100 --target 160"
EARLY_WIN = "advise 11666 --filled ones=3 --opponent sixes=24"
PLAY_TO_WIN = "play Ann Bo --rules yahtzee-bonus-roll --win"
YAMB = "simulate --rules yamb --seed 1"
ROBOTS = "play --rules yamb --computer expected --computer expected --seed 1"
LATE_QUESTIONS = {
    "five boxes of Yahtzee": "advise 12346 --open ones,fours,sixes,ls,y --upper 30",
    "three of Maxi Yatzy": "advise 123466 --rules maxi-yatzy --open sixes,castle,chance --upper 60",
    "a target with four": "advise 12346 --open 4s,6s,ls,y --upper 33 --score 150 --target 230",
    "an exact win with three each": f"advise 23356 --win --card {SHEET}",
}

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
roll = random.integers(1, 4, 100_000)
"""
_AGENT = """
import gymnasium
envs = gymnasium.make_vec("yacht_solver.gym:Yacht-v0", num_envs=4096, regret=True)
seen, random = {"mask": envs.reset(seed=1)[1]["action_mask"]}, np.random.default_rng(1)
orders = random.random((8, *seen["mask"].shape), np.float32) + 1
def play(steps):
    for step in range(steps):
        actions = (orders[step % 8] * seen["mask"]).argmax(axis=1)
        seen["mask"] = envs.step(actions)[-1]["action_mask"]
"""
_GRADE = "solver.grade_batch(lambda seen: seen['action_mask'].argmax(axis=1), 30_000)"
_GRADE_YAMB = """
import time, yacht_solver as y
def bot(position):
    return max(position.points, key=position.points.get, default=position.legal_actions()[0])
start = time.perf_counter()
y.Solver.load("yamb").grade(bot, 20, seed=1)
print((time.perf_counter() - start) / 20)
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

    def with_nothing_stored(self, words: str) -> Run:
        folder = Path(mkdtemp(dir=self._scratch))
        ran = run(
            str(self._programs / "yacht"),
            *words.split(),
            **self._folders | {"YACHT_CACHE_DIR": str(folder)},
        )
        if any(folder.iterdir()):
            sys.exit(f"{words} stored a table.")
        return ran

    def python(self, code: str) -> Run:
        return run(str(self._programs / "python"), "-c", code, **self._folders)

    def call(self, work: str, repeat: int, setup: str = "") -> Run:
        return self.as_printed(_TIMED.format(setup=setup, work=work, repeat=repeat))

    def as_printed(self, code: str) -> Run:
        """The code prints its own seconds."""
        ran = self.python(code)
        return ran._replace(seconds=float(ran.output))

    def first_hint(self, words: str) -> Run:
        """Type one roll and stop, with the kernels compiled and nothing else stored."""
        folders = self._new_folders() | {"NUMBA_CACHE_DIR": self._folders["NUMBA_CACHE_DIR"]}
        ran = run(str(self._programs / "yacht"), *words.split(), typed="11666\n", **folders)
        if "Best:" not in ran.output:
            sys.exit(f"{words} gave no advice.")
        return ran

    def new_house_rules(self) -> Run:
        """Rules that this side has never seen, with its kernels already compiled."""
        path = Path(mkdtemp(dir=self._scratch), "house.toml")
        pays = len(list(Path(self._scratch).iterdir()))
        path.write_text(f'extends = "yahtzee"\nboxes.chance = {{ run = 3, points = {pays} }}')
        return self.yacht(f"advise 11666 --rules {path}")

    def _new_folders(self) -> dict[str, str]:
        names = "YACHT_CACHE_DIR", "YACHT_DATA_DIR", "NUMBA_CACHE_DIR"
        return {name: mkdtemp(dir=self._scratch) for name in names}


# By part: what is timed, in how many rounds, and how. One more round goes before, to warm up,
# unless there is only one.
Row = tuple[str, int, Callable[[Side], Run]]
PARTS: dict[str, list[Row]] = {
    "solves": [
        ("`solve` of `yahtzee`", 15, lambda side: side.call("y.solve('yahtzee')", 9)),
        ("`solve` of `yatzy`", 15, lambda side: side.call("y.solve('yatzy')", 5)),
        ("first `advise` ever", 9, lambda side: side.yacht("advise 11666", fresh=True)),
        ("first `advise` under new rules", 5, Side.new_house_rules),
        (
            "first `advise` ever, with three boxes open",
            3,
            lambda side: side.yacht(LATE, fresh=True),
        ),
    ],
    "queries": [
        ("`advise`, whole process", 31, lambda side: side.yacht("advise 11666")),
        ("`advise --card` of a sheet", 41, lambda side: side.yacht(f"advise 11666 --card {SHEET}")),
        ("`review` of a game", 41, lambda side: side.yacht(f"review {RECORD}")),
        (
            "`Solver.advise`, 1,300 cards",
            11,
            lambda side: side.call("[solver.advise('12446', card=c) for c in cards]", 5, _QUERIES),
        ),
    ],
    "odds": [
        ("`stats`", 3, lambda side: side.yacht("stats")),
        ("exact `--win`", 7, lambda side: side.yacht(f"advise 23356 --win --card {SHEET}")),
        ("`simulate`", 5, lambda side: side.yacht("simulate --games 2000000 --seed 1")),
    ],
    "bulk": [
        (
            "`option_values`",
            3,
            lambda side: side.call("solver.option_values(filled, 0, 0, dice, roll)", 7, _BULK),
        ),
        ("the environment with regret", 3, lambda side: side.call("play(100)", 1, _AGENT)),
        ("`grade_batch`", 3, lambda side: side.call(_GRADE, 1, _BULK)),
    ],
    "targets": [
        ("the first targets ever", 3, lambda side: side.yacht("precompute --targets", fresh=True)),
        ("`precompute --targets`", 5, lambda side: side.yacht("precompute --targets --force")),
        ("`advise --target` from it", 15, lambda side: side.yacht("advise 11666 --target 300")),
        ("an estimated `--win` from it", 25, lambda side: side.yacht(EARLY_WIN)),
    ],
    "waits": [
        ("the first hint of `play --win`", 3, lambda side: side.first_hint(PLAY_TO_WIN)),
        (
            "first `--explain` ever",
            3,
            lambda side: side.yacht("advise 11666 --explain", fresh=True),
        ),
        (
            "first `simulate` of Yamb ever",
            3,
            lambda side: side.yacht(f"{YAMB} --games 200", fresh=True),
        ),
        ("`simulate` of Yamb", 5, lambda side: side.yacht(YAMB)),
        ("a game of Yamb between two robots", 5, lambda side: side.yacht(ROBOTS)),
        ("`grade` under Yamb, for each of 20 games", 3, lambda side: side.as_printed(_GRADE_YAMB)),
    ],
    "maxi": [("`maxi-yatzy`", 5, lambda side: side.yacht("precompute --rules maxi-yatzy --force"))],
    "duel": [
        ("the classic duel", 1, lambda side: side.yacht("precompute --duel --rules yacht-classic"))
    ],
}


def unpacked(commit: str, folder: Path) -> Path:
    tree = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
    subprocess.run(["tar", "-x", "-C", folder], input=tree, check=True)
    return folder


def install(source: Path, scratch: str) -> Path:
    """The folder of its programs. Both sides get new ones, since other packages slow imports."""
    venv = mkdtemp(dir=scratch)
    environment = os.environ | {"VIRTUAL_ENV": venv, "UV_PROJECT_ENVIRONMENT": venv}
    command = ["uv", "sync", "-q", "--no-dev", "--extra", "rl", "--compile-bytecode"]
    subprocess.run(command, cwd=source, env=environment, check=True)
    return Path(venv, "bin")


def compare(sides: list[Side], what: str, rounds: int, measure: Callable[[Side], Run]) -> None:
    for side in sides if rounds > 1 else ():
        measure(side)
    pairs = [[measure(side) for side in sides] for _ in range(rounds)]
    runs = zip(*pairs, strict=True)
    figures = [(median(r.seconds for r in each), max(r.megabytes for r in each)) for each in runs]
    cells = [f"{seconds:.3f} s, {megabytes:,.0f} MB" for seconds, megabytes in figures]
    ratio = median(before.seconds / now.seconds for before, now in pairs)
    print(f"| {what} | {' | '.join(cells)} | {ratio:.2f}× |", flush=True)


def late_questions(side: Side) -> None:
    print("\n| with nothing stored | now | times a plain answer |\n| --- | --- | --- |")
    side.yacht("advise 11666")
    for what, words in LATE_QUESTIONS.items():
        late, plain = in_turn(
            9,
            lambda words=words: side.with_nothing_stored(words).seconds,  # type: ignore[misc]
            lambda: side.yacht("advise 11666").seconds,
        )
        report(what, f"{late:.3f} s", f"{late / plain:.2f}")


@click.command(help=__doc__)
@click.argument("commit")
@click.argument("parts", nargs=-1, type=click.Choice([*PARTS, "late"]))
def main(commit: str, parts: tuple[str, ...]) -> None:
    for name in ("PYTHONDONTWRITEBYTECODE", "YACHT_RULES"):  # Users' Pythons keep their bytecode.
        os.environ.pop(name, None)
    with TemporaryDirectory() as earlier, TemporaryDirectory() as scratch:
        sources = unpacked(commit, Path(earlier)), ROOT
        sides = [Side(install(source, scratch), scratch) for source in sources]
        same = len({side.python(_BITS).output for side in sides}) == 1
        print(hardware(os.cpu_count() or 1))
        print(f"The value tables have {'the same' if same else 'other'} bits.\n")
        print(f"| what | {commit} | now | as fast |\n| --- | --- | --- | --- |")
        for name in parts or PARTS:
            for row in PARTS.get(name, []):
                compare(sides, *row)
        if "late" in parts or not parts:
            late_questions(sides[1])


if __name__ == "__main__":
    main()
