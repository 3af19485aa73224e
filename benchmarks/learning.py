"""How strong a learned value is, and how soon: `uv run benchmarks/learning.py`.

The baseline is a plain trial of the same method in C, on one core, with no distribution.
"""

import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from yacht_solver import Rules, Solver

MANUAL = (Path(__file__).parents[1] / "docs" / "columns.md").read_text(encoding="utf-8")
YAMS = Rules.from_toml(re.findall(r'```toml\n(name = "Yam[^`]*)', MANUAL)[0])

BASELINE = {"kniffel": 245.80, "triple-yahtzee": 1723.4, "yamb": 1646.9, "Yam's": 1139.9}


def default_training(folder: str) -> None:
    print("rules            games  seconds     mean        as rolled   baseline")
    for rules in (*map(Rules.load, ["kniffel", "triple-yahtzee", "yamb"]), YAMS):
        solver = Solver.load(rules, cache_dir=folder, lazy=True)
        learned = solver.learn()
        rolled = "" if solver.learned.is_shipped else _as_rolled(solver)
        baseline = BASELINE[rules.name]
        mean = f"{learned.expected_score:8.2f} ± {learned.standard_error:.2f}"
        print(f"{rules.name:14} {learned.games:7} {learned.seconds:8.1f}", mean, rolled, baseline)


def shipped(folder: str) -> None:
    for name in ("triple-yahtzee", "yamb", "maxi-yatzy"):
        solver = Solver.load(name, cache_dir=folder, lazy=True)
        mean = f"{solver.learned.expected_score:.2f} ± {solver.learned.standard_error:.2f}"
        print(f"shipped {name}: {mean}; as rolled, {_as_rolled(solver)}")


def _as_rolled(solver: Solver) -> str:
    played = solver.simulate(20_000, strategy="learned")
    return f"{played.mean:.1f} ± {played.mean_standard_error:.1f}"


if __name__ == "__main__":
    parts = {"default": default_training, "shipped": shipped}
    for part in sys.argv[1:] or parts:
        with TemporaryDirectory() as scratch:
            parts[part](scratch)
