"""Simulated games that need no table: by the learned value, greedily, or at random."""

import numpy as np

from yacht_solver.chances.evaluator import STATE, TOTAL
from yacht_solver.rules import abilities
from yacht_solver.types import Ints
from yacht_solver.values.learned.features import ARMED, FILLED, SPARE, UPPER
from yacht_solver.values.learned.self_play import SelfPlay, blank_network, copied
from yacht_solver.values.noise import PlayStyle
from yacht_solver.values.solution import Solution

_STREAM = 2  # Of a seed. Training and measuring have the first two.


class SelfPlayed:
    """Like those of `ActionByAction`, these games take no notice of other players."""

    def __init__(self, solution: Solution, style: PlayStyle) -> None:
        self._model, self._style, learning = solution.model, style, solution.learning
        self._play, self.exact = SelfPlay(self._model, learning.features), not style.discount
        self._network = blank_network(learning.features)
        if style.discount:
            self._network = copied(learning.value().network, learning.features)

    def play(self, seed: int, player: int, games: range) -> Ints:
        """Return [turn, game, field]: the state, if there is a table, and the banked total."""
        rollout = self._play.rollout(self._style, seed, _STREAM, player)
        paths = self._play.games(self._network, rollout, games)
        cards = np.zeros((paths.gains.shape[1], len(games), 2), np.int32)
        cards[:, :, TOTAL] = paths.gains.cumsum(axis=1).T
        if abilities.can(self._model, "table"):
            fields = paths.cards[:, 1:].T
            cards[:, :, STATE] = self._model.space.encode(*fields[[FILLED, UPPER, ARMED, SPARE]])
        return cards
