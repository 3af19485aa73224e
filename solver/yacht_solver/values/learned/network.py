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
    used: Ints  # The features that any of some cards has.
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
    each = np.arange(len(cards))
    filled, upper, armed, carry = cards[:, 1:].reshape(len(cards), -1, FIELDS).T
    is_open = ~filled[:, :, None] >> np.arange(features.boxes) & 1  # [column, card, box]
    sizes = np.zeros((len(cards), features.rows))
    sizes[:, : features.first_pattern] = is_open.swapaxes(0, 1).reshape(len(cards), -1)
    if features.columns > 1:
        patterns = (is_open * features.pattern_steps[:, None, None]).sum(axis=0)
        first = features.first_pattern + features.patterns * np.arange(features.boxes)
        sizes[each[:, None], first + patterns] = 1
    turns, spare = is_open.sum(axis=(0, 2)), cards[:, SPARE]
    sizes[each, features.first_turns + turns] = 1
    sizes[each, features.first_spare + 1 + spare] = spare > 0
    sizes[:, features.first_spare] = np.sqrt(spare) / 2

    rows = np.empty((layout.IN_A_COLUMN, len(cards)), int)
    own = np.empty(rows.shape)
    for n in range(features.columns):
        layout.upper_features(
            features, n, layout.upper_index(features, filled[n], upper[n]), rows, own
        )
        state = is_open[n].sum(axis=1), filled[n], armed[n], carry[n]
        layout.other_features(features, n, state, rows, own)
        sizes[each, rows] = own
    used = np.flatnonzero(sizes.any(axis=0))
    return Inputs(used, sizes[:, used], turns)
