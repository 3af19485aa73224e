"""Measure how well the strategy `win` plays Yahtzee.

uv run python benchmarks/strength.py
"""

from measure import agree, report
from yacht_solver import Scorecard, Solver

GAMES = 200_000


def win_shares(solver: Solver) -> None:
    for players in (2, 3, 8):
        result = solver.simulate(GAMES, 1, "win", ["expected"] * (players - 1))
        share = f"{result.win_share:.2%} ± {result.standard_error:.2%}"
        report(f"`win` among {players} players", share, f"{1 / players:.2%} is an even share")


def published_targets() -> None:
    """The tests hold the default rules to their figures; a second whole table is too slow there."""
    solver = Solver.load("yahtzee-free-joker")
    figures = {200: 0.910807, 250: 0.541889, 300: 0.176031, 400: 0.049327, 500: 0.009978}
    for target, chance in figures.items():
        agree(f"Target {target}", solver.chance(Scorecard(solver.rules), target), chance, 2e-5)


if __name__ == "__main__":
    published_targets()
    print("| what | figure | comparison |\n| --- | --- | --- |")
    win_shares(Solver.load("yahtzee"))
