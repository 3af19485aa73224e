"""How a careless player sees a move. The kernels' twin is in `value_moves.py`.

What is left for later counts for too little. By the whim of the turn, some boxes seem more worth
chasing than they are, as jackpots always do.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from yacht_solver.types import Floats, Ints

WHIMS = 1021  # A card's are those of a number that follows from it, modulo this.

_JACKPOT = 2  # Times the mean points in a box.
_BIAS, _LEAST_FORESIGHT = 0.9, 0.001  # The first is for a carelessness of 1.


class Manner(NamedTuple):
    """By default, it sees moves as they are."""

    bias: float = 0.0
    jackpot: float = 0.0
    foresight: float = 1.0  # What later turns count for.
    is_random: bool = False  # Then it sees nothing at all.

    @staticmethod
    def careless(carelessness: float, mean_score: float, turns: int) -> "Manner":
        bias = _BIAS * carelessness
        return Manner(bias, _JACKPOT * mean_score / turns, max(1 - bias, _LEAST_FORESIGHT))

    def seen(self, whims: Floats, gains: Ints, later: Floats) -> Floats:
        lure = np.where(gains >= self.jackpot, 1, whims)
        return np.asarray(gains * np.exp(self.bias * lure) + self.foresight * later)


GREEDY, AT_RANDOM = Manner(foresight=0.0), Manner(foresight=0.0, is_random=True)


@cache
def whims_for(boxes: int) -> Floats:
    """[whim, box], from 0 to 1."""
    from random import Random  # It would add to the start of every query.

    random = Random(0)
    return np.array([random.random() for _ in range(WHIMS * boxes)]).reshape(WHIMS, boxes)
