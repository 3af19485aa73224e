"""Train the shipped values and their distributions again. All take about half an hour on two cores.

uv run python tools/ship_learned.py            # Every one.
uv run python tools/ship_learned.py generala   # Only these.
"""

import shutil
import sys
from tempfile import TemporaryDirectory

from yacht_solver import Solver
from yacht_solver.values.learned.learning import SHIPPED

GAMES = {
    "yahtzee": 400_000,
    "yahtzee-bonus-roll": 400_000,
    "yahtzee-free-joker": 200_000,
    "kniffel": 400_000,
    "kniffel-schmidt": 200_000,
    "kismet": 200_000,
    "yatzy": 400_000,
    "yacht": 200_000,
    "yacht-dice": 200_000,
    "yacht-max-score": 200_000,
    "yacht-wild": 200_000,
    "generala": 200_000,
    "maxi-yatzy": 400_000,
    "maxi-yatzy-saved": 60_000,
    "kniffel-6": 80_000,
    "triple-yahtzee": 800_000,
    "yamb": 160_000,
}

if __name__ == "__main__":
    for name in sys.argv[1:] or GAMES:
        with TemporaryDirectory() as scratch:
            learned = Solver.load(name, cache_dir=scratch, lazy=True).learn(GAMES[name])
            shutil.copy(str(learned.path), SHIPPED)
        print(f"{name}: {learned.expected_score:.2f}, in {learned.seconds:.0f} s")
