"""The network of a learned value, in NumPy. `kernels/forward_pass.py` is its compiled twin.

    features -> `width` units -> 32 units -> the points still to be banked

Both hidden layers are cut off at 0. Each feature also has a weight that goes `straight` to the end.
"""

from typing import NamedTuple

import numpy as np

from yacht_solver.rules.transition import FIELDS, SPARE
from yacht_solver.types import Floats, Ints
from yacht_solver.values.learned import features as layout
from yacht_solver.values.learned.features import Features

HEAD = 32


class Network(NamedTuple):
    first: Floats  # [feature, unit]
    straight: Floats  # [feature]
    head: Floats  # [row, HEAD]: the second layer by unit, then its biases, then the last layer
    scale: float  # The points in one unit of the result.


class Inputs(NamedTuple):
    used: Ints  # All the features that any of some cards has.
    sizes: Floats  # [card, used feature]
    turns: Ints  # [card]: how many it has left


def network_values(network: Network, inputs: Inputs) -> Floats:
    """Return [card]: its value. Any that is full has 0."""
    used, sizes, turns = inputs
    through = second_layer(network, inputs) @ network.head[-1]
    values: Floats = network.scale * (through + sizes @ network.straight[used])
    return values * (turns > 0)


def second_layer(network: Network, inputs: Inputs) -> Floats:
    """Return [card, unit]."""
    width = network.first.shape[1]
    hidden = np.maximum(inputs.sizes @ network.first[inputs.used].astype(float), 0)
    return np.asarray(np.maximum(hidden @ network.head[:width] + network.head[width], 0))


def inputs_of(features: Features, cards: Ints) -> Inputs:
    """Find the features of `cards[card, field]`."""
    filled, upper, armed, carry = cards[:, 1:].reshape(len(cards), -1, FIELDS).T
    is_open = ~filled[:, :, None] >> np.arange(features.boxes) & 1  # [column, card, box]
    open_counts, spare = is_open.sum(axis=2), cards[:, SPARE]
    turns, columns = open_counts.sum(axis=0), np.arange(features.columns)[:, None]

    # These are [slot, card]: the feature that a card has there, and its size.
    rows = np.empty((layout.IN_A_COLUMN, *filled.shape), int)
    sizes = np.empty(rows.shape)
    layout.upper_features(
        features, columns, layout.upper_index(features, filled, upper), rows, sizes
    )
    layout.other_features(features, columns, (open_counts, filled, armed, carry), rows, sizes)
    patterns = (features.pattern_steps[:, None, None] * is_open).sum(axis=0).T
    patterns += features.first_pattern + features.patterns * np.arange(features.boxes)[:, None]
    once = [
        features.first_turns + turns,
        features.first_spare + 1 + spare,
        np.full(len(cards), features.first_spare),
    ]
    rows = np.concatenate([rows.reshape(-1, len(cards)), once, patterns])
    sizes = np.concatenate(
        [
            sizes.reshape(-1, len(cards)),
            [np.ones(len(cards)), spare > 0, np.sqrt(spare) / 2],
            np.full(patterns.shape, features.columns > 1),
        ]
    )

    # A column for every feature would be mostly zeros. The open cells' come first, as they do here.
    is_used = np.arange(features.rows) < features.first_pattern
    is_used[rows] = True
    [used] = is_used.nonzero()
    by_card = np.zeros((len(cards), len(used)))
    by_card[:, : features.first_pattern] = is_open.swapaxes(0, 1).reshape(len(cards), -1)
    by_card.put(is_used.cumsum().take(rows) + (len(used) * np.arange(len(cards)) - 1), sizes)
    return Inputs(used, by_card, turns)
