"""Games as Gymnasium environments. This needs the `rl` extra; docs/gymnasium.md explains it.

>>> import gymnasium
>>> env = gymnasium.make("yacht_solver.gym:Yacht-v0", rules="crag")
>>> observation, info = env.reset(seed=1)
>>> int(info["action_mask"].sum())
20
"""

try:
    import gymnasium
except ImportError as error:
    remedy = 'In a clone of the project, run: pip install ".[rl]"'
    raise ImportError(f"yacht_solver.gym needs Gymnasium. {remedy}") from error

from yacht_solver.gym.environments import YachtEnv, YachtVectorEnv

__all__ = ["YachtEnv", "YachtVectorEnv"]

gymnasium.register(
    "Yacht-v0",
    entry_point="yacht_solver.gym:YachtEnv",
    vector_entry_point="yacht_solver.gym:YachtVectorEnv",
)
