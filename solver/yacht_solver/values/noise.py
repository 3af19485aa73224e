"""How a careless player sees an entry. The kernels' twin is in `value_entries.py`.

What is left for later counts for too little. Each card also has a row of noise, by which some boxes
seem more worth chasing than they are, as jackpots always do.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from yacht_solver.types import Floats, Ints

NOISE_ROWS = 1021  # A card's row is a number that follows from it, modulo this.

_JACKPOT = 2  # Times the mean points in a box.
_BIAS, _LEAST_DISCOUNT = 0.9, 0.001  # The first is for a carelessness of 1.


class PlayStyle(NamedTuple):
    """By default, it sees entries as they are."""

    bias: float = 0.0
    jackpot: float = 0.0
    discount: float = 1.0  # What later turns count for.
    is_random: bool = False  # Then it sees nothing at all.

    @staticmethod
    def careless(carelessness: float, mean_score: float, turns: int) -> "PlayStyle":
        bias = _BIAS * carelessness
        return PlayStyle(bias, _JACKPOT * mean_score / turns, max(1 - bias, _LEAST_DISCOUNT))

    def seen(self, noise: Floats, gains: Ints, later: Floats) -> Floats:
        appeal = np.where(gains >= self.jackpot, 1, noise)
        return np.asarray(gains * np.exp(self.bias * appeal) + self.discount * later)


GREEDY, AT_RANDOM = PlayStyle(discount=0.0), PlayStyle(discount=0.0, is_random=True)


@cache
def noise_for(boxes: int) -> Floats:
    """Return [noise row, box]: a fixed random number from 0 to 1."""
    from random import Random  # It would add to the start of every query.

    random = Random(0)
    return np.array([random.random() for _ in range(NOISE_ROWS * boxes)]).reshape(NOISE_ROWS, boxes)
