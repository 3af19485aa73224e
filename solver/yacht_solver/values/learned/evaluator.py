"""The learned value as an evaluator."""

from collections.abc import Sequence

import numpy as np

from yacht_solver.engine.turn_values import TurnValues
from yacht_solver.game.scorecard import Scorecard
from yacht_solver.types import Floats, Ints
from yacht_solver.values.ends import Ends, pending_on, rows_of
from yacht_solver.values.evaluator import Evaluator, expected_score
from yacht_solver.values.learned.learning import Learning
from yacht_solver.values.learned.network import inputs_of, network_values

# A card's error is so many usual errors, plus so many times its own TD error.
_FOR_ANY_CARD, _FOR_ITS_OWN = 2.0, 2.0


class LearnedEvaluator(Evaluator):
    def __init__(self, learning: Learning) -> None:
        self._learning = learning

    def points_to_come(self, cards: Sequence[Scorecard]) -> Floats:
        return np.asarray(self._values(rows_of(cards)) + np.array(list(map(pending_on, cards))))

    def is_cheap(self) -> bool:
        return self._learning.is_shipped

    def is_at_hand(self) -> bool:
        return self._learning.is_at_hand

    def error(self, card: Scorecard) -> float:
        if card.is_full or self.is_exact(card):
            return 0.0
        ends = Ends(card)
        return self.error_of_turn(
            card, ends.turn(self.after(ends) + ends.gains + (card.total or 0), estimates=True)
        )

    def error_of_turn(self, card: Scorecard, turn: TurnValues) -> float:
        """True values would agree with their turn. Where these don't, they are trusted less."""
        td_error = float(turn.before_rolling()) - expected_score(self, card)
        return _FOR_ANY_CARD * self._learning.value().about.error + _FOR_ITS_OWN * abs(td_error)

    def after(self, ends: Ends) -> Floats:
        rows, places = ends.distinct_rows
        return ends.to_come(self._values(rows)[places])

    def _values(self, rows: Ints) -> Floats:
        value = self._learning.value()
        return network_values(value.network, inputs_of(value.features, rows))
