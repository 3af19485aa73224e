"""How strong a learned value is, and how soon: `uv run benchmarks/learning.py`.

The baseline is a plain trial of the same method, in C on one core. Its seconds are from the machine
that docs/performance.md names, so elsewhere only the scores compare.
"""

import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from yacht_solver import Rules, Solver

MANUAL = (Path(__file__).parents[1] / "docs" / "columns.md").read_text(encoding="utf-8")
YAMS = Rules.from_toml(re.findall(r'```toml\n(name = "Yam[^`]*)', MANUAL)[0])

# Its mean, and the seconds that it took.
BASELINE = {"kniffel": (245.80, 16), "triple-yahtzee": (1723.4, 87), "yamb": (1646.9, 225)}
BASELINE |= {"Yam's": (1139.9, 147)}
GOAL, BASELINE_TO_THE_GOAL = 1720, 37


def default_training(folder: str) -> None:
    print("rules            games  seconds     mean        as rolled   baseline")
    for rules in (*map(Rules.load, ["kniffel", "yahtzee", "triple-yahtzee", "yamb"]), YAMS):
        solver = Solver.load(rules, cache_dir=folder, lazy=True)
        learned = solver.learn()
        rolled = "" if solver.learned.is_shipped else _as_rolled(solver)
        baseline = "{} in {} s".format(*BASELINE[rules.name]) if rules.name in BASELINE else ""
        mean = f"{learned.expected_score:8.2f} ± {learned.standard_error:.2f}"
        print(f"{rules.name:14} {learned.games:7} {learned.seconds:8.1f}", mean, rolled, baseline)


def shipped(folder: str) -> None:
    for name in ("triple-yahtzee", "yamb", "maxi-yatzy"):
        solver = Solver.load(name, cache_dir=folder, lazy=True)
        mean = f"{solver.learned.expected_score:.2f} ± {solver.learned.standard_error:.2f}"
        print(f"shipped {name}: {mean}; as rolled, {_as_rolled(solver)}")


def time_to_the_goal(folder: str) -> None:
    solver = Solver.load("triple-yahtzee", cache_dir=folder)
    for games in range(4000, 40_000, 1000):
        if (learned := solver.learn(games)).expected_score >= GOAL:
            ratio = BASELINE_TO_THE_GOAL / learned.seconds
            print(f"{GOAL} takes {games} games and {learned.seconds:.1f} s: {ratio:.1f}x as fast")
            return


def _as_rolled(solver: Solver) -> str:
    played = solver.simulate(20_000, strategy="learned")
    return f"{played.mean:.1f} ± {played.mean_standard_error:.1f}"


if __name__ == "__main__":
    parts = {"default": default_training, "shipped": shipped, "goal": time_to_the_goal}
    for part in sys.argv[1:] or parts:
        with TemporaryDirectory() as scratch:
            parts[part](scratch)
