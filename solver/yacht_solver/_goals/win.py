"""Playing for the win: exactly where the endgame is small enough, and otherwise by the estimate."""

from typing import TYPE_CHECKING

import numpy as np

from yacht_solver._array_types import Floats, Ints
from yacht_solver._duel.duel import Duel, Standing
from yacht_solver._errors import InputError
from yacht_solver._goals.bounds import points_range, short_of_certain
from yacht_solver._goals.contests import contest_of, duels_of
from yacht_solver._goals.estimate import estimated_move_shares
from yacht_solver._goals.target import ChanceValuer
from yacht_solver._goals.valuer import STATE, TOTAL, Valuation, Valuer
from yacht_solver._model.moves import ILLEGAL
from yacht_solver._model.states import decode
from yacht_solver._play.scorecard import Scorecard, state_of
from yacht_solver._play.seating import Seating
from yacht_solver._tables.reach import check_reach

if TYPE_CHECKING:
    from yacht_solver._engine.kernels.list_moves import Listed


class WinValuer(ChanceValuer):
    objective = "win"

    def prepare_tables(self, seating: Seating) -> None:
        if len(seating.cards) > 2 or not duels_of(self.solution).stored():
            super().prepare_tables(seating)

    def prepare(self, seating: Seating) -> None:
        super().prepare(seating)
        if len(seating.cards) == 2:  # A small endgame loads the kernels that the real one will use.
            card = Scorecard(self.solution.rules)
            while len(card.open_boxes) > 1:
                card = card.write(card.allowed_boxes[0], 0, spare=0)
            self.exact_shares(Seating((card, card)))

    def exact_shares(self, seating: Seating, at_any_cost: bool = False) -> Floats | None:
        """After each legal move; None if that isn't known, and would be slow to work out."""
        if (contest := contest_of(seating)) is None:
            if at_any_cost:
                raise InputError("Only two players can be solved exactly. Take the estimate.")
            return None
        children, _, gains = self.solution.model.moves.from_state(contest.states[0])
        is_legal, duels = children != ILLEGAL, duels_of(self.solution)
        after = Standing(children[is_legal], contest.totals[0] + gains[is_legal])
        if (shares := duels.known(contest, after)) is not None:
            return shares
        if is_last_to_play := all(rival.is_full for rival in seating.rivals):
            check_reach(self.solution.model, [contest.states[0]])
        is_wanted = at_any_cost or is_last_to_play or duels.is_quick(contest)
        return duels.solve(contest, after) if is_wanted else None

    def value_moves(self, seating: Seating, children: Ints, gains: Ints) -> Valuation:
        shares = self.exact_shares(seating)
        if not (exact := shares is not None):
            targets = self.solution.targets_for(seating.states)
            shares = estimated_move_shares(targets, seating, children, gains)
        assert shares is not None

        model, rivals = self.solution.model, seating.rivals
        rival_totals = np.array([rival.total for rival in rivals])
        rival_ranges = points_range(model, np.array([state_of(rival) for rival in rivals]))
        least_to_beat, most_to_beat = ((rival_totals + each).max() for each in rival_ranges)
        least, most = ((seating.card.total or 0) + gains + n for n in points_range(model, children))
        return Valuation(
            short_of_certain(shares, most >= least_to_beat, least <= most_to_beat), exact
        )

    def prepare_batches(self, players: int) -> None:
        is_a_duel = players == 2 and self.goal.kind == "win"
        self._duel = duels_of(self.solution).stored() if is_a_duel else None
        if self._duel:
            Valuer.prepare_batches(self, players)
            return
        super().prepare_batches(players)
        self._widest_window = self.solution.whole_targets().widest + 4

    def value_batch(self, listed: "Listed", cards: Ints, player: int) -> Floats:
        from yacht_solver._engine.kernels.weigh_chances import POINTS_FOR_CERTAINTY, add_win_shares

        values = super().value_batch(listed, cards, player)
        if self._duel:
            shares = self._stored_shares(self._duel, listed, cards[player], cards[1 - player])
            values[listed.children != ILLEGAL] += POINTS_FOR_CERTAINTY * shares
            return values
        rivals = np.delete(cards, player, axis=0).swapaxes(0, 1).copy()
        rivals[:, :, TOTAL] -= cards[player, :, TOTAL][:, None]
        steps = np.empty((2, self._widest_window), np.uint32)
        add_win_shares(self._targets, listed.children, listed.gains, rivals, steps, values)
        return values

    def _stored_shares(self, duel: Duel, listed: "Listed", mine: Ints, rival: Ints) -> Floats:
        """The games of a batch are all at the same step."""
        filled, *_ = decode(
            self.solution.model.space.arrays, np.array([mine[0], rival[0]])[:, STATE]
        )
        step = int(np.bitwise_count(filled).sum())
        games, moves = np.nonzero(listed.children != ILLEGAL)
        after = Standing(
            listed.children[games, moves], mine[games, TOTAL] + listed.gains[games, moves]
        )
        shares = duel.shares(step + 1, step % 2, after, Standing(*rival[games].T))
        assert shares is not None, "The whole table has every game."
        return shares
