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
        lattice = model.lattice
        self._options = [move_values]
        hand_values = np.maximum.reduce(move_values.take(model.moves.hand_move.T))
        for rerolls in range(1, model.rolls):
            keep_values = lattice.average(hand_values)
            self._options.append(np.concatenate([move_values, keep_values]))
            if rerolls < model.rolls - 1:
                hand_values = np.maximum.reduce(keep_values.take(lattice.parts))

    def options(self, rerolls: int) -> Floats:
        """The value of each move, and then, if any rerolls are left, of each keep."""
        return self._options[rerolls]
