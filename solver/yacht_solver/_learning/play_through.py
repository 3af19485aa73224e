"""Playing many games to their ends with a policy, a batch at a time, with every option priced."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from yacht_solver._array_types import Floats, Ints
from yacht_solver._errors import InputError
from yacht_solver._learning.batch import Batch, Observations
from yacht_solver._tables.solution import Solution

_GAMES_AT_ONCE = 2**14


class Round(NamedTuple):
    """One decision in each of the games that are still going."""

    batch: Batch
    games: Ints  # Their numbers.
    seen: Observations
    values: Floats
    actions: Ints
    gains: Ints


def play_through(
    solution: Solution, choose: Callable[[Batch, Floats], ArrayLike], games: int, seed: int
) -> Iterator[Round]:
    random = np.random.default_rng(seed)
    for first in range(0, games, _GAMES_AT_ONCE):
        numbers = np.arange(first, min(first + _GAMES_AT_ONCE, games))
        batch = Batch(solution.rules, len(numbers))
        batch.restart(slice(None), random)
        while len(batch):
            seen, values = batch.observations(), batch.option_values(solution)
            actions = batch.checked(choose(batch, values))
            if (is_illegal := np.isnan(values[np.arange(len(batch)), actions])).any():
                row = is_illegal.argmax()
                where = ", ".join(f"{fact}={column[row].tolist()}" for fact, column in seen.items())
                raise InputError(
                    f"The policy chose action {actions[row]} for {where}, where it is not legal. "
                    'Choose among those that "action_mask" marks.'
                )
            yield Round(batch, numbers, seen, values, actions, batch.play(actions, random))
            numbers = numbers[~batch.is_over]
            batch.drop_finished()
