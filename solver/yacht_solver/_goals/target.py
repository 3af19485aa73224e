"""Playing for a final score of at least so much."""

from typing import TYPE_CHECKING

import numpy as np

from yacht_solver._array_types import Floats, Ints
from yacht_solver._engine.curves import CERTAIN
from yacht_solver._goals.bounds import points_range, short_of_certain
from yacht_solver._goals.valuer import TOTAL, Valuation, Valuer
from yacht_solver._play.scorecard import Scorecard, state_of
from yacht_solver._play.seating import Seating

if TYPE_CHECKING:
    from yacht_solver._engine.kernels.list_moves import Listed


class ChanceValuer(Valuer):
    """A goal that is worked out from the target table."""

    tolerance = 1 / CERTAIN

    def prepare_tables(self, seating: Seating) -> None:
        self.solution.targets_for(seating.states)

    def prepare_batches(self, players: int) -> None:
        super().prepare_batches(players)
        self._targets = self.solution.whole_targets().arrays()


class TargetValuer(ChanceValuer):
    objective = "target"

    def chance(self, card: Scorecard) -> float:
        """Before rolling."""
        return float(self._chances(card, np.array([state_of(card)]), np.zeros(1, int))[0])

    def value_moves(self, seating: Seating, children: Ints, gains: Ints) -> Valuation:
        return Valuation(self._chances(seating.card, children, gains))

    def value_batch(self, listed: "Listed", cards: Ints, player: int) -> Floats:
        from yacht_solver._engine.kernels.weigh_chances import add_target_chances

        values = super().value_batch(listed, cards, player)
        needs = (self.goal.target or 0) - cards[player, :, TOTAL]
        add_target_chances(self._targets, listed.children, listed.gains, needs, values)
        return values

    def _chances(self, card: Scorecard, states: Ints, gains: Ints) -> Floats:
        need = (self.goal.target or 0) - (card.total or 0)
        chances = self.solution.targets_for([state_of(card)]).chances(states, need - gains)
        least, most = points_range(self.solution.model, states)
        return short_of_certain(chances, gains + most >= need, gains + least < need)
