"""Correcting the estimate of a two-player share, by what exact duels show of its error.

The estimate credits each player with knowing the score to beat. What that knowledge is worth shows
in a card's *edge*: how far the mean of its best-chance curve lies above its expected score.
A player gets less of it while the rival's score is in doubt, and more of it by moving last.

The correction is a line in log-odds, so it never changes the order of a position's options.
`benchmarks/estimate.py` fits the weights, and checks them on other games and rules.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from yacht_solver._array_types import Floats
from yacht_solver._play.scorecard import open_count, state_of
from yacht_solver._play.seating import Seating
from yacht_solver._tables.solution import Solution

# By feature: what it adds to the line's height, and to its slope.
WEIGHTS = np.zeros((9, 2))

_MOST_TILT = 0.5


def correction(solution: Solution, seating: Seating) -> Callable[[Floats], Floats] | None:
    """None for more than two players, where nothing exact is known to fit it to."""
    if len(seating.cards) != 2:
        return None
    return partial(corrected, features(solution, seating) @ WEIGHTS)


def corrected(line: Floats, shares: Floats) -> Floats:
    height, slope = line[0], 1 + np.clip(line[1], -_MOST_TILT, _MOST_TILT)
    shares = np.clip(shares, 0, 1)
    for_, against = np.exp(height) * shares**slope, (1 - shares) ** slope
    return np.asarray(for_ / (for_ + against))


def features(solution: Solution, seating: Seating) -> Floats:
    """Of the player who is about to move. They have no unit, so they carry over to other rules."""
    cards, edges, spreads = [seating.card, *seating.rivals], [], []
    for state in map(state_of, cards):
        first, chances = solution.targets_for(seating.states).curve(state)
        expected = solution.values_for(state).at(np.array([state]))[0]
        edges.append(first - 1 + chances.sum() - expected)
        spreads.append(chances @ (1 - chances))  # Unlike an SD, it makes little of rare bonuses.
    spread = max(float(np.hypot(*spreads)), 1.0)
    mine, theirs = np.array(edges) / spread
    doubt = (spreads[1] / spread) ** 2  # The rival's part of it.
    own_turns, rival_turns = map(open_count, cards)
    moves_last = own_turns > rival_turns or (own_turns == rival_turns and seating.seat > 0)
    order = (1 if moves_last else -1) * (mine + theirs) / own_turns**0.5
    soon = 1 / own_turns
    return np.array(
        [
            mine,
            theirs,
            mine * doubt,
            theirs * (1 - doubt),
            order,
            mine * soon,
            theirs * soon,
            mine**2,
            theirs**2,
        ]
    )
