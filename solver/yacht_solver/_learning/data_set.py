"""Positions from play, with the value of every option."""

from collections.abc import Iterator

import numpy as np

from yacht_solver._array_types import Floats, Ints
from yacht_solver._errors import InputError, quoted, whole_number
from yacht_solver._learning.batch import Batch, Observations
from yacht_solver._learning.play_through import play_through
from yacht_solver._play.players import checked_seed
from yacht_solver._tables.solution import Solution

MAX_GAMES = 10**9

_TYPES = {"game": np.int32, "filled": np.int32, "dice": np.int8, "armed": np.int8, "values": float}


def sample_moves(
    solution: Solution, games: int, seed: int, random_share: float
) -> Iterator[Observations]:
    games, seed = whole_number(games, "games", 1, MAX_GAMES), checked_seed(seed)
    if not (isinstance(random_share, int | float) and 0 <= random_share <= 1):
        raise InputError(f"The share of random moves can't be {quoted(random_share)}. Give 0 to 1.")
    random = np.random.default_rng([seed, 1])

    def choose(batch: Batch, values: Floats) -> Ints:
        actions, rows = batch.best_actions(values), random.random(len(batch)) < random_share
        lots = np.where(np.isnan(values[rows]), -1, random.random(values[rows].shape))
        actions[rows] = lots.argmax(axis=1)
        return actions

    def pieces() -> Iterator[Observations]:
        for played in play_through(solution, choose, games, seed):
            chosen = {"action": played.actions, "best": played.batch.best_actions(played.values)}
            columns = {"game": played.games, **played.seen, **chosen, "values": played.values}
            yield {name: each.astype(_TYPES.get(name, np.int16)) for name, each in columns.items()}

    return pieces()
