"""Simulated games that need no table: by the learned value, greedily, or at random."""

import numpy as np

from yacht_solver.analysis.bulk_play.cards import cards_of, rows_in
from yacht_solver.analysis.bulk_play.ways import SIMULATION, DiceStream, TurnByTurn, Way
from yacht_solver.chances.evaluator import TOTAL
from yacht_solver.engine.workers import Workers, thread_count
from yacht_solver.types import Ints
from yacht_solver.values.learned.kernels.workspace import Paths
from yacht_solver.values.learned.odds_play import OddsPlay
from yacht_solver.values.learned.self_play import SelfPlay, blank_network, copied
from yacht_solver.values.noise import PlayStyle
from yacht_solver.values.solution import Solution

_GAMES_FOR_A_THREAD = 256  # Such a game takes a while.


class SelfPlayed(Way):
    def __init__(self, solution: Solution, style: PlayStyle) -> None:
        super().__init__(solution.rules)
        self.games_at_once = _GAMES_FOR_A_THREAD * thread_count(solution.engine.threads)
        self._style, self.exact = style, not style.discount
        value = solution.learning.value() if style.discount else None
        features = value.features if value else solution.learning.features
        self._play = SelfPlay(self.model, features)
        self._network = copied(value.network) if value else blank_network(features)

    def play(self, dice: DiceStream, games: range, workers: Workers) -> Ints:
        rollout = self._play.rollout(self._style, dice.seed, *dice.stream)
        paths = self._play.games(self._network, rollout, games)
        rows, totals = paths.cards[:, 1:].swapaxes(0, 1), paths.gains.cumsum(axis=1).T
        return cards_of(self.model, rows, totals)

    def paths_from(self, row: Ints, games: slice) -> Paths:
        """Play some games from a card on. Their dice never change."""
        rollout = self._play.rollout(self._style, 0, SIMULATION)
        return self._play.games(self._network, rollout, range(games.start, games.stop), row)


class ByCurves(TurnByTurn):
    """It plays for a `target`, or else for the win, with no table of chances."""

    exact = False

    def __init__(self, solution: Solution, target: int | None) -> None:
        super().__init__(solution.rules)
        self.games_at_once = _GAMES_FOR_A_THREAD * thread_count(solution.engine.threads)
        self._target = target
        self._odds = OddsPlay(self.model, *solution.learning.with_distribution())

    def take_turn(
        self, cards: Ints, player: int, turn: int, dice: DiceStream, games: range, workers: Workers
    ) -> None:
        seen = np.roll(cards, -player, axis=0)[: None if self._target is None else 1].swapaxes(0, 1)
        rows, totals = rows_in(self.model, seen), seen[..., TOTAL] - (self._target or 0)
        rollout = self._odds.play.rollout(PlayStyle(), dice.seed, *dice.stream)
        paths = self._odds.turn(rollout, games, turn, rows, totals)
        total = cards[player, :, TOTAL] + paths.gains[:, turn]
        cards[player] = cards_of(self.model, paths.cards[:, turn + 1], total)[:, : cards.shape[-1]]
