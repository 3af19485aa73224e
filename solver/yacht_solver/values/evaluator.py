"""What a card is worth between turns. All advice rests on this, and on nothing else."""

from collections.abc import Sequence

import numpy as np

from yacht_solver.engine.turn_values import TurnValues
from yacht_solver.errors import InputError
from yacht_solver.game.scorecard import Scorecard
from yacht_solver.types import Floats
from yacht_solver.values.ends import Ends


class Evaluator:
    """Subclass it to advise by your own idea of a card. A solved table is one.

    The turn under way is always worked out exactly, and the evaluator is asked what follows it.

    >>> class TenABox(Evaluator):
    ...     def points_to_come(self, cards):
    ...         return [10 * len(card.open_boxes) for card in cards]
    >>> advice = Solver.load("yahtzee", evaluator=TenABox()).advise("23456")
    >>> str(advice.best), advice.best.value, advice.exact
    ('score 40 in large_straight', 160.0, False)
    """

    def points_to_come(self, cards: Sequence[Scorecard]) -> Sequence[float] | Floats:
        """Give the mean that each card will still score, with bonuses. None of them is full."""
        raise NotImplementedError

    def is_exact(self, card: Scorecard) -> bool:
        """Say whether the figures for this card, and for all that can follow it, are true."""
        return False

    def error(self, card: Scorecard) -> float:
        """Give the points within which it can't tell this card's moves apart."""
        return 0.0

    def error_of_turn(self, card: Scorecard, turn: TurnValues) -> float:
        """Give the `error` of a card whose turn is solved. Override this only for speed."""
        return self.error(card)

    def is_cheap(self) -> bool:
        """Say whether any card can be valued within seconds, even with nothing stored."""
        return True

    def is_at_hand(self) -> bool:
        """Say whether any card can be asked about with no more solving."""
        return True

    def after(self, ends: Ends) -> Floats:
        """Return [end]: the points to come after it. Override this only for speed."""
        if ends.card.open_count == 1:
            return np.zeros(len(ends.entries))
        return _asked(self, ends.cards())

    def bonus_after(self, ends: Ends) -> Floats | None:
        """Return [end]: the exact chance that a later turn wins the upper bonus, if known."""
        return None


def expected_score(evaluator: Evaluator, card: Scorecard) -> float:
    """Find a card's expected final score, or its points to come if it has no total."""
    return (card.total or 0) + (0.0 if card.is_full else float(_asked(evaluator, [card])[0]))


def _asked(evaluator: Evaluator, cards: list[Scorecard]) -> Floats:
    points = np.asarray(evaluator.points_to_come(cards), float)
    if points.shape != (len(cards),) or not np.isfinite(points).all():
        raise InputError(
            "{evaluator}.points_to_come did not value its {count} cards. "
            "Return one finite number for each.",
            evaluator=type(evaluator).__name__,
            count=len(cards),
        )
    return points
