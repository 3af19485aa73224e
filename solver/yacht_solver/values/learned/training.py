"""Learning a value from nothing by self-play, and measuring how well it plays.

This is TD(λ) on afterstates (Sutton, 1988), with the exact mean over a turn in place of its dice.

Training goes in rounds. While the other threads play a round's games by a copy of the network, one
studies the round before. So they meet only once a round, and the result doesn't depend on how many
there are.
"""

import time
from collections.abc import Callable, Iterator
from functools import partial
from math import sqrt
from typing import NamedTuple

import numpy as np

from yacht_solver.engine import cost
from yacht_solver.engine.engine import Engine
from yacht_solver.engine.kernels.jit import is_compiled
from yacht_solver.engine.kernels.lanes import CURVE_LANES
from yacht_solver.engine.workers import Stage, Workers, thread_count
from yacht_solver.rules.model import Model
from yacht_solver.types import Floats
from yacht_solver.values.learned.features import Features
from yacht_solver.values.learned.kernels import learn
from yacht_solver.values.learned.kernels.forward_pass import new_pass
from yacht_solver.values.learned.kernels.play_games import Paths, new_paths, play_games
from yacht_solver.values.learned.network import HEAD, Network
from yacht_solver.values.learned.self_play import SelfPlay, blank_network, copied
from yacht_solver.values.noise import PlayStyle

_TURNS_IN_A_ROUND = 1200
_ROUNDS_REMEMBERED = 3  # Older targets are out of date, and do much harm.
_TIMES_STUDIED = 3
_BATCH = 256
_RATE, _GAMES_TO_WARM_UP = 2e-3, 300  # Then the rate falls in a straight line to nothing.
_TRACE = 0.65  # This is λ.
_SLIPS = 0.1  # So that poor cards are valued well too.

_GROUP = 16  # Games. The lanes of any processor divide it.
_CARELESSNESS = (0.15, 0.3, 0.5, 0.75, 1.0, 1.1, 2.0)
_ERROR = 2  # Times the root mean square of a turn's TD error.
_TRAINING, _MEASURING = range(2)  # Streams of dice.


class Measure(NamedTuple):
    mean: float
    standard_error: float
    error: float


class Trained(NamedTuple):
    network: Network
    measure: Measure
    careless_losses: list[tuple[float, float]]
    seconds: float


def train(engine: Engine, features: Features, games: int, seed: int) -> Trained:
    model, play = engine.model, SelfPlay(engine.model, features)
    job, threads = cost.learning_job(model, games), thread_count(engine.threads)
    compiling = 0 if is_compiled(play_games) else cost.LEARNING_COMPILE
    if (wait := 1.25 * job.seconds / min(threads, 4) + compiling) >= 2:
        engine.reporter.announce(
            f"{job.task} from {games:,} games takes about {wait:.0f} s. This is done only once."
        )
    with engine.workers() as workers:  # So that compiling is not timed.
        workers.through(_rounds(play, _untrained(model, features, 64, 0), _GROUP, 0))

    network, start = _untrained(model, features, _width_for(games), seed), time.perf_counter()
    with engine.workers(job.task, _tasks_in(play, games)) as workers:
        workers.through(_rounds(play, network, games, seed))
    seconds = time.perf_counter() - start

    network.first[:] = network.first.astype(np.float16)  # What is measured is what is stored.
    for_the_mean, for_a_robot = (
        _in_groups(games // n, most) for n, most in ((10, 2500), (50, 400))
    )
    total = for_the_mean + len(_CARELESSNESS) * for_a_robot
    with engine.workers("Measuring it", total) as workers:
        measure = measured(play, network, for_the_mean, seed, workers)
        losses = _careless_losses(play, network, measure.mean, for_a_robot, seed, workers)
    return Trained(network, measure, losses, seconds)


def measured(play: SelfPlay, network: Network, groups: int, seed: int, workers: Workers) -> Measure:
    """A *TD error* is a turn's exact value less the network's guess at its card.

    The first guess and all the TD errors add up to the policy's mean, with no die's luck in it.
    """

    def facts(paths: Paths) -> Floats:
        td_errors = paths.turn_values.astype(float) - paths.guesses
        means = paths.guesses[:, 0] + td_errors.sum(axis=1)
        return np.column_stack([means, np.square(td_errors).mean(axis=1)])

    means, squares = _of_games(facts, play, network, PlayStyle(), groups, seed, workers).T
    standard_error = means.std(ddof=1) / sqrt(len(means))
    return Measure(float(means.mean()), float(standard_error), _ERROR * sqrt(squares.mean()))


def _careless_losses(
    play: SelfPlay, network: Network, best: float, groups: int, seed: int, workers: Workers
) -> list[tuple[float, float]]:
    """Measure what each carelessness loses. This is done now, since a phone couldn't."""
    losses = [(0.0, 0.0)]
    for carelessness in _CARELESSNESS:
        style = PlayStyle.careless(carelessness, best, play.turns)
        scores = _of_games(
            lambda own: own.gains.sum(axis=1), play, network, style, groups, seed, workers
        )
        losses.append((carelessness, max(best - float(scores.mean()), losses[-1][1] + 1e-6)))
    return losses


def _of_games(
    facts: Callable[[Paths], np.ndarray],
    play: SelfPlay,
    network: Network,
    style: PlayStyle,
    groups: int,
    seed: int,
    workers: Workers,
) -> np.ndarray:
    rollout = play.rollout(style, seed, _MEASURING)

    def of_some(chunk: slice) -> np.ndarray:
        return facts(play.games(network, rollout, range(_GROUP * chunk.start, _GROUP * chunk.stop)))

    return np.concatenate(workers.over(of_some, groups, most=4))


def _in_groups(games: int, most: int) -> int:
    return min(max(games // _GROUP, 16), most)


def _width_for(games: int) -> int:
    """Only long training fills a wider network."""
    return 256 if games > 250_000 else 128


def _games_in_a_round(play: SelfPlay) -> int:
    return _GROUP * max(round(_TURNS_IN_A_ROUND / play.turns / _GROUP), 1)


def _tasks_in(play: SelfPlay, games: int) -> int:
    return games // CURVE_LANES + games // _games_in_a_round(play)


def _rounds(play: SelfPlay, network: Network, games: int, seed: int) -> Iterator[Stage]:
    """Yield the rounds of training, each of which changes the `network`."""
    features, in_a_round = play.arrays.features, _games_in_a_round(play)
    trainer = _Trainer(play, network, games, seed)
    rollout = play.rollout(PlayStyle(), seed, _TRAINING)._replace(slips=_SLIPS)
    snapshot, studying = copied(network, features), list[Callable[[], None]]()
    for first in range(0, games + in_a_round, in_a_round):
        numbers = range(first, min(first + in_a_round, games))
        paths, rows = new_paths(play.arrays, len(numbers)), range(len(numbers))
        playing = partial(play.fill, copied(network, features, snapshot), rollout, numbers)
        tasks = [partial(playing, rows[n : n + CURVE_LANES], paths) for n in rows[::CURVE_LANES]]
        yield Stage(partial(_do, [*studying, *tasks]), len(studying) + len(tasks), most=1)
        studying = [partial(trainer.train_on, paths, first)]


def _do(tasks: list[Callable[[], None]], one: slice) -> None:
    tasks[one.start]()


class _Trainer:
    def __init__(self, play: SelfPlay, network: Network, games: int, seed: int) -> None:
        self._features, self._games, width = play.arrays.features, games, network.first.shape[1]
        self._random = np.random.default_rng([seed, _TRAINING])
        gradient, mean, square = (blank_network(self._features, width) for _ in range(3))
        is_met = np.zeros(self._features.rows, np.uint8)
        self._learner = learn.Learner(network, gradient, mean, square, is_met)
        room = _ROUNDS_REMEMBERED * _games_in_a_round(play) * play.turns
        cards = np.zeros((room, len(play.arrays.start)), np.int32)
        self._buffer = learn.ReplayBuffer(cards, np.zeros(room, np.float32))
        self._work = new_pass(self._features, width, cards=3)

    def train_on(self, paths: Paths, games_before: int) -> None:
        games, turns = paths.gains.shape
        learn.remember(paths, _TRACE, self._buffer, games_before * turns)
        known = min((games_before + games) * turns, len(self._buffer.targets))
        steps = max(round(_TIMES_STUDIED * games * turns / _BATCH), 1)
        batches = self._random.integers(known, size=(steps, _BATCH))
        warmth = min((games_before + games) / _GAMES_TO_WARM_UP, 1)
        rate = _RATE * warmth * (1 - games_before / self._games)
        learn.study(self._features, self._learner, self._buffer, batches, rate, self._work)


def _untrained(model: Model, features: Features, width: int, seed: int) -> Network:
    """Its straight path starts as a rough count of what the open boxes and bonuses will bring."""
    weights = np.array([own.times for own in model.columns])
    most = np.array([amounts[-1] for amounts in model.amounts])
    scale = float(1.2 * max(most.mean(), 1) * (weights @ weights) ** 0.25)
    network, random = blank_network(features, width, scale), np.random.default_rng(seed)
    cells = features.first_pattern
    network.first[:cells] = random.uniform(-0.08, 0.08, (cells, width))
    network.head[:width] = random.uniform(-1, 1, (width, HEAD)) * sqrt(2 / width)
    network.head[-1] = random.uniform(-0.1, 0.1, HEAD)

    counts_alone = [1 << box not in model.params.difference[:2] for box in range(len(most))]
    network.straight[:cells] = np.outer(weights, 0.55 * most * counts_alone).ravel() / scale
    fair_chances = np.unique(features.upper_rows[:, -2])
    for column, weight in enumerate(weights):
        own = network.straight[features.first_column + column * features.in_a_column :]
        own[features.first_to_bank : features.in_a_column] = weight * features.unit / scale
        own[fair_chances] = weight * model.bonus.most / 2 / scale
    return network
