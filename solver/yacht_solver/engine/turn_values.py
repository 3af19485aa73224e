"""The recurrence of a turn, in NumPy. `plan.py` is its compiled twin.

With `box(h, r)` the value of hand h in its best box, and r rerolls left:

    hand[0](h) = box(h, 0)
    keep[r](k) = the mean of keep[r](k + one die) over the six faces, down from hand[r - 1]
    hand[r](h) = the maximum of box(h, r), and of keep[r](k) over all k within h

The turn is worth the mean of the last `hand` over the first roll.
"""

import numpy as np

from yacht_solver.rules import legal
from yacht_solver.rules.lattice import best_of
from yacht_solver.rules.model import Model
from yacht_solver.rules.ties import TIE, keeps_in_order, preferred
from yacht_solver.types import Floats, Ints


class TurnValues:
    """The value of every keep and hand, given the value of every entry (-inf if illegal).

    The values may have a second axis, of lanes. It saves time to name the `boxes` that are open in
    any of them. An *option* is a number: an entry's, or that of a keep after all the entries.
    """

    def __init__(
        self, model: Model, entry_values: Floats, spare: int, boxes: Ints | slice = slice(None)
    ) -> None:
        self._model, self._spare, self._boxes = model, spare, boxes
        self.first_keep, self.most_rerolls = len(entry_values), model.rolls + spare - 1
        self._entries, self._keeps = entry_values, [entry_values[:0]]
        for rerolls in range(self.most_rerolls):
            self._keeps.append(model.lattice.average(self._hands(rerolls, self._served(rerolls))))

    def before_rolling(self, rerolls: int | None = None) -> Floats:
        """What the turn is worth; or what one is that starts with fewer `rerolls`."""
        rerolls = self.most_rerolls if rerolls is None else rerolls
        return self._model.lattice.first_roll(self._hands(rerolls, self._model.scoring.served(1)))

    def entries(self, rerolls: int, hands: int | slice = slice(None)) -> Ints:
        """[hand, box]: the option of filling that box, with so many rerolls left."""
        own = self._model.entries.hand_entry[self._served(rerolls), hands]
        by_box: Ints = own + self._first_entry(rerolls)
        return by_box

    def options(self, rerolls: int) -> Floats:
        """The value of each entry, and then, if any rerolls are left, of each keep."""
        return np.concatenate([self._entries, self._keeps[rerolls]])

    def choices(
        self, rerolls: int, tolerance: float = TIE, averages: "TurnValues | None" = None
    ) -> Ints:
        """The `preferred` option of each hand."""
        options = self.entries(rerolls).T
        if rerolls:
            options = np.vstack([options, self.first_keep + keeps_in_order(self._model.lattice)])
        by_average = averages.options(rerolls)[options] if averages else None
        best = preferred(self.options(rerolls)[options], tolerance, by_average)
        chosen: Ints = options[best.T, np.arange(options.shape[1])].T
        return chosen

    def _first_entry(self, rerolls: int) -> int:
        """Of those that end the turn with so many rerolls left."""
        return legal.spare_after(self._model.params, self._spare, rerolls) * len(
            self._model.entries
        )

    def _served(self, rerolls: int) -> int:
        return self._model.scoring.served(self.most_rerolls + 1 - rerolls)

    def _hands(self, rerolls: int, served: int) -> Floats:
        model = self._model
        # Keeping a whole hand stands in for scoring now, unless scoring sooner is worth more.
        if rerolls and not (model.params.most_spare or served):
            return model.lattice.best_parts(self._keeps[rerolls])
        first = self._first_entry(rerolls)
        now = best_of(self._entries[first:], model.entries.box_entry[served, self._boxes])
        return np.maximum(now, model.lattice.best_parts(self._keeps[rerolls])) if rerolls else now
