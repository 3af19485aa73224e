"""The learned value as an evaluator."""

from collections.abc import Sequence

import numpy as np

from yacht_solver.game.scorecard import Scorecard
from yacht_solver.rules.model import Model
from yacht_solver.rules.transition import ColumnState, after_entry
from yacht_solver.types import Floats, Ints
from yacht_solver.values.ends import Ends, pending_on
from yacht_solver.values.evaluator import Evaluator
from yacht_solver.values.learned.features import FIELDS, FILLED, SPARE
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
        model, parts = self._model, ends.card.columns
        columns, boxes = np.divmod(ends.cells, len(model.boxes))
        before = ColumnState(*np.array([part.state for part in parts])[columns].T)
        after, _, _ = after_entry(model.params, model.bonus.by_total, before, boxes, ends.points)
        cards = np.tile(row_of(ends.card), (len(boxes), 1))
        fields = FILLED + FIELDS * columns + np.arange(FIELDS)[:, None]
        cards[np.arange(len(boxes)), fields] = after[:FIELDS]
        cards[:, SPARE] = ends.spares
        return ends.to_come(self._values(cards))

    def _values(self, cards: Ints) -> Floats:
        return network_values(self._learning.value().network, self._learning.features, cards)


def row_of(card: Scorecard) -> list[int]:
    """Write a card as the row of numbers that `features.py` takes."""
    return [card.known_spare, *(int(n) for part in card.columns for n in part.state[:FIELDS])]
