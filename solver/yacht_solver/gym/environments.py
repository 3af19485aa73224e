"""One game, or many, in Gymnasium's forms."""

from collections.abc import Sequence
from typing import Any, ClassVar

import gymnasium
import numpy as np
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from yacht_solver.analysis.batch import Observations
from yacht_solver.analysis.simulation.entrants import EntrantLike
from yacht_solver.errors import InputError, whole_number
from yacht_solver.files import FilePath
from yacht_solver.game.move import MoveLike
from yacht_solver.game.position import Position
from yacht_solver.gym.games import AgentGames, Array, Info, is_action
from yacht_solver.rules.rules import Rules

MAX_ENVS = 10**7


class YachtEnv(gymnasium.Env[Info, int]):
    """One game. With `regret`, each step's info has the exact loss of its action.

    With `filled_bits`, `filled` is observed as a 0 or 1 for each box. With an `opponent`, the game
    is a duel, and the only reward is the share of the win.
    """

    metadata: ClassVar[Info] = {"render_modes": ["ansi", "human"], "render_fps": 1}  # type: ignore[misc]

    def __init__(
        self,
        rules: Rules | FilePath = "yahtzee",
        regret: bool = False,
        render_mode: str | None = None,
        filled_bits: bool = False,
        opponent: EntrantLike | None = None,
        opponent_first: bool = False,
    ) -> None:
        self._games = games = AgentGames(
            rules, 1, regret, render_mode, filled_bits, opponent, opponent_first
        )
        self.rules, self.render_mode = games.rules, render_mode
        self.observation_space, self.action_space = games.observation_space, games.action_space

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Info, Info]:
        """The one option is the `card` to start from."""
        cards = self._games.starting_cards(options)
        super().reset(seed=seed)
        info = self._games.reset(np.ones(1, bool), cards, self.np_random)
        return self._observed(), _only(info)

    @property
    def position(self) -> Position:
        """This is the decision that awaits, for `Solver.advise` or for a bot."""
        return self._games.position(0)

    def step(self, action: int | MoveLike) -> tuple[Info, float, bool, bool, Info]:
        if self._games.batch.is_over[0]:
            raise gymnasium.error.ResetNeeded("The game is over. Call reset.")
        given: Any = action
        gains, info = self._games.step(
            np.ravel(given) if is_action(given) else [given], self.np_random
        )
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
        seen = self._games.observations()  # Gymnasium wants an array for a Box, even of one number.
        return {fact: each[0, ...] if fact == "lead" else each[0] for fact, each in seen.items()}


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
        opponent: EntrantLike | None = None,
        opponent_first: bool = False,
    ) -> None:
        self.num_envs = whole_number(num_envs, "num_envs", 1, MAX_ENVS)
        self._games = games = AgentGames(
            rules, self.num_envs, regret, render_mode, filled_bits, opponent, opponent_first
        )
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
        """With a seed for each, every game has the dice of a `YachtEnv`, but steps are slower.

        The option `card` is one card, or a list with one for each game. Until its next reset, a
        game starts again from the same card.
        """
        cards = self._games.starting_cards(options, also=["reset_mask"])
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
        info = self._games.reset(which, cards, self._own_dice or self.np_random)
        return self._games.observations(), self._for(which, info)

    def position(self, game: int) -> Position:
        """Give the decision that awaits in one game."""
        return self._games.position(whole_number(game, "The game", 0, self.num_envs - 1))

    def step(
        self, actions: Array | Sequence[MoveLike]
    ) -> tuple[Observations, Array, Array, Array, Info]:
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
