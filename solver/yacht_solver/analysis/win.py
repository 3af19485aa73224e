"""Playing for the win: exactly where the endgame is small enough, and otherwise by the estimate."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial

import numpy as np

from yacht_solver.analysis import estimate
from yacht_solver.analysis.advice import Advice
from yacht_solver.analysis.adviser import Adviser
from yacht_solver.analysis.asking import cards_with_totals
from yacht_solver.analysis.contests import (
    contenders,
    contest_of,
    crowd_of,
    in_contention,
    tallies_of,
)
from yacht_solver.analysis.objective import Objective, Valuation
from yacht_solver.analysis.objectives import (
    STATE,
    TOTAL,
    Chance,
    InBulk,
    points_range,
    short_of_certain,
)
from yacht_solver.chances.multiplayer import Shares
from yacht_solver.chances.strips import Duel, Tallies
from yacht_solver.engine.cost import check_reach
from yacht_solver.engine.curves import POINTS_FOR_CERTAINTY
from yacht_solver.errors import InputError, RefusedError, of_type, whole_number
from yacht_solver.game.position import Position
from yacht_solver.game.scorecard import Scorecard
from yacht_solver.game.seating import Seating, Standings, next_seat
from yacht_solver.rules.links import ILLEGAL, Listed
from yacht_solver.rules.states import decode
from yacht_solver.types import Floats, Ints
from yacht_solver.values.ends import Ends
from yacht_solver.values.table_evaluator import children_of, states_of

_Advisers = Callable[[Seating, Objective], Adviser]


class Win(Chance, frozen=True):
    name = "win"

    uses_duel_in_bulk: bool = True  # The whole two-player table, if it is stored.

    def seating(
        self, card: Scorecard, opponents: Iterable[Scorecard] | None, seat: int | None
    ) -> Seating:
        of_type(opponents or (), Iterable, "a list of cards", "Put the opponents in a list")
        _, *rivals = cards_with_totals(card.rules, [card, *(opponents or ())])
        if not rivals:
            raise InputError("There is nobody to beat. Give another player's card, or a target.")
        seat = None if seat is None else whole_number(seat, "The seat", 0, len(rivals))
        return Seating.around(card, rivals, seat)

    def prepare_tables(self, seating: Seating) -> None:
        if len(seating.cards) > 2 or not self.solution.duels.stored():
            super().prepare_tables(seating)

    def prepare(self, seating: Seating) -> None:
        """Do now all the slow work that the rest of this game will need."""
        self.prepare_tables(seating)
        if len(seating.cards) == 2:  # A small endgame loads the kernels that the real one will use.
            card = Scorecard(self.solution.rules)
            while len(card.open_boxes) > 2:
                card = card.write(card.allowed_boxes[0], 0, spare=0)
            self.exact_shares(Seating((card, card)), Ends(card))

    def insist_on_exact(self, seating: Seating) -> bool:
        self.exact_shares(seating, Ends(seating.card), at_any_cost=True)
        return True

    def exact_shares(
        self, seating: Seating, ends: Ends, at_any_cost: bool = False
    ) -> Floats | None:
        """After each of the ends; None if that isn't known, and would be slow to work out."""
        contending = in_contention(seating)
        if contending is None or not contending.rivals:
            return np.full(len(ends.entries), 0.0 if contending is None else 1.0)
        if (contest := contest_of(contending)) is None:
            solved = self._crowd_shares(contending, at_any_cost)
            return solved.by_entry[ends.entries] if solved else None
        after, duels = (
            Tallies(children_of(ends), contest.totals[0] + ends.gains),
            self.solution.duels,
        )
        if (shares := duels.known(contest, after)) is not None:
            return shares
        if is_last_to_play := not any(contest.movers):
            check_reach(self.solution.model, [contest.states[0]])
        if at_any_cost or is_last_to_play:
            return duels.solve(contest, after)
        with suppress(RefusedError):  # A front end may refuse it, and then the estimate will do.
            return duels.solve(contest, after) if duels.is_quick(contest) else None
        return None

    def value(self, seating: Seating, ends: Ends, later: Floats) -> Valuation:
        model, rivals, children = self.solution.model, seating.rivals, children_of(ends)
        totals = (seating.card.total or 0) + ends.gains
        shares = self.exact_shares(seating, ends)
        exact = shares is not None
        if shares is None:
            targets = self.solution.targets_for(states_of(seating.cards))
            shares = targets.win_shares(children, totals, tallies_of(rivals))

        rival_totals = np.array([rival.total for rival in rivals])
        rival_ranges = points_range(model, np.array(states_of(rivals)))
        least_to_beat, most_to_beat = ((rival_totals + each).max() for each in rival_ranges)
        least, most = (totals + each for each in points_range(model, children))
        return Valuation(
            short_of_certain(shares, most >= least_to_beat, least <= most_to_beat), exact
        )

    def corrected(self, adviser: Adviser, position: Position, in_order: bool) -> Advice:
        return estimate.corrected(self.solution, adviser, position, in_order)

    def standings(
        self, advisers: _Advisers, cards: tuple[Scorecard, ...], seat: int | None, at_a_glance: bool
    ) -> Standings:
        """Between turns, with `seat` next. It is exact where that turn's advice is."""
        seats = contenders(cards)
        own = tuple(cards[each] for each in seats)
        if len(own) == 1 or all(card.is_full for card in own):
            shares, exact = [1 / len(own)] * len(own), True
        else:
            is_next = seat in seats and not cards[seat].is_full
            mover = (
                seats.index(seat or 0) if is_next else next_seat([card.open_count for card in own])
            )
            from_mover, exact = self._from_mover(advisers, Seating(own, mover), at_a_glance)
            shares = np.roll(from_mover, mover).tolist()
        by_seat = dict(zip(seats, shares, strict=True))
        return Standings(tuple(by_seat.get(each, 0.0) for each in range(len(cards))), exact)

    def _from_mover(
        self, advisers: _Advisers, seating: Seating, at_a_glance: bool
    ) -> tuple[list[float], bool]:
        """The contenders' shares, round the table from the one who is about to roll."""
        if contest_of(seating):
            adviser, rivals = advisers(seating, self), len(seating.rivals)
            share = estimate.before_rolling(self.solution, adviser)
            return [share, *[(1 - share) / rivals] * rivals], adviser.exact
        if shares := self._crowd_shares(seating, at_any_cost=False):
            return shares.before, True
        return estimate.of_crowd(self.solution, seating, at_a_glance), False

    def _crowd_shares(self, seating: Seating, at_any_cost: bool) -> Shares | None:
        solve = partial(self.solution.crowds.shares, crowd_of(seating), self.solution.values_for)
        if at_any_cost:
            return solve(at_any_cost=True)
        with suppress(RefusedError):  # As for two.
            return solve()
        return None

    def in_bulk(self, players: int) -> InBulk:
        solution, averages = self.solution, self.solution.full_values()
        duel = solution.duels.stored() if players == 2 and self.uses_duel_in_bulk else None
        targets = None if duel else solution.full_targets()

        def value(listed: Listed, cards: Ints, player: int) -> Floats:
            values, own, rivals = (
                averages.of_entries(listed),
                cards[player],
                np.delete(cards, player, 0),
            )
            if duel:
                shares = self._stored_shares(duel, listed, own, rivals[0])
                values[listed.children != ILLEGAL] += POINTS_FOR_CERTAINTY * shares
            elif targets:
                solution.engine.compiled.add_win_shares(targets, listed, own, rivals, values)
            return values

        return InBulk(value, sees_score=True, exact=duel is not None)

    def _stored_shares(self, duel: Duel, listed: Listed, mine: Ints, rival: Ints) -> Floats:
        """The games of a batch are all at the same step."""
        filled, *_ = decode(
            self.solution.model.space.arrays, np.array([mine[0], rival[0]])[:, STATE]
        )
        step = int(np.bitwise_count(filled).sum())
        games, entries = np.nonzero(listed.children != ILLEGAL)
        after = Tallies(
            listed.children[games, entries], mine[games, TOTAL] + listed.gains[games, entries]
        )
        shares = duel.shares(step + 1, step % 2, after, Tallies(*rival[games].T))
        assert shares is not None, "The whole table has every game."
        return shares
