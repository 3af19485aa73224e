"""`Contest`: a question about a target or the win, and what is certain about it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct, structs

from yacht_solver.game.scorecard import Scorecard
from yacht_solver.game.seating import turns_to_come
from yacht_solver.rules.model import Model
from yacht_solver.rules.transition import FIELDS
from yacht_solver.types import Floats, Ints
from yacht_solver.values.ends import Ends, pending_on, rows_of
from yacht_solver.values.table import states_of

SLIVER = 1e-7  # This is far below the tables' precision, so it changes no ranking.


class Race(NamedTuple):
    """A contest as the tables see it. Player 0 asks, and the rest are numbered from their left.

    `movers` take the turns to come, starting with the asker's. The other players have finished.
    """

    states: tuple[int, ...]
    totals: tuple[int, ...]
    movers: tuple[int, ...]


class Contest(Struct, frozen=True):
    """The player in `seat` is about to take a turn, for a `target` or else to beat the others."""

    cards: tuple[Scorecard, ...]  # These are in seat order, and each has a total.
    seat: int = 0
    target: int | None = None
    can_wait: bool = False  # A lone question can, but a game needs an answer at every turn.

    @staticmethod
    def around(card: Scorecard, rivals: Sequence[Scorecard], seat: int | None = None) -> "Contest":
        """`rivals` go round the table from the player's left, and so the last `seat` sit first.

        If the seat isn't known, those who have had this round's turn are taken to sit first.
        """
        if seat is None:
            seat = sum(rival.open_count < card.open_count for rival in rivals)
        later = len(rivals) - seat
        return Contest((*rivals[later:], card, *rivals[:later]), seat, can_wait=True)

    @property
    def card(self) -> Scorecard:
        return self.cards[self.seat]

    @property
    def rivals(self) -> list[Scorecard]:
        """List the other cards, in the order that they play next."""
        return [*self.cards[self.seat + 1 :], *self.cards[: self.seat]]

    @property
    def has_two_sides(self) -> bool:
        """Say whether there are two players, or only the best of some finished rivals matters."""
        return len(self.cards) == 2 or all(rival.is_full for rival in self.rivals)

    @property
    def leading_rival(self) -> tuple[Scorecard, float]:
        """Where there are two sides, find the rival who matters, and the asker's share of a tie."""
        totals = list(map(banked_on, self.rivals))
        return self.rivals[totals.index(max(totals))], 1 / (1 + totals.count(max(totals)))

    @property
    def movers(self) -> tuple[int, ...]:
        """List who takes each turn to come. The asker is 0, and the rivals follow."""
        turns_left = [card.open_count for card in self.cards]
        turns_left[self.seat] -= 1
        return (0, *((seat - self.seat) % len(self.cards) for seat in turns_to_come(turns_left)))

    @property
    def race(self) -> Race:
        cards = [self.card, *self.rivals]
        return Race(tuple(states_of(cards)), tuple(map(banked_on, cards)), self.movers)

    def in_a_game(self) -> "Contest":
        return structs.replace(self, can_wait=False)

    def among_contenders(self) -> "Contest | None":
        """Leave out those who can't win or tie. Returns None if the asker is one of them."""
        if self.target is not None:
            return self
        if self.seat not in (seats := contenders(self.cards)):
            return None
        cards = tuple(self.cards[seat] for seat in seats)
        return structs.replace(self, cards=cards, seat=seats.index(self.seat))

    def bounds_after(self, ends: Ends) -> tuple[Floats, Floats]:
        """Return [end]: the least and the most that the asker's chance can be."""
        rows, places = ends.distinct_rows
        totals, to_come = banked_on(self.card) + ends.banked, points_range(self._model, rows)
        return self._bounds(*(totals + each[places] for each in to_come))

    def bounds(self) -> tuple[Floats, Floats]:
        """Give the same before this turn."""
        return self._bounds(*final_scores([self.card]))

    @property
    def _model(self) -> Model:
        return self.card.rules.model

    def _bounds(self, least: Ints, most: Ints) -> tuple[Floats, Floats]:
        """They keep "very unlikely" apart from "impossible", which tables and estimates can't."""
        if self.target is not None:
            may_succeed, may_fail = most >= self.target, least < self.target
        else:
            least_to_beat, most_to_beat = (each.max() for each in final_scores(self.rivals))
            may_succeed, may_fail = most >= least_to_beat, least <= most_to_beat
        return (
            np.where(may_fail, SLIVER * may_succeed, 1),
            np.where(may_succeed, 1 - SLIVER * may_fail, 0),
        )


def banked_on(card: Scorecard) -> int:
    """Count a card's points, with what an unfinished difference has banked."""
    return (card.total or 0) + pending_on(card)


def contenders(cards: Sequence[Scorecard]) -> list[int]:
    """List the seats of those who can still win or tie. The others change nobody's chances."""
    least, most = final_scores(cards)
    seats: list[int] = np.flatnonzero(most >= least.max()).tolist()
    return seats


def final_scores(cards: Sequence[Scorecard]) -> tuple[Ints, Ints]:
    """Return [card]: a lower and an upper bound on its final score."""
    totals = np.array(list(map(banked_on, cards)))
    least, most = points_range(cards[0].rules.model, rows_of(cards))
    return totals + least, totals + most


def points_range(model: Model, rows: Ints) -> tuple[Ints, Ints]:
    """Return [card]: a lower and an upper bound on the points that it has yet to bank."""
    params, boxes = model.params, np.arange(len(model.boxes))
    filled, upper_total, armed, carry = rows[:, 1:].reshape(len(rows), -1, FIELDS).T
    is_open = ~filled[..., None] >> boxes & 1  # [column, card, box]
    may_not_pay = (armed[..., None] == 0) & (params.needy_boxes >> boxes & 1 > 0)
    lowest = (is_open & ~may_not_pay) * model.scoring.points[0].min(axis=0)
    highest = is_open * np.array([amounts[-1] for amounts in model.amounts])
    counts_alone = (params.difference.plus | params.difference.minus) >> boxes & 1 == 0
    least, most = lowest @ counts_alone, highest @ counts_alone

    highest_upper = upper_total + highest[..., model.upper_boxes].sum(axis=-1)
    most += model.bonus.by_total[highest_upper] - model.bonus.by_total[upper_total]
    turns, may_arm = is_open.sum(axis=-1), filled & params.yahtzee_bit == 0
    most += np.where(armed, turns, may_arm * np.maximum(turns - 1, 0)) * params.extra_bonus

    if params.difference.plus:
        plus, minus, times = (bit >> boxes & 1 for bit in params.difference)
        waits = is_open @ times  # While the multiplier is open, the carry is the difference so far.
        products = [
            (waits * carry + difference) * (multiplier + (1 - waits) * carry)
            for difference in (lowest @ plus - highest @ minus, highest @ plus - lowest @ minus)
            for multiplier in (lowest @ times, highest @ times)
        ]
        least, most = least + np.min(products, axis=0), most + np.max(products, axis=0)
    weights = np.array([column.times for column in model.columns])
    return weights @ least, weights @ most
