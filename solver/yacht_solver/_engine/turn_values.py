"""One turn from one state, in NumPy: the twin of `kernels/passes.py`, which has the recurrence."""

import numpy as np

from yacht_solver._array_types import Floats
from yacht_solver._model.model import Model


class TurnValues:
    """The value of every keep and hand, given the value of every move (-inf if illegal).

    Keeping a whole hand is never better than the best of its other options, so it stands in for
    scoring now.
    """

    def __init__(self, model: Model, move_values: Floats) -> None:
        self._model, self._options = model, [move_values]
        for rerolls in range(1, model.rolls):
            keep_values = model.lattice.average(self.hands(rerolls - 1))
            self._options.append(np.concatenate([move_values, keep_values]))

    def hands(self, rerolls: int) -> Floats:
        """The value of each hand's best option."""
        moves, values = self._model.moves, self._options[rerolls]
        if rerolls:
            by_hand = values[len(moves) :].take(self._model.lattice.parts)
        else:
            by_hand = values.take(moves.hand_move.T)
        best: Floats = np.maximum.reduce(by_hand)
        return best

    def options(self, rerolls: int) -> Floats:
        """The value of each move, and then, if any rerolls are left, of each keep."""
        return self._options[rerolls]
