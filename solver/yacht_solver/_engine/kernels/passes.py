"""One turn, for a row of lanes at once and in either float type.

With `box(h)` the value of hand h in its best box, and r rerolls left:

    hand[0](h) = box(h)
    keep[r](k) = the mean of keep[r](k + one die) over the six faces, down from hand[r - 1]
    hand[r](h) = the maximum of keep[r](k) over all k within h, h itself included

The turn is worth the mean of hand[rolls - 1] over the first roll. Each pass works in place.
"""

import numpy as np

from yacht_solver._array_types import Floats, Ints
from yacht_solver._engine.kernels.jit import helper
from yacht_solver._engine.kernels.lanes import Lanes, load, maximum, splat, store
from yacht_solver._engine.plan import END, ROW, Plan


@helper
def take_maxima(work: Floats, steps: Ints) -> None:
    step = np.uint64(0)
    while step < np.uint64(len(steps)):
        best, following = _best_source(work, steps, step)
        store(work, steps[step], best)
        step = following


@helper
def _best_source(work: Floats, steps: Ints, step: np.uint64) -> tuple[Lanes, np.uint64]:
    best = load(work, steps[step + np.uint64(1)])
    source = step + np.uint64(2)
    while steps[source] != END:
        best = maximum(best, load(work, steps[source]))
        source += np.uint64(1)
    return best, source + np.uint64(1)


@helper
def average_keeps(work: Floats, larger: Ints) -> None:
    sixth = splat(work, 1 / 6)
    for number in range(len(larger) - 1, -1, -1):
        keep = np.uint64(number)
        low = load(work, larger[keep, 0]) + load(work, larger[keep, 1])
        middle = load(work, larger[keep, 2]) + load(work, larger[keep, 3])
        high = load(work, larger[keep, 4]) + load(work, larger[keep, 5])
        store(work, number * ROW, (low + middle + high) * sixth)


@helper
def play_turn(work: Floats, plan: Plan) -> Lanes:
    """The turn's value, once each hand's row holds the value of its best box."""
    for rerolls in range(1, plan.rolls):
        average_keeps(work, plan.larger)
        take_maxima(work, plan.best_keep if rerolls < plan.rolls - 1 else plan.best_part)

    # The first roll's hands are only averaged, so they need not be stored.
    total, step = splat(work, 0.0), np.uint64(0)
    while step < np.uint64(len(plan.first_roll)):
        best, following = _best_source(work, plan.first_roll, step)
        total = total + best * splat(work, plan.first_roll[step])
        step = following
    return total / splat(work, plan.total_weight)
