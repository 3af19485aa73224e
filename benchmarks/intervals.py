"""Count how often the 95% intervals of matches cover the exact share, in classic Yacht.

uv run python benchmarks/intervals.py
"""

import numpy as np

from yacht_solver import Solver
from yacht_solver.analysis.forward import play_out
from yacht_solver.analysis.simulation.round_robin import Pair
from yacht_solver.analysis.simulation.tallies import PlayerResult
from yacht_solver.rules.layers import BY_NUMBER
from yacht_solver.values.table import Values
from yacht_tables import Table

SEEDS = 2000


def exact_share(solver: Solver, head_start: int = 0) -> float:
    """Find the share of greedy play, which sees no points to come, against the best average."""
    space = solver.rules.model.space
    nothing = Values(Table({"values": np.zeros(space.size)}), BY_NUMBER)
    own, _ = play_out(solver.solution.engine, nothing, space.start, 0)
    other = solver.stats().distribution
    margins = np.subtract.outer(np.arange(len(own)) + head_start, np.arange(len(other)))
    return float((np.outer(own, other) * (1 + np.sign(margins)) / 2).sum())


def covered(results: list[PlayerResult] | list[Pair], share: float) -> float:
    intervals = np.array([each.interval for each in results])
    return float(np.mean((intervals[:, 0] <= share) & (share <= intervals[:, 1])))


def matches(solver: Solver, games: int, seeds: int) -> list[PlayerResult]:
    return [solver.simulate(games, n, "greedy", ["expected"]).players[0] for n in range(seeds)]


def round_robins(solver: Solver, games: int, seeds: int) -> list[Pair]:
    return [solver.round_robin(["greedy", "expected"], games, n).pairs[0] for n in range(seeds)]


if __name__ == "__main__":
    solver = Solver.load("yacht-classic")
    print(f"The exact share is {(share := exact_share(solver)):.2%}.")
    for games in (20, 200, 2000):
        plain, paired = matches(solver, games, SEEDS), round_robins(solver, games, SEEDS)
        ratio = sum(each.standard_error for each in paired)
        ratio /= sum(each.standard_error or 0 for each in plain)
        rates = (f"{covered(each, share):.1%}" for each in (plain, paired))
        print(f"| {games:,} | {' | '.join(rates)} | {ratio:.2f} |")
