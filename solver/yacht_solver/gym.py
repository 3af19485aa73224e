"""Solo games as Gymnasium environments. This needs the `rl` extra; docs/learning.md explains it.

>>> import gymnasium
>>> env = gymnasium.make("yacht_solver.gym:Yacht-v0", rules="crag")
>>> observation, info = env.reset(seed=1)
>>> int(info["action_mask"].sum())
20
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

try:
    import gymnasium
except ImportError as error:
    remedy = 'In a clone of the project, run: pip install ".[rl]"'
    raise ImportError(f"yacht_solver.gym needs Gymnasium. {remedy}") from error
from gymnasium import spaces
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from yacht_solver.analysis.batch import Batch, Observations, Randomness
from yacht_solver.errors import InputError, quoted, whole_number
from yacht_solver.files import FilePath
from yacht_solver.reporter import Reporter
from yacht_solver.rules import abilities
from yacht_solver.rules.dice import spaced
from yacht_solver.rules.rules import Rules
from yacht_solver.values.solution import Solution, open_store

__all__ = ["YachtEnv", "YachtVectorEnv"]

Info = dict[str, Any]
Array = NDArray[Any]

MAX_ENVS = 10**7


class _Games:
    """A batch of games, with what an agent is told about it. Both environments use one."""

    def __init__(
        self,
        rules: Rules | FilePath,
        count: int,
        regret: bool,
        render_mode: str | None,
        filled_bits: bool,
    ) -> None:
        if render_mode not in (None, "ansi", "human"):
            raise InputError(f"render_mode can't be {quoted(render_mode)}. Give ansi or human.")
        self.rules = rules = Rules.load(rules)
        abilities.require(rules.model, "odds")
        self.batch, self._has_regret, self._has_bits = Batch(rules, count), regret, filled_bits
        self.legal = np.zeros((count, self.batch.actions), np.int8)
        params = rules.model.params
        most_upper = sum(rules.amounts(box.name)[-1] for box in rules.boxes if box.is_upper)
        self.action_space: spaces.Space[Any] = spaces.Discrete(self.batch.actions)
        self.observation_space: spaces.Space[Any] = spaces.Dict(
            filled=spaces.MultiBinary(len(rules.boxes))
            if filled_bits
            else spaces.Discrete(params.all_boxes + 1),
            upper=spaces.Discrete(most_upper + 1),
            armed=spaces.Discrete(2),
            dice=spaces.MultiDiscrete([7] * rules.dice),
            roll=spaces.Discrete(params.rolls + params.most_spare + 1),
            spare=spaces.Discrete(params.most_spare + 1),
        )

    def __getstate__(self) -> Info:
        """The tables are opened again, not copied."""
        return {name: part for name, part in vars(self).items() if name != "_solution"}

    @cached_property
    def _solution(self) -> Solution:
        return Solution(self.rules, open_store(None, Reporter()), None, Reporter())

    def observations(self) -> Observations:
        seen = self.batch.observations()
        if self._has_bits:
            boxes = np.arange(len(self.rules.boxes))
            seen["filled"] = (seen["filled"][:, None] >> boxes & 1).astype(np.int8)
        return seen

    def restart(self, which: Array | slice, random: Randomness) -> Info:
        self.batch.restart(which, random)
        self.legal = self.batch.legal()
        return {"action_mask": self.legal.copy(), "score": self.batch.games.score.copy()}

    def step(self, given: ArrayLike, random: Randomness) -> tuple[Array, Info]:
        """Take an action in every game. One that was over starts again, whatever its action."""
        batch = self.batch
        actions, was_over = batch.checked(given), batch.is_over
        if not batch.games.roll.all():
            raise gymnasium.error.ResetNeeded("The game has not begun. Call reset first.")
        is_illegal = (self.legal[np.arange(len(batch)), actions] == 0) & ~was_over
        actions[is_illegal] = batch.keeps + self.legal[is_illegal, batch.keeps :].argmax(axis=1)
        info: Info = {"illegal": is_illegal}
        if self._has_regret:
            info["regret"], _ = batch.judged(batch.option_values(self._solution), actions)
        gains = batch.play(actions, random)
        return gains.astype(float), info | self.restart(was_over, random)

    def text(self, game: int) -> str:
        games, rules = self.batch.games, self.rules
        open_boxes = [
            box.label for n, box in enumerate(rules.boxes) if not games.filled[game] >> n & 1
        ]
        totals = f"Score {games.score[game]}, upper total {games.upper[game]}"
        if not open_boxes:
            return f"{totals}. The game is over."
        spare = f", {games.spare[game]} spare" if rules.spare_rolls else ""
        dice = (
            f"Roll {games.roll[game]} of {rules.rolls}{spare}: {spaced(games.dice[game].tolist())}"
        )
        return f"{totals}. Open: {', '.join(open_boxes)}.\n{dice}"


class YachtEnv(gymnasium.Env[Info, int]):
    """One game. With `regret`, each step's info has the exact loss of its action.

    With `filled_bits`, `filled` is observed as a 0 or 1 for each box.
    """

    metadata: ClassVar[Info] = {"render_modes": ["ansi", "human"], "render_fps": 1}  # type: ignore[misc]

    def __init__(
        self,
        rules: Rules | FilePath = "yahtzee",
        regret: bool = False,
        render_mode: str | None = None,
        filled_bits: bool = False,
    ) -> None:
        self._games = games = _Games(rules, 1, regret, render_mode, filled_bits)
        self.rules, self.render_mode = games.rules, render_mode
        self.observation_space, self.action_space = games.observation_space, games.action_space

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Info, Info]:
        super().reset(seed=seed)
        info = self._games.restart(slice(None), self.np_random)
        return self._observed(), _only(info)

    def step(self, action: int) -> tuple[Info, float, bool, bool, Info]:
        if self._games.batch.is_over[0]:
            raise gymnasium.error.ResetNeeded("The game is over. Call reset.")
        gains, info = self._games.step(np.ravel(action), self.np_random)
        return (
            self._observed(),
            float(gains[0]),
            bool(self._games.batch.is_over[0]),
            False,
            _only(info),
        )

    def action_masks(self) -> NDArray[np.bool_]:
        return np.asarray(self._games.legal[0] > 0)

    def render(self) -> Any:
        if self.render_mode == "human":
            print(self._games.text(0))
        return self._games.text(0) if self.render_mode == "ansi" else None

    def _observed(self) -> Info:
        if self.render_mode == "human":
            self.render()
        return {fact: column[0] for fact, column in self._games.observations().items()}


class YachtVectorEnv(VectorEnv[Observations, Array, Array]):
    """Many games as one array program. A finished game starts again on its next step."""

    metadata: ClassVar[Info] = {  # type: ignore[misc]
        "render_modes": ["ansi"],
        "render_fps": 1,
        "autoreset_mode": AutoresetMode.NEXT_STEP,
    }

    def __init__(
        self,
        num_envs: int = 1,
        rules: Rules | FilePath = "yahtzee",
        regret: bool = False,
        render_mode: str | None = None,
        filled_bits: bool = False,
        max_episode_steps: int | None = None,
    ) -> None:
        self.num_envs = whole_number(num_envs, "num_envs", 1, MAX_ENVS)
        self._games = games = _Games(rules, self.num_envs, regret, render_mode, filled_bits)
        self._most_steps = np.inf
        if max_episode_steps not in (None, -1):
            self._most_steps = whole_number(max_episode_steps, "max_episode_steps", 1, 10**18)
        self._steps = np.zeros(self.num_envs, np.int64)
        self._own_dice: list[np.random.Generator] = []
        self.rules, self.render_mode = games.rules, render_mode
        self.single_observation_space = games.observation_space
        self.single_action_space = games.action_space
        self.observation_space = batch_space(games.observation_space, self.num_envs)
        self.action_space = batch_space(games.action_space, self.num_envs)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Observations, Info]:
        """With a seed for each, every game has the dice of a `YachtEnv`, but steps are slower."""
        which = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs, bool)))
        if which.dtype != bool or which.shape != (self.num_envs,):
            raise InputError(
                f"reset_mask is {which.dtype} in the shape {which.shape}. "
                f"Give {self.num_envs} booleans, one for each game."
            )
        if isinstance(seed, Sequence | np.ndarray):
            self._seed_each(seed, which)
        elif seed is not None:
            super().reset(seed=seed)
            self._own_dice = []
        self._steps[which] = 0
        info = self._games.restart(which, self._own_dice or self.np_random)
        return self._games.observations(), self._for(which, info)

    def step(self, actions: Array) -> tuple[Observations, Array, Array, Array, Info]:
        batch = self._games.batch
        batch.give_up(self._steps >= self._most_steps)
        starts_again = batch.is_over
        gains, info = self._games.step(actions, self._own_dice or self.np_random)
        self._steps = np.where(starts_again, 0, self._steps + 1)
        is_cut_short, everyone = self._steps >= self._most_steps, np.ones(self.num_envs, bool)
        seen = self._games.observations()
        return seen, gains, batch.is_over, is_cut_short, self._for(everyone, info)

    def action_masks(self) -> NDArray[np.bool_]:
        return self._games.legal > 0

    def render(self) -> Any:
        return tuple(map(self._games.text, range(self.num_envs))) if self.render_mode else None

    def _seed_each(self, seeds: Sequence[int | None] | Array, which: Array) -> None:
        if len(seeds) != self.num_envs:
            raise InputError(f"There are {len(seeds)} seeds. Give one, or {self.num_envs}.")
        self._own_dice = self._own_dice or self.np_random.spawn(self.num_envs)
        for game, seed in enumerate(seeds):
            if seed is not None and which[game]:
                self._own_dice[game] = seeding.np_random(int(seed))[0]

    @staticmethod
    def _for(games: Array, info: Info) -> Info:
        """Gymnasium marks which games each key is for."""
        return info | {f"_{key}": games.copy() for key in info}


def _only(info: Info) -> Info:
    return {key: column[0] if column.ndim > 1 else column[0].item() for key, column in info.items()}


gymnasium.register(
    "Yacht-v0",
    entry_point="yacht_solver.gym:YachtEnv",
    vector_entry_point="yacht_solver.gym:YachtVectorEnv",
)
