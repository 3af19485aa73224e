"""The learned distribution: the points that a card has yet to bank, if played for the average.

A second network gives the chance of passing each of 64 *knots*, as logits. The knots lie around the
card's value, in units of the usual *spread* for its turns left, and thin out towards the tails:

    chance   1    .99  .9 .7 .5 .3 .1   .01       0
    knot    -6    -2   -1    0     1     3        12     spreads above the value

Between two knots, all scores are equally likely. Each curve is then moved so that its mean is the
card's value. So this network gives only the shape, and its noise can't favour one move's mean.

Scores are taken as continuous: the chance of at least n is that of passing n - 0.5.
`kernels/curves.py` is the compiled twin.
"""

from typing import NamedTuple

import numpy as np

from yacht_solver.types import Floats
from yacht_solver.values.learned.network import HEAD, Inputs, Network, second_layer

COUNT = 64
FIRST_ARC, ARC = -2.5, 0.09  # The knots are evenly spaced in arcsinh.
KNOTS = np.sinh(FIRST_ARC + ARC * np.arange(COUNT))
LAST_ROWS = (HEAD + 1) * COUNT // HEAD  # Of the head: COUNT weights for each unit, then biases.

# Much of what tells the shapes of two like cards apart is noise, and the best move would chase it.
# With no such shrinkage, playing for a high target in Triple Yahtzee gains nothing on the average.
TO_THE_PARENT = 0.4
LEAST_SPREAD = 0.01  # A full card has this, so that all its knots lie within its one score.


class Distribution(NamedTuple):
    network: Network  # It has no use for the straight path.
    spreads: Floats  # [turns left]: the usual SD of the points to come


class LearnedCurves(NamedTuple):
    """Each array is [card, knot]."""

    points: Floats  # Where the knot lies, above the card's value.
    chances: Floats  # Of passing it.

    def reaches(self, card: int, needs: Floats) -> Floats:
        """Return [need]: one card's chance of at least so many points above its value."""
        return np.asarray(np.interp(needs - 0.5, self.points[card], self.chances[card]))

    def mean_worth(self, scores: Floats, first: int, worth: Floats) -> Floats:
        """Return [card]: the mean worth of its final score, given its expected `scores`.

        `worth[n]` is that of the score `first + n`. The first and the last hold for all beyond.
        """
        # Over the span between two knots, the mean is the rise in the integral over the width.
        edges, far = first - 0.5 + np.arange(len(worth) + 1), 1e7
        integral = np.concatenate([[0], worth.cumsum()])
        at_knots = np.interp(
            scores[:, None] + self.points,
            [edges[0] - far, *edges, edges[-1] + far],
            [-far * worth[0], *integral, integral[-1] + far * worth[-1]],
        )
        means = np.diff(at_knots) / np.diff(self.points)
        return np.asarray((means * -np.diff(self.chances)).sum(axis=1))


def learned_curves(
    distribution: Distribution, inputs: Inputs, parent: Inputs | None = None
) -> LearnedCurves:
    """To choose among the cards that follow one `parent`, their shapes are drawn towards its."""
    chances = _chances(distribution.network, inputs)
    if parent:
        chances += TO_THE_PARENT * (_chances(distribution.network, parent) - chances)
    mean = -np.diff(chances) @ (KNOTS[1:] + KNOTS[:-1]) / 2
    spreads = distribution.spreads[inputs.turns, None]
    return LearnedCurves(spreads * (KNOTS - mean[:, None]), chances)


def _chances(network: Network, inputs: Inputs) -> Floats:
    last = network.head[-LAST_ROWS:].reshape(HEAD + 1, COUNT)
    logits = second_layer(network, inputs) @ last[:-1] + last[-1]
    chances: Floats = np.minimum.accumulate(0.5 + 0.5 * np.tanh(logits / 2), axis=1)
    chances[:, 0], chances[:, -1] = 1, 0
    return chances
