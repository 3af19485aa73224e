"""One turn from one state, in NumPy: the twin of `plan.py`, which has the recurrence."""

import numpy as np

from yacht_solver._array_types import Floats, Ints
from yacht_solver._model import legal
from yacht_solver._model.model import Model


class TurnValues:
    """The value of every keep and hand, given the value of every move (-inf if illegal).

    An *option* is a number: a move's, or that of a keep after all the moves.
    """

    def __init__(self, model: Model, move_values: Floats, spare: int) -> None:
        self._model, self._spare, self._options = model, spare, [move_values]
        self.first_keep, self.most_rerolls = len(move_values), model.rolls + spare - 1
        for rerolls in range(self.most_rerolls):
            keep_values = model.lattice.average(self.hands(rerolls))
            self._options.append(np.concatenate([move_values, keep_values]))

    def moves(self, rerolls: int, hands: int | slice = slice(None)) -> Ints:
        """[hand, box]: the option of filling that box, with so many rerolls left."""
        moves = self._model.moves
        first = legal.spare_after(self._model.law, self._spare, rerolls) * len(moves)
        by_box: Ints = moves.hand_move[int(rerolls == self.most_rerolls), hands]
        return by_box + first if first else by_box

    def hands(self, rerolls: int) -> Floats:
        """The value of each hand's best option."""
        model, values, by_hand = self._model, self._options[rerolls], []
        if rerolls:
            by_hand.append(values[self.first_keep :].take(model.lattice.parts))
        # Keeping a whole hand stands in for scoring now, unless scoring sooner is worth more.
        if not rerolls or model.law.most_spare or model.scoring.has_served:
            by_hand.append(values.take(self.moves(rerolls).T))
        best: Floats = np.maximum.reduce(np.concatenate(by_hand) if by_hand[1:] else by_hand[0])
        return best

    def options(self, rerolls: int) -> Floats:
        """The value of each move, and then, if any rerolls are left, of each keep."""
        return self._options[rerolls]
