"""Time what learning agents use.

uv run python benchmarks/agents.py
"""

import time

import gymnasium
import numpy as np

from measure import report, seconds
from yacht_solver import Solver

GAMES, STEPS = 4096, 300


def steps_a_second(regret: bool) -> float:
    """The time to choose the random legal actions is left out."""
    envs = gymnasium.make_vec("yacht_solver.gym:Yacht-v0", num_envs=GAMES, regret=regret)
    (_, info), random, times = envs.reset(seed=1), np.random.default_rng(1), []
    for _ in range(STEPS + 1):
        actions = (random.random(info["action_mask"].shape) * info["action_mask"]).argmax(axis=1)
        start = time.perf_counter()
        *_, info = envs.step(actions)
        times.append(time.perf_counter() - start)
    return GAMES * STEPS / sum(times[1:])


def reroll_twice(seen: dict[str, np.ndarray]) -> np.ndarray:
    """It makes as many decisions as a game can have, and takes next to no time."""
    return np.asarray(seen["action_mask"].argmax(axis=1))


if __name__ == "__main__":
    report(
        f"the vector environment, {GAMES:,} games", f"{steps_a_second(False):,.0f} steps a second"
    )
    report("the same with regret", f"{steps_a_second(True):,.0f} steps a second")
    solver = Solver.load()
    report(
        "`grade_batch`, 100,000 games", f"{seconds(lambda: solver.grade_batch(reroll_twice)):.1f} s"
    )
