"""One turn from one state, in NumPy: the twin of `_kernels/turn.py`, which has the recurrence."""

import numpy as np

from yacht_solver._arrays.moves import Moves
from yacht_solver._rules.lattice import Floats


class Turn:
    """The value of every keep and hand, given the value of every move (-inf if illegal).

    `keeps[r]` is by keep, with r rerolls left. Keeping a whole hand is never better than the best
    of its other options, so it stands in for scoring now.
    """

    def __init__(self, moves: Moves, move_values: Floats, rerolls: int) -> None:
        lattice = moves.rules._lattice
        self.move_values = move_values
        self.keeps: dict[int, Floats] = {}
        self._lattice = lattice
        self._boxes: Floats = np.maximum.reduce(move_values.take(moves.hand_move.T))
        for left in range(1, rerolls + 1):
            self.keeps[left] = lattice.average(self.hands(left - 1))

    def hands(self, rerolls: int) -> Floats:
        if not rerolls:
            return self._boxes
        best: Floats = np.maximum.reduce(self.keeps[rerolls].take(self._lattice.parts))
        return best
