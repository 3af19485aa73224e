"""The learned value as an evaluator."""

from collections.abc import Sequence

import numpy as np

from yacht_solver.game.column_card import state_in
from yacht_solver.game.scorecard import Scorecard, standing_of
from yacht_solver.rules import difference
from yacht_solver.rules.model import Model
from yacht_solver.types import Floats, Ints
from yacht_solver.values.ends import Ends, pending_on
from yacht_solver.values.evaluator import Evaluator
from yacht_solver.values.learned.features import ARMED, CARRY, FIELDS, FILLED, SPARE, UPPER
from yacht_solver.values.learned.learning import Learning
from yacht_solver.values.learned.network import network_values


class LearnedEvaluator(Evaluator):
    def __init__(self, model: Model, learning: Learning) -> None:
        self._model, self._learning = model, learning

    def points_to_come(self, cards: Sequence[Scorecard]) -> Floats:
        unbanked = self._values(np.array([row_of(card) for card in cards]))
        return np.asarray(unbanked + np.array([pending_on(card) for card in cards]))

    def is_cheap(self) -> bool:
        return self._learning.is_shipped

    def is_at_hand(self) -> bool:
        return self._learning.is_at_hand

    def error(self, card: Scorecard) -> float:
        return self._learning.value().about.error

    def after(self, ends: Ends) -> Floats:
        params, each = self._model.params, np.arange(len(ends.entries))
        cards = np.tile(row_of(ends.card), (len(each), 1))
        column, box = np.divmod(ends.boxes, len(self._model.boxes))
        first, bit = FIELDS * column, 1 << box
        filled, carry = cards[each, first + FILLED], cards[each, first + CARRY]
        *_, cards[each, first + CARRY] = difference.banked(
            self._model.difference, filled, carry, bit, ends.points
        )
        cards[each, first + FILLED] |= bit
        cards[each, first + UPPER] += ends.points * (bit & params.upper_boxes > 0)
        cards[each, first + ARMED] |= (bit == params.arming_bit) & (ends.points > 0)
        cards[:, SPARE] = ends.spares
        return ends.to_come(self._values(cards))

    def _values(self, cards: Ints) -> Floats:
        return network_values(self._learning.value().network, self._learning.features, cards)


def row_of(card: Scorecard) -> list[int]:
    """As `features.py` has a card."""
    states = map(state_in, card.columns)
    return [standing_of(card).spare or 0, *(int(field) for state in states for field in state)]
