"""Playing for the win: exactly where the endgame is small enough, and otherwise by the estimate."""

from typing import TYPE_CHECKING

import numpy as np

from yacht_solver._array_types import Floats, Ints
from yacht_solver._engine.curves import FIRST, LENGTH
from yacht_solver._goals.bounds import points_range, short_of_certain
from yacht_solver._goals.estimate import estimated_move_shares
from yacht_solver._goals.target import ChanceValuer
from yacht_solver._goals.valuer import TOTAL, Valuation
from yacht_solver._play.scorecard import Scorecard, state_of
from yacht_solver._play.seating import Seating
from yacht_solver._tables.endgame import after_my_turn
from yacht_solver._tables.targets import expect_targets

if TYPE_CHECKING:
    from yacht_solver._engine.kernels.list_moves import Listed

MAX_DUEL_BOXES = 3


class WinValuer(ChanceValuer):
    objective = "win"

    def prepare(self, seating: Seating) -> None:
        super().prepare(seating)
        if len(seating.cards) == 2:  # A small endgame loads the kernel that the real one will use.
            card = Scorecard(self.solution.rules)
            while len(card.open_boxes) > 1:
                card = card.write(card.allowed_boxes[0], 0, spare=0)
            after_my_turn(self.solution.engine, state_of(card), state_of(card), False, 1 / 2)

    def value_moves(self, seating: Seating, children: Ints, gains: Ints) -> Valuation:
        if exact := is_exact(seating):
            shares = self._exact_shares(seating, children, gains)
        else:
            targets = self.solution.targets_for(seating.states)
            shares = estimated_move_shares(targets, seating, children, gains)

        model, rivals = self.solution.model, seating.rivals
        rival_totals = np.array([rival.total for rival in rivals])
        rival_ranges = points_range(model, np.array([state_of(rival) for rival in rivals]))
        least_to_beat, most_to_beat = ((rival_totals + each).max() for each in rival_ranges)
        least, most = ((seating.card.total or 0) + gains + n for n in points_range(model, children))
        return Valuation(
            short_of_certain(shares, most >= least_to_beat, least <= most_to_beat), exact
        )

    def prepare_batches(self) -> None:
        super().prepare_batches()
        windows = self._targets[0]
        self._widest_window = int((windows[:, FIRST] + windows[:, LENGTH]).max()) + 4

    def value_batch(self, listed: "Listed", cards: Ints, player: int) -> Floats:
        from yacht_solver._engine.kernels.weigh_chances import add_win_shares

        values = super().value_batch(listed, cards, player)
        rivals = np.delete(cards, player, axis=0).swapaxes(0, 1).copy()
        rivals[:, :, TOTAL] -= cards[player, :, TOTAL][:, None]
        steps = np.empty((2, self._widest_window), np.uint32)
        add_win_shares(self._targets, listed.children, listed.gains, rivals, steps, values)
        return values

    def _exact_shares(self, seating: Seating, children: Ints, gains: Ints) -> Floats:
        card, rivals = seating.card, seating.rivals
        expect_targets(self.solution.engine, [state_of(card)], "Solving the endgame")
        leader = max(rivals, key=lambda rival: rival.total or 0)
        tie = 1 / (1 + sum(rival.total == leader.total for rival in rivals))
        behind = (leader.total or 0) - (card.total or 0)
        states, curves = after_my_turn(
            self.solution.engine, state_of(card), state_of(leader), seating.seat > 0, tie
        )
        return curves.at(np.searchsorted(states, children), behind - gains)


def is_exact(seating: Seating) -> bool:
    longest = max(len(card.open_boxes) for card in seating.cards)
    is_short_duel = len(seating.cards) == 2 and longest <= MAX_DUEL_BOXES
    return is_short_duel or all(rival.is_full for rival in seating.rivals)
