"""The two who study each round of games: one for the value, and one for the distribution."""

from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from yacht_solver.rules.model import Model
from yacht_solver.types import Floats
from yacht_solver.values.learned.distribution import (
    COUNT,
    KNOTS,
    LAST_ROWS,
    LEAST_SPREAD,
    Distribution,
)
from yacht_solver.values.learned.features import Features
from yacht_solver.values.learned.kernels import learn
from yacht_solver.values.learned.kernels.curves import new_curves, study_curves
from yacht_solver.values.learned.kernels.forward_pass import new_pass
from yacht_solver.values.learned.kernels.workspace import Paths
from yacht_solver.values.learned.network import HEAD, Network
from yacht_solver.values.learned.ordinary_play import USUAL_SHARE
from yacht_solver.values.learned.self_play import SelfPlay, blank_like, blank_network

_BATCH = 256
_RATE, _GAMES_TO_WARM_UP = 2e-3, 300  # Then the rate falls in a straight line to nothing.

_ROUNDS_REMEMBERED, _LONG_ROUND = 8, 1600  # Older targets are out of date, and do much harm.
_TIMES_STUDIED = 4
_TRACE = 0.4  # This is λ.
_DECAY = 20  # Over the root of the steps. It keeps features that are seldom met from straying.
_ANY_CARD = 0.3  # A card is studied as often as its TD error is large, plus so many usual ones.

_CURVE_BATCH = 128
_FEWEST_TURNS = 2.25  # A round teaches the curves of its last n turns with a chance of √(this / n).
_BEFORE_CURVES = 0.15  # Of the games. Until then, play is too poor for its curves to matter.
_LIKE_A_NORMAL = -1.7  # A normal curve's logits fall about so much in one SD.


class ValueTrainer:
    """It changes the `network`, over so many `games`, which come so many `in_a_round`."""

    def __init__(
        self, play: SelfPlay, network: Network, games: int, in_a_round: int, random: Generator
    ) -> None:
        self._features, self._games, self._random = play.arrays.features, games, random
        steps = _TIMES_STUDIED * games * play.turns / _BATCH
        self._learner = _learner_of(network, min(_DECAY / sqrt(steps), 1))
        room = _remembered(in_a_round * play.turns)
        cards = np.zeros((room, len(play.arrays.start)), np.int32)
        self._buffer = learn.ReplayBuffer(cards, *np.zeros((2, room), np.float32))
        self._work = new_pass(self._features, network.first.shape[1], cards=3)

    def train_on(self, paths: Paths, games_before: int) -> None:
        games, turns = paths.gains.shape
        learn.remember(paths, _TRACE, self._buffer, games_before * turns)
        misses = self._buffer.misses[: (games_before + games) * turns]
        odds = (misses + _ANY_CARD * misses.mean()).cumsum(dtype=float)
        steps = max(round(_TIMES_STUDIED * games * turns / _BATCH), 1)
        batches = odds.searchsorted(self._random.random((steps, _BATCH)) * odds[-1])
        rate = _rate(games_before, games, self._games)
        learn.study(self._features, self._learner, self._buffer, batches, rate, self._work)


class Lesson(NamedTuple):
    """The turns of a round whose curves are learned."""

    first_turn: int
    targets: Floats  # [game, turn, knot]


class DistributionTrainer:
    """It takes the spreads from the first of so many `games`, and the curves from the rest."""

    def __init__(
        self, play: SelfPlay, width: int, games: int, in_a_round: int, random: Generator
    ) -> None:
        self._features, self._games, self._random = play.arrays.features, games, random
        network = blank_network(self._features, width, last_rows=LAST_ROWS)
        last = _with_random_weights(network, self._features, random).head[-LAST_ROWS:]
        last[:] = random.uniform(-0.01, 0.01, last.shape)
        last.reshape(HEAD + 1, COUNT)[-1] = _LIKE_A_NORMAL * KNOTS
        self.distribution = Distribution(network, np.full(play.turns + 1, LEAST_SPREAD))
        self._learner = _learner_of(network, decay=0)
        self._curves = new_curves(self._features, network, cards=3)
        self._squares, self._counts = np.zeros((2, play.turns))
        self._first_game = (int(_BEFORE_CURVES * games) // in_a_round + 1) * in_a_round

        room = _remembered(in_a_round * play.turns)
        self._cards = np.zeros((room, len(play.arrays.start)), np.int32)
        self._targets, self._seen = np.zeros((room, COUNT), np.float32), 0

    def lesson_for(self, games: range) -> Lesson:
        """Choose turns from games that have yet to be played. Late ones matter most."""
        turns = len(self._squares)
        last_turns = min(int(_FEWEST_TURNS / (1 - self._random.random()) ** 2), turns)
        first_turn = turns - last_turns * (games.start > self._first_game)
        return Lesson(first_turn, np.zeros((len(games), turns, COUNT), np.float32))

    def train_on(self, paths: Paths, lesson: Lesson, games_before: int) -> None:
        if games_before < self._first_game:
            self._measure_spreads(paths)
        targets = lesson.targets[:, lesson.first_turn :]
        if not (count := targets.size // COUNT):
            return
        places = np.arange(self._seen, self._seen + count) % len(self._cards)
        self._cards[places] = paths.cards[:, lesson.first_turn : -1].reshape(count, -1)
        self._targets[places], self._seen = targets.reshape(count, -1), self._seen + count
        steps = max(round(_TIMES_STUDIED * count / _CURVE_BATCH), 1)
        batches = self._random.integers(
            min(self._seen, len(self._cards)), size=(steps, _CURVE_BATCH)
        )
        done, all_games = games_before - self._first_game, self._games - self._first_game
        rate = _rate(done, len(paths.cards), all_games)
        known = self._cards, self._targets
        study_curves(self._features, self._learner, *known, batches, rate, self._curves)

    def _measure_spreads(self, paths: Paths) -> None:
        """Each turn's luck has a mean of 0 whatever came before, so their variances add up."""
        lucks = paths.gains - paths.turn_values
        lucks[:, :-1] += paths.guesses[:, 1:]
        self._squares += np.square(lucks).sum(axis=0, where=paths.is_careless == 0)
        self._counts += (paths.is_careless == 0).sum(axis=0)
        variances = self._squares / np.maximum(self._counts, 1)
        self.distribution.spreads[1:] = np.sqrt(variances[::-1].cumsum()).clip(1)


def _remembered(turns: int) -> int:
    """Count the turns to study from, given those of a round. Long rounds age twice as fast."""
    return _ROUNDS_REMEMBERED * turns // (2 if turns > _LONG_ROUND else 1)


def untrained_value(model: Model, features: Features, width: int, seed: int) -> Network:
    """Its straight path starts as a rough count of what the open boxes and bonuses will bring."""
    weights = np.array([own.times for own in model.columns])
    most = np.array([amounts[-1] for amounts in model.amounts])
    scale = float(1.2 * max(most.mean(), 1) * (weights @ weights) ** 0.25)
    random = np.random.default_rng(seed)
    network = _with_random_weights(blank_network(features, width, scale), features, random)
    network.head[-1] = random.uniform(-0.1, 0.1, HEAD)

    counts_alone = [1 << box not in model.params.difference[:2] for box in range(len(most))]
    by_cell = np.outer(weights, USUAL_SHARE * most * counts_alone)
    network.straight[: features.first_pattern] = by_cell.ravel() / scale
    fair_chances = np.unique(features.upper_rows[:, -2])
    for column, weight in enumerate(weights):
        own = network.straight[features.first_column + column * features.in_a_column :]
        own[features.first_to_bank : features.in_a_column] = weight * features.unit / scale
        own[fair_chances] = weight * model.bonus.most / 2 / scale
    return network


def _with_random_weights(network: Network, features: Features, random: Generator) -> Network:
    cells, width = features.first_pattern, network.first.shape[1]
    network.first[:cells] = random.uniform(-0.08, 0.08, (cells, width))
    network.head[:width] = random.uniform(-1, 1, (width, HEAD)) * sqrt(2 / width)
    return network


def _learner_of(network: Network, decay: float) -> learn.Learner:
    gradient, mean, square = (blank_like(network) for _ in range(3))
    is_met = np.zeros(len(network.first), np.uint8)
    return learn.Learner(network, gradient, mean, square, is_met, float(decay))


def _rate(games_before: int, games: int, all_games: int) -> float:
    warmth = min((games_before + games) / _GAMES_TO_WARM_UP, 1)
    return _RATE * warmth * (1 - games_before / all_games)
