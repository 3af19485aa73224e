"""Playing for the win: exactly where the endgame is small enough, and otherwise by the estimate."""

from collections.abc import Iterable
from contextlib import suppress

import numpy as np

from yacht_solver._duel.endgames import Contest
from yacht_solver._duel.strips import Duel, Tallies
from yacht_solver._engine.cost import check_reach
from yacht_solver._engine.curves import POINTS_FOR_CERTAINTY, StoredCurves
from yacht_solver._errors import InputError
from yacht_solver._goals.valuers import (
    STATE,
    TOTAL,
    ChanceValuer,
    Valuation,
    Valuer,
    points_range,
    short_of_certain,
)
from yacht_solver._model.moves import ILLEGAL, Listed
from yacht_solver._model.states import decode
from yacht_solver._play.scorecard import Scorecard, open_count, state_of
from yacht_solver._play.seating import Seating, turns_to_come
from yacht_solver._types import Floats, Ints


class WinValuer(ChanceValuer):
    objective = "win"

    def prepare_tables(self, seating: Seating) -> None:
        if len(seating.cards) > 2 or not self.solution.duels.stored():
            super().prepare_tables(seating)

    def prepare(self, seating: Seating) -> None:
        super().prepare(seating)
        if len(seating.cards) == 2:  # A small endgame loads the kernels that the real one will use.
            card = Scorecard(self.solution.rules)
            while len(card.open_boxes) > 2:
                card = card.write(card.allowed_boxes[0], 0, spare=0)
            self.exact_shares(Seating((card, card)))

    def exact_shares(self, seating: Seating, at_any_cost: bool = False) -> Floats | None:
        """After each legal move; None if that isn't known, and would be slow to work out."""
        if (contest := contest_of(seating)) is None:
            if at_any_cost:
                raise InputError("Only two players can be solved exactly. Take the estimate.")
            return None
        children, _, gains = self.solution.model.moves.from_state(contest.states[0])
        is_legal, duels = children != ILLEGAL, self.solution.duels
        after = Tallies(children[is_legal], contest.totals[0] + gains[is_legal])
        if (shares := duels.known(contest, after)) is not None:
            return shares
        if is_last_to_play := all(rival.is_full for rival in seating.rivals):
            check_reach(self.solution.model, [contest.states[0]])
        if at_any_cost or is_last_to_play:
            return duels.solve(contest, after)
        with suppress(InputError):  # A front end may refuse it, and then the estimate will do.
            return duels.solve(contest, after) if duels.is_quick(contest) else None
        return None

    def value_moves(self, seating: Seating, children: Ints, gains: Ints) -> Valuation:
        shares = self.exact_shares(seating)
        if not (exact := shares is not None):
            targets = self.solution.targets_for(seating.states)
            totals = (seating.card.total or 0) + gains
            shares = targets.win_shares(children, totals, _tallies(seating.rivals))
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
        self._duel = self.solution.duels.stored() if is_a_duel else None
        self.batches_are_exact = self._duel is not None
        (Valuer if self._duel else ChanceValuer).prepare_batches(self, players)

    def value_batch(self, listed: Listed, cards: Ints, player: int) -> Floats:

        values = super().value_batch(listed, cards, player)
        if self._duel:
            shares = self._stored_shares(self._duel, listed, cards[player], cards[1 - player])
            values[listed.children != ILLEGAL] += POINTS_FOR_CERTAINTY * shares
            return values
        own, rivals = cards[player], np.delete(cards, player, axis=0)
        self.solution.engine.compiled.add_win_shares(self._targets, listed, own, rivals, values)
        return values

    def _stored_shares(self, duel: Duel, listed: Listed, mine: Ints, rival: Ints) -> Floats:
        """The games of a batch are all at the same step."""
        filled, *_ = decode(
            self.solution.model.space.arrays, np.array([mine[0], rival[0]])[:, STATE]
        )
        step = int(np.bitwise_count(filled).sum())
        games, moves = np.nonzero(listed.children != ILLEGAL)
        after = Tallies(
            listed.children[games, moves], mine[games, TOTAL] + listed.gains[games, moves]
        )
        shares = duel.shares(step + 1, step % 2, after, Tallies(*rival[games].T))
        assert shares is not None, "The whole table has every game."
        return shares


def contest_of(seating: Seating) -> Contest | None:
    """There are two players, or all the others have finished and only their best matters."""
    card, rivals = seating.card, seating.rivals
    if len(rivals) > 1 and not all(rival.is_full for rival in rivals):
        return None
    leader = max(rivals, key=lambda rival: rival.total or 0)
    seated = (1, 0) if seating.seat else (0, 1)
    turns_left = [open_count(card) - 1, open_count(leader)]
    later = [seated[seat] for seat in turns_to_come([turns_left[player] for player in seated])]
    tie = 1 / (1 + sum(rival.total == leader.total for rival in rivals))
    totals = card.total or 0, leader.total or 0
    return Contest((state_of(card), state_of(leader)), totals, (0, *later), tie)


def estimated_shares(targets: StoredCurves, cards: tuple[Scorecard, ...]) -> list[float]:
    """Each card's, before rolling."""
    tallies, shares = _tallies(cards), []
    for seat, (state, total) in enumerate(tallies):
        rivals = [*tallies[seat + 1 :], *tallies[:seat]]
        shares += targets.win_shares(np.array([state]), np.array([total]), rivals).tolist()
    return shares


def _tallies(cards: Iterable[Scorecard]) -> list[tuple[int, int]]:
    return [(state_of(card), card.total or 0) for card in cards]
