"""Time what learning agents use.

uv run python benchmarks/agents.py
"""

import time
from typing import Any

import gymnasium
import numpy as np

from measure import report, seconds
from yacht_solver import Position, Solver

GAMES, STEPS = 4096, 3000


def steps_a_second(**settings: Any) -> float:
    """The time to choose the random legal actions is left out, and so is loading the kernels."""
    envs = gymnasium.make_vec("yacht_solver.gym:Yacht-v0", num_envs=GAMES, **settings)
    envs.reset(seed=0)
    envs.step(np.zeros(GAMES, int))
    start, random = time.perf_counter(), np.random.default_rng(1)
    (_, info), times = envs.reset(seed=1), [time.perf_counter() - start]
    for _ in range(STEPS):
        actions = (random.random(info["action_mask"].shape) * info["action_mask"]).argmax(axis=1)
        start = time.perf_counter()
        *_, info = envs.step(actions)
        times.append(time.perf_counter() - start)
    return GAMES * STEPS / sum(times)


def reroll_twice(seen: dict[str, np.ndarray]) -> np.ndarray:
    """It makes as many decisions as a game can have, and takes next to no time."""
    return np.asarray(seen["action_mask"].argmax(axis=1))


def collector(at: Position) -> list[int] | str:
    face = max(at.dice, key=lambda face: (at.dice.count(face), face))
    if at.can_reroll and len(set(at.dice)) > 1:
        return [face] * at.dice.count(face)
    return max(at.points, key=at.points.__getitem__)


if __name__ == "__main__":
    alone = steps_a_second()
    report(f"the vector environment, {GAMES:,} games", f"{alone:,.0f} steps a second")
    report("the same with regret", f"{steps_a_second(regret=True):,.0f} steps a second")
    for opponent in ("expected", "casual", "random", "guide", "win"):
        rate = steps_a_second(opponent=opponent)
        report(f"against `{opponent}`", f"{rate:,.0f} steps a second", f"{rate / alone:.2f}× alone")
    solver = Solver.load()
    report(
        "`grade_batch`, 100,000 games", f"{seconds(lambda: solver.grade_batch(reroll_twice)):.1f} s"
    )
    solver.simulate(1)
    graded = seconds(lambda: solver.grade(collector, 1000))
    played = seconds(lambda: solver.simulate(1000, 0, collector, ["expected"]))
    report("a bot's match of 1,000 games", f"{played:.2f} s", f"{played / graded:.2f}× its `grade`")
