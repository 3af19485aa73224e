"""Which of equally good options is preferred.

Advice, explanations, statistics, simulation and data sets all take it from here, so they play
alike. Options are listed in *tie order*: the boxes as on the card, and then the keeps, with the
fewest dice and the lowest first. The kernels compile `preferred` for one hand
(`decide`), for lanes (`entry_chances`) and for rows of prices (`judge_options`).
"""

from functools import cache
from itertools import combinations
from math import inf

import numpy as np

from yacht_solver.rules.lattice import Lattice
from yacht_solver.types import Floats, Ints

TIE = 1e-9  # Expected scores this close are tied.

_SURE = 1 - 1e-13  # A mean of ones can round to just under 1.


def preferred(values: Floats, tolerance: float = TIE, averages: Floats | None = None) -> Ints:
    """From `values[option, ...]`, pick the first option that nothing beats.

    With `averages`, the values are chances. Then no tie gives up a certainty or the last hope, and
    the better average breaks the rest.
    """
    is_best = values >= np.fmax.reduce(values) - tolerance
    if averages is not None:
        for is_wanted in (values >= _SURE, values > 0):
            is_best &= is_wanted | ~is_wanted.any(axis=0)
        averages = np.where(is_best, averages, -np.inf)
        is_best = averages >= averages.max(axis=0) - TIE
    return np.asarray(is_best.argmax(axis=0))


def ranked(values: Floats, tolerance: float = TIE, averages: Floats | None = None) -> list[int]:
    """List all the options, from the `preferred` one down."""
    order, listed = list(range(len(values))), values.tolist()
    if averages is not None:
        order = _by_level(order, averages.tolist(), TIE)
    order = _by_level(order, listed, tolerance)
    if averages is not None:
        order.sort(key=lambda option: (listed[option] < _SURE, listed[option] <= 0))
    if order[1:] and listed[order[0]] - listed[order[1]] <= tolerance:
        order.remove(best := int(preferred(values, tolerance, averages)))
        order.insert(0, best)
    return order


def _by_level(order: list[int], values: list[float], tolerance: float) -> list[int]:
    """Sort the best first, keeping the given `order` among those within `tolerance`."""
    by_value = sorted(order, key=values.__getitem__, reverse=True)
    levels, level, are_apart = values.copy(), inf, True
    for option in by_value:
        if level - values[option] > tolerance:
            level = values[option]
        elif level != values[option]:
            levels[option], are_apart = level, False
    return by_value if are_apart else sorted(order, key=levels.__getitem__, reverse=True)


@cache
def places_in_order(dice: int) -> list[int]:
    """List the keeps of a sorted hand in tie order, each as the bits of its dice's places."""
    keeps = (places for size in range(dice) for places in combinations(range(dice), size))
    return [sum(1 << place for place in places) for places in keeps]


def keeps_in_order(lattice: Lattice) -> Ints:
    """Return [place, hand]: each hand's keeps in tie order. Where dice are alike, some repeat."""
    return lattice.parts[places_in_order(lattice.dice)]
