"""Chances from the learned distribution, which every card has under any rules.

This turn is played for the goal. The curves take all later turns to be played for the average, so
a target's chance comes out some points low.
"""

from collections.abc import Sequence

import numpy as np

from yacht_solver.chances.contest import Contest, banked_on
from yacht_solver.chances.evaluator import CurveEstimator
from yacht_solver.game.scorecard import Scorecard
from yacht_solver.types import Floats, Ints
from yacht_solver.values.ends import Ends, rows_of
from yacht_solver.values.learned.distribution import LearnedCurves, learned_curves
from yacht_solver.values.learned.network import inputs_of, network_values
from yacht_solver.values.solution import Solution

# Moves are too close to call within the value's usual error, plus so many spreads over the turns
# left. The curves have more steps later in a game, and are then known less well.
_TOO_CLOSE = 0.5


class LearnedEstimator(CurveEstimator):
    def __init__(self, solution: Solution) -> None:
        self._solution = solution

    def prepare(self, contest: Contest) -> bool:
        return bool(self._solution.learning.with_distribution())

    def reaches(self, cards: Sequence[Scorecard], scores: range) -> Floats:
        means, curves = self._curves(rows_of(cards), np.array(list(map(banked_on, cards))))
        needs = np.arange(scores.start, scores.stop)
        return np.array([curves.reaches(n, needs - mean) for n, mean in enumerate(means)])

    def mean_worth(self, ends: Ends, scores: range, worth: Floats) -> Floats:
        # Most ends differ only in their points, and so share a card.
        rows, places = ends.distinct_rows
        means, (points, chances) = self._curves(rows, banked_on(ends.card), parent=ends.card)
        curves = LearnedCurves(points[places], chances[places])
        return curves.mean_worth(means[places] + ends.banked, scores.start, worth)

    def tolerance(self, contest: Contest) -> float:
        """This is what a few points more are worth to the asker."""
        (scores, worth), card = self.worth_of_scores(contest), contest.card
        [mean], curve = self._curves(rows_of([card]), banked_on(card))
        value, distribution = self._solution.learning.with_distribution()
        spread = distribution.spreads[card.open_count]
        points = value.about.error + _TOO_CLOSE * spread / card.open_count
        less, more = curve.mean_worth(mean + np.array([-points, points]), scores.start, worth)
        return float(more - less) / 2

    def _curves(
        self, rows: Ints, banked: Ints | int, parent: Scorecard | None = None
    ) -> tuple[Floats, LearnedCurves]:
        """Return [card]: its expected final score, and its curve around that."""
        value, distribution = self._solution.learning.with_distribution()
        inputs = inputs_of(value.features, rows)
        of_parent = inputs_of(value.features, rows_of([parent])) if parent else None
        curves = learned_curves(distribution, inputs, of_parent)
        return banked + network_values(value.network, inputs), curves
