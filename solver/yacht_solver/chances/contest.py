"""`Contest`: a question about a target or the win, and what is certain about it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from yacht_solver.engine.cost import check_chances
from yacht_solver.game.scorecard import Scorecard
from yacht_solver.game.seating import turns_to_come
from yacht_solver.rules.model import Model
from yacht_solver.rules.states import decode
from yacht_solver.types import Floats, Ints
from yacht_solver.values.table import states_of

_SLIVER = 1e-7  # This is far below the tables' precision, so it changes no ranking.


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

    @staticmethod
    def around(card: Scorecard, rivals: Sequence[Scorecard], seat: int | None = None) -> "Contest":
        """`rivals` go round the table from the player's left, and so the last `seat` sit first.

        If the seat isn't known, those who have had this round's turn are taken to sit first.
        """
        if seat is None:
            seat = sum(rival.open_count < card.open_count for rival in rivals)
        later = len(rivals) - seat
        return Contest((*rivals[later:], card, *rivals[:later]), seat)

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
    def race(self) -> Race:
        cards, turns_left = [self.card, *self.rivals], [card.open_count for card in self.cards]
        turns_left[self.seat] -= 1
        later = [(seat - self.seat) % len(cards) for seat in turns_to_come(turns_left)]
        return Race(tuple(states_of(cards)), tuple(card.total or 0 for card in cards), (0, *later))

    def among_contenders(self) -> "Contest | None":
        """Leave out those who can't win or tie. Returns None if the asker is one of them."""
        if self.target is not None:
            return self
        if self.seat not in (seats := contenders(self.cards)):
            return None
        return Contest(tuple(self.cards[seat] for seat in seats), seats.index(self.seat))

    def short_of_certain(self, states: Ints, gains: Ints | int, chances: Floats) -> Floats:
        """Keep "very unlikely" apart from "impossible", though the tables round both to 0.

        The arrays are by state: each that the asker may come to, and the points gained on the way.
        """
        totals = (self.card.total or 0) + gains
        least, most = (totals + each for each in points_range(self.card.rules.model, states))
        if self.target is not None:
            may_succeed, may_fail = most >= self.target, least < self.target
        else:
            least_to_beat, most_to_beat = (each.max() for each in _final_scores(self.rivals))
            may_succeed, may_fail = most >= least_to_beat, least <= most_to_beat
        clipped: Floats = np.clip(chances, _SLIVER * may_succeed, 1 - _SLIVER * may_fail)
        return clipped


def check_reach(*cards: Scorecard) -> None:
    """Refuse, without solving anything, cards that have too much ahead for odds or statistics."""
    check_chances(cards[0].rules.model, states_of(cards))


def contenders(cards: Sequence[Scorecard]) -> list[int]:
    """List the seats of those who can still win or tie. The others change nobody's chances."""
    least, most = _final_scores(cards)
    seats: list[int] = np.flatnonzero(most >= least.max()).tolist()
    return seats


def _final_scores(cards: Sequence[Scorecard]) -> tuple[Ints, Ints]:
    totals = np.array([card.total for card in cards])
    least, most = points_range(cards[0].rules.model, np.array(states_of(cards)))
    return totals + least, totals + most


def points_range(model: Model, states: Ints) -> tuple[Ints, Ints]:
    """Return [state]: a lower and an upper bound on the points that are still to come."""
    params = model.params
    filled, upper_total, armed, _ = decode(model.space.arrays, states)
    is_open = ~filled[:, None] >> np.arange(len(model.boxes)) & 1
    may_not_pay = ~armed[:, None] & (params.needy_boxes >> np.arange(len(model.boxes)) & 1 > 0)
    least = (is_open & ~may_not_pay) @ model.scoring.points[0].min(axis=0)
    in_boxes = is_open * np.array([amounts[-1] for amounts in model.amounts])

    highest_upper = upper_total + in_boxes[:, model.upper_boxes].sum(axis=1)
    upper_bonus = model.bonus.by_total[highest_upper] - model.bonus.by_total[upper_total]
    turns, may_arm = is_open.sum(axis=1), filled & params.yahtzee_bit == 0
    extra_yahtzees = np.where(armed, turns, may_arm * np.maximum(turns - 1, 0))
    return least, in_boxes.sum(axis=1) + upper_bonus + extra_yahtzees * params.extra_bonus
