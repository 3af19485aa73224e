"""The curves of the learned distribution, and learning them: the twin of `distribution.py`."""

from typing import NamedTuple

import numpy as np

from yacht_solver.engine.kernels.by_reference import by_reference
from yacht_solver.engine.kernels.jit import helper, kernel
from yacht_solver.engine.kernels.lanes import (
    WIDE,
    Lanes,
    add,
    load_wide,
    maximum,
    multiply,
    multiply_add,
    over_root,
    splat_wide,
    store,
    total,
)
from yacht_solver.engine.kernels.turn import aligned_zeros
from yacht_solver.types import Floats, Ints
from yacht_solver.values.learned.distribution import COUNT, KNOTS, LAST_ROWS
from yacht_solver.values.learned.features import Features
from yacht_solver.values.learned.kernels.forward_pass import (
    Pass,
    list_active,
    new_pass,
    second_layer,
)
from yacht_solver.values.learned.kernels.learn import Learner, backwards, forwards, take_step
from yacht_solver.values.learned.network import HEAD, Network

PER_WIDTH, _MIDDLES = 1 / np.diff(KNOTS), (KNOTS[1:] + KNOTS[:-1]) / 2


@by_reference
class Curves(NamedTuple):
    """Room for some cards on their way through the distribution's network."""

    first: Pass
    second: Floats  # [unit], of one card
    logits: Floats  # [knot], of one card
    row: Floats  # [knot], for any use
    chances: Floats  # [card, knot]
    means: Floats  # [card]: of its curve, in spreads


def new_curves(features: Features, network: Network, cards: int) -> Curves:
    first = new_pass(features, network.first.shape[1], cards)
    by_card = np.zeros((cards, COUNT)), np.zeros(cards)
    second, logits, row = (aligned_zeros((size,)) for size in (HEAD, COUNT, COUNT))
    return Curves(first, second, logits, row, *by_card)


@helper
def find_curve(network: Network, card: int, place: int, curves: Curves) -> None:
    """Finish a card of the first layer's pass, and keep its chances and its mean in some place."""
    active = list_active(curves.first, card, card + 1)
    _find_logits(network, second_layer(network, curves.first, card, active), curves)
    to_chances(curves.logits, curves.row)
    chances, least, mean = curves.chances[np.uint64(place)], curves.row[0], 0.0
    chances[0] = before = 1.0
    for knot in range(np.uint64(1), np.uint64(COUNT - 1)):
        least = min(least, curves.row[knot])
        mean += (before - least) * _MIDDLES[knot - np.uint64(1)]
        chances[knot] = before = least
    chances[COUNT - 1], curves.means[np.uint64(place)] = 0, mean + before * _MIDDLES[COUNT - 2]


@helper
def read_curve(chances: Floats, at: float, knot: int) -> tuple[float, int]:
    """Return the chance of passing a point, and the last knot before it, from `knot` on."""
    while knot < COUNT - 2 and KNOTS[np.uint64(knot + 1)] < at:
        knot += 1
    low, high = np.uint64(knot), np.uint64(knot + 1)
    part = min(max((at - KNOTS[low]) * PER_WIDTH[low], 0.0), 1.0)
    return chances[low] + part * (chances[high] - chances[low]), knot


@helper
def _find_logits(network: Network, second: Lanes, curves: Curves) -> None:
    head, last = network.head, (len(network.head) - LAST_ROWS) * WIDE
    store(curves.second, 0, second)
    low, high = load_wide(head, last + HEAD * COUNT), load_wide(head, last + HEAD * COUNT + WIDE)
    for unit in range(HEAD):
        output = splat_wide(head, curves.second[np.uint64(unit)])
        low = multiply_add(output, load_wide(head, last + unit * COUNT), low)
        high = multiply_add(output, load_wide(head, last + unit * COUNT + WIDE), high)
    store(curves.logits, 0, low)
    store(curves.logits, WIDE, high)


@helper
def to_chances(logits: Floats, chances: Floats) -> None:
    """Take the logistic function. Each exponential is the 32nd power of a short series."""
    one, limit = splat_wide(logits, 1), splat_wide(logits, -20 / 32)
    for part in range(0, COUNT, WIDE):
        small = maximum(multiply(load_wide(logits, part), splat_wide(logits, 1 / 32)), limit)
        small = maximum(multiply(small, splat_wide(logits, -1)), limit)
        power = multiply_add(small, splat_wide(logits, 1 / 6), splat_wide(logits, 1 / 2))
        power = multiply_add(small, multiply_add(small, power, one), one)
        for _ in range(5):
            power = multiply(power, power)
        store(chances, part, over_root(one, multiply(add(one, power), add(one, power))))


@kernel
def study_curves(
    features: Features,
    learner: Learner,
    cards: Ints,
    targets: Floats,
    batches: Ints,
    rate: float,
    curves: Curves,
) -> None:
    """Take one step for each row of `batches`, which has places among the cards.

    The loss is the cross-entropy at each knot, against `targets[card, knot]`.
    """
    for batch in range(len(batches)):
        for place in batches[batch]:
            second, count, active = forwards(features, learner.network, cards[place], curves.first)
            _find_logits(learner.network, second, curves)
            to_chances(curves.logits, curves.logits)
            for knot in range(np.uint64(COUNT)):
                curves.logits[knot] -= targets[place, knot]
            backwards(learner, second, _through_last(learner, curves), count, active, curves.first)
        take_step(learner, rate)


@helper
def _through_last(learner: Learner, curves: Curves) -> Lanes:
    """Add the last layer's gradient, from the errors in `logits`. Return the slopes behind it."""
    head, gradient, second = learner.network.head, learner.gradient.head, curves.second
    last = (len(head) - LAST_ROWS) * WIDE
    low, high, biases = load_wide(curves.logits, 0), load_wide(curves.logits, WIDE), HEAD * COUNT
    store(gradient, last + biases, add(low, load_wide(gradient, last + biases)))
    store(gradient, last + biases + WIDE, add(high, load_wide(gradient, last + biases + WIDE)))
    for unit in range(HEAD):
        if second[np.uint64(unit)] > 0:
            start, output = last + unit * COUNT, splat_wide(head, second[np.uint64(unit)])
            store(gradient, start, multiply_add(output, low, load_wide(gradient, start)))
            of_high = multiply_add(output, high, load_wide(gradient, start + WIDE))
            store(gradient, start + WIDE, of_high)
            slopes = multiply(low, load_wide(head, start))
            slopes = multiply_add(high, load_wide(head, start + WIDE), slopes)
            second[np.uint64(unit)] = total(slopes)
    return load_wide(second, 0)
