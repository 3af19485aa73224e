"""Learning a value and its distribution by self-play, and measuring how well it plays.

This is TD(λ) on afterstates (Sutton, 1988), with the exact mean over a turn in place of its dice.

Training goes in rounds. While the other threads play a round's games by a copy of the network, two
study the round before. So they meet only once a round, and the result doesn't depend on how many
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
from yacht_solver.values.learned.distribution import Distribution
from yacht_solver.values.learned.features import Features
from yacht_solver.values.learned.kernels.play_games import play_games
from yacht_solver.values.learned.kernels.workspace import Paths, new_paths
from yacht_solver.values.learned.network import Network
from yacht_solver.values.learned.ordinary_play import GROUP, add_ordinary_players
from yacht_solver.values.learned.self_play import SelfPlay, copied
from yacht_solver.values.learned.trainers import (
    DistributionTrainer,
    Lesson,
    ValueTrainer,
    untrained_value,
)
from yacht_solver.values.noise import PlayStyle

_TURNS_IN_A_ROUND = 1200
_SLIPS = 0.1  # So that poor cards are valued well too.

_CARELESSNESS = (0.15, 0.3, 0.5, 0.75, 1.0, 1.1, 2.0)
_ERROR = 2  # Times the standard deviation of a turn's TD error.
_TRAINING, _MEASURING = range(2)  # Streams of dice.


class Measure(NamedTuple):
    mean: float
    standard_error: float
    error: float


class Trained(NamedTuple):
    network: Network
    distribution: Distribution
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
        few = 3 * _games_in_a_round(play)
        _learned(model, play, untrained_value(model, features, 64, 0), few, 0, workers)

    start = time.perf_counter()
    network = untrained_value(model, features, _width_for(games * play.turns), seed)
    with engine.workers(job.task, _tasks_in(play, games)) as workers:
        distribution = _learned(model, play, network, games, seed, workers)
    seconds = time.perf_counter() - start

    network.first[:] = network.first.astype(np.float16)  # What is measured is what is stored.
    for_the_mean, for_a_robot = (
        _in_groups(games // n, most) for n, most in ((10, 2500), (50, 400))
    )
    total = for_the_mean + len(_CARELESSNESS) * for_a_robot
    with engine.workers("Measuring it", total) as workers:
        measure = _calibrated(play, network, for_the_mean, seed, workers)
        losses = _careless_losses(play, network, measure.mean, for_a_robot, seed, workers)
    return Trained(network, distribution, measure, losses, seconds)


def _calibrated(
    play: SelfPlay, network: Network, groups: int, seed: int, workers: Workers
) -> Measure:
    """Measure a network, and change it so that its guesses are right on average at every turn.

    A *TD error* is a turn's exact value less the network's guess at its card. The first guess and
    all the TD errors add up to the policy's mean, with no die's luck in it. Adding the same to all
    cards with so many turns left changes no move.
    """

    def facts(paths: Paths) -> Floats:
        return np.column_stack([paths.guesses[:, 0], paths.turn_values - paths.guesses])

    by_game = _of_games(facts, play, network, PlayStyle(), groups, seed, workers).astype(float)
    means, td_errors = by_game.sum(axis=1), by_game[:, 1:]
    first = play.arrays.features.first_turns + 1
    still_to_come = td_errors.mean(axis=0)[::-1].cumsum()
    network.straight[first : first + play.turns] += still_to_come / network.scale
    standard_error = means.std(ddof=1) / sqrt(len(means))
    error = _ERROR * sqrt(td_errors.var(axis=0).mean())
    return Measure(float(means.mean()), float(standard_error), error)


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
        return facts(play.games(network, rollout, range(GROUP * chunk.start, GROUP * chunk.stop)))

    return np.concatenate(workers.over(of_some, groups, most=4))


def _in_groups(games: int, most: int) -> int:
    return min(max(games // GROUP, 16), most)


def _width_for(turns: int) -> int:
    """Only long training fills a wider network."""
    return 256 if turns > 7_000_000 else 128


def _games_in_a_round(play: SelfPlay) -> int:
    """One group may be a single vector's work, which would leave a second core idle."""
    return GROUP * max(round(_TURNS_IN_A_ROUND / play.turns / GROUP), 2)


def _tasks_in(play: SelfPlay, games: int) -> int:
    return games // CURVE_LANES + 2 * games // _games_in_a_round(play)


def _learned(
    model: Model,
    play: SelfPlay,
    network: Network,
    games: int,
    seed: int,
    workers: Workers,
) -> Distribution:
    """Train the `network`, and return its distribution."""
    in_a_round = _games_in_a_round(play)
    for_players, for_values, for_curves = np.random.default_rng([seed, _TRAINING]).spawn(3)
    values = ValueTrainer(play, network, games, in_a_round, for_values)
    curves = DistributionTrainer(
        play, max(network.first.shape[1] // 2, 64), games, in_a_round, for_curves
    )
    rollout = play.rollout(PlayStyle(), seed, _TRAINING)._replace(slips=_SLIPS)
    distribution = curves.distribution
    snapshot = copied(network), distribution._replace(network=copied(distribution.network))

    def play_some(numbers: range, rows: range, paths: Paths, lesson: Lesson) -> None:
        play.fill(snapshot[0], rollout, numbers, rows, paths)
        play.curve_targets(*snapshot, paths, rows, *lesson)

    def rounds() -> Iterator[Stage]:
        studying: list[Callable[[], None]] = []
        for first in range(0, games + in_a_round, in_a_round):
            numbers = range(first, min(first + in_a_round, games))
            paths, rows = new_paths(play.arrays, len(numbers)), range(len(numbers))
            lesson = curves.lesson_for(numbers)
            if rows:
                add_ordinary_players(model, paths, for_players)
            copied(network, snapshot[0])
            copied(distribution.network, snapshot[1].network)
            lanes = [rows[n : n + CURVE_LANES] for n in rows[::CURVE_LANES]]
            tasks = [partial(play_some, numbers, each, paths, lesson) for each in lanes]
            yield Stage(partial(_do, [*tasks, *studying]), len(studying) + len(tasks), most=1)
            studying = [
                partial(values.train_on, paths, first),
                partial(curves.train_on, paths, lesson, first),
            ]

    workers.through(rounds())
    return distribution


def _do(tasks: list[Callable[[], None]], one: slice) -> None:
    tasks[one.start]()
