"""Teaching the network what games have shown: backpropagation, and AdamW for the rows it met."""

from typing import NamedTuple

import numpy as np

from yacht_solver.engine.kernels.jit import as_int, helper, kernel
from yacht_solver.engine.kernels.lanes import (
    WIDE,
    Lanes,
    add,
    if_at_least,
    load_wide,
    multiply,
    multiply_add,
    over_root,
    splat_wide,
    store,
    total,
)
from yacht_solver.types import Floats, Ints
from yacht_solver.values.learned.features import Features
from yacht_solver.values.learned.kernels.forward_pass import (
    Pass,
    add_listed,
    list_active,
    list_card,
    second_layer,
    without_zeros,
)
from yacht_solver.values.learned.kernels.workspace import Paths
from yacht_solver.values.learned.network import Network

_MOMENTUM, _MEMORY, _LEAST_SQUARE = 0.1, 0.002, 1e-6  # Adam's, the first two as 1 - beta.
_NOTHING, _CARD, _SLOPES = range(3)  # The cards of the pass. The first stays 0.


class ReplayBuffer(NamedTuple):
    """A ring of the latest cards of play, each with the value that it should have had."""

    cards: Ints
    targets: Floats
    misses: Floats  # How far the guess was from the turn's value.


class Learner(NamedTuple):
    network: Network
    gradient: Network
    mean: Network  # Adam's running mean of the gradient,
    square: Network  # and of its square.
    is_met: Ints  # [feature]: since the last step
    decay: float  # Each step shrinks the weights by this times its rate.


@kernel
def remember(paths: Paths, trace: float, buffer: ReplayBuffer, seen: int) -> None:
    """A card's target is the value of its turn, plus a fading share of the later TD errors.

    No die's luck is in that. What follows a careless entry says nothing of the card before it.
    """
    games, turns = paths.turn_values.shape
    for game in range(games):
        td_error = 0.0
        for turn in range(turns - 1, -1, -1):
            target = paths.turn_values[game, turn]
            if not paths.is_careless[game, turn]:
                target += trace * td_error
            td_error, place = target - paths.guesses[game, turn], seen % len(buffer.targets)
            for field in range(buffer.cards.shape[1]):
                buffer.cards[place, field] = paths.cards[game, turn, field]
            buffer.targets[place] = target
            buffer.misses[place] = abs(paths.turn_values[game, turn] - paths.guesses[game, turn])
            seen += 1


@kernel
def study(
    features: Features,
    learner: Learner,
    buffer: ReplayBuffer,
    batches: Ints,
    rate: float,
    work: Pass,
) -> None:
    """Take one step for each row of `batches`, which has places in the buffer."""
    for batch in range(len(batches)):
        for place in batches[batch]:
            _add_gradient(features, learner, buffer.cards[place], buffer.targets[place], work)
        take_step(learner, rate)


@helper
def _add_gradient(
    features: Features, learner: Learner, card: Ints, target: float, work: Pass
) -> None:
    network, gradient, head = learner.network, learner.gradient, learner.network.head
    last = (work.hidden.shape[1] + 1) * WIDE
    # Step 1. Run the card forwards, and take the error of the result.
    second, count, active = forwards(features, network, card, work)
    result = work.results[_CARD] + total(multiply(second, load_wide(head, last)))
    error = np.float32(result - target / network.scale)

    # Step 2. Pass the error back through the last layer and the straight path, and then the rest.
    errors = splat_wide(head, error)
    store(gradient.head, last, multiply_add(errors, second, load_wide(gradient.head, last)))
    for n in range(np.uint64(count)):
        gradient.straight[work.rows[n]] += error * work.sizes[n]
    backwards(learner, second, multiply(errors, load_wide(head, last)), count, active, work)


@helper
def forwards(
    features: Features, network: Network, card: Ints, work: Pass
) -> tuple[Lanes, int, int]:
    """Return a card's second layer, and how many features and active units `work` lists."""
    count = without_zeros(work, list_card(features, card, work))
    add_listed(network, work, count, as_int(_NOTHING), as_int(_CARD), 0.0)
    active = list_active(work, as_int(_CARD), as_int(_CARD + 1))
    return second_layer(network, work, as_int(_CARD), active), count, active


@helper
def backwards(
    learner: Learner, second: Lanes, slopes: Lanes, count: int, active: int, work: Pass
) -> None:
    """Add to the gradient, from the `slopes` of the loss against the second layer's units."""
    gradient, head, hidden = learner.gradient, learner.network.head, work.hidden
    width, zero = hidden.shape[1], splat_wide(hidden, 0)
    # Step 2a. Pass them back through the second layer.
    slopes, biases = if_at_least(zero, second, zero, slopes), width * WIDE
    store(gradient.head, biases, add(slopes, load_wide(gradient.head, biases)))
    for part in range(0, width, WIDE):
        store(hidden, _SLOPES * width + part, zero)
    for n in range(np.uint64(active)):
        unit = work.active[n]
        start, output = unit * WIDE, splat_wide(head, hidden[_CARD, unit])
        store(gradient.head, start, multiply_add(output, slopes, load_wide(gradient.head, start)))
        hidden[_SLOPES, unit] = total(multiply(slopes, load_wide(head, start)))

    # Step 2b. Pass them on to the rows of the first layer that this card has.
    for part in range(0, width, WIDE):
        slopes = load_wide(hidden, _SLOPES * width + part)
        for n in range(np.uint64(count)):
            start, size = work.rows[n] * width + part, splat_wide(head, work.sizes[n])
            store(
                gradient.first, start, multiply_add(size, slopes, load_wide(gradient.first, start))
            )
    for n in range(np.uint64(count)):
        learner.is_met[work.rows[n]] = 1


@helper
def take_step(learner: Learner, rate: float) -> None:
    network, gradient, mean, square, is_met, decay = learner
    width = network.first.shape[1]
    for row in range(len(is_met)):
        if is_met[row]:
            is_met[row] = 0
            _adam(
                network.first,
                gradient.first,
                mean.first,
                square.first,
                row * width,
                width,
                rate,
                decay,
            )
            slope, gradient.straight[row] = gradient.straight[row], 0
            mean.straight[row] += _MOMENTUM * (slope - mean.straight[row])
            square.straight[row] += _MEMORY * (slope * slope - square.straight[row])
            spread = np.sqrt(square.straight[row] + _LEAST_SQUARE)
            network.straight[row] -= rate * mean.straight[row] / spread
    _adam(
        network.head,
        gradient.head,
        mean.head,
        square.head,
        as_int(0),
        network.head.size,
        rate,
        decay,
    )


@helper
def _adam(
    weights: Floats,
    slopes: Floats,
    means: Floats,
    squares: Floats,
    first: int,
    count: int,
    rate: float,
    decay: float,
) -> None:
    # A unit that has died would otherwise fade into denormal numbers, which are very slow.
    least = splat_wide(weights, 1e-15)
    for start in range(first, first + count, WIDE):
        slope = add(load_wide(slopes, start), least)
        mean = multiply(load_wide(means, start), splat_wide(weights, 1 - _MOMENTUM))
        mean = multiply_add(slope, splat_wide(weights, _MOMENTUM), mean)
        square = multiply(load_wide(squares, start), splat_wide(weights, 1 - _MEMORY))
        square = multiply_add(multiply(slope, slope), splat_wide(weights, _MEMORY), square)
        step = over_root(mean, add(square, splat_wide(weights, _LEAST_SQUARE)))
        decayed = multiply(load_wide(weights, start), splat_wide(weights, 1 - rate * decay))
        store(weights, start, multiply_add(step, splat_wide(weights, -rate), decayed))
        store(means, start, mean)
        store(squares, start, square)
        store(slopes, start, splat_wide(weights, 0))
