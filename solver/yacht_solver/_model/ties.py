"""The order in which equally good options are preferred.

Advice, explanations, statistics and simulation all read it from here, so they play alike.
"""

import numpy as np

from yacht_solver._array_types import Ints
from yacht_solver._model.lattice import Lattice

TIE = 1e-9  # Expected scores this close are tied.


def tie_order(lattice: Lattice, hand: int) -> list[int]:
    """A hand's keeps: all of it, and then the fewest dice and the lowest.

    Keeping the whole hand stands for filling a box, and boxes are preferred in the card's order.
    """
    *parts, whole = sorted(set(lattice.parts[:, hand].tolist()))
    return [whole, *parts]


def tie_orders(lattice: Lattice) -> Ints:
    """[hand, place]: `tie_order` for every hand, padded with its last keep."""
    orders = [tie_order(lattice, hand) for hand in range(len(lattice.hands))]
    width = 2**lattice.dice
    return np.array([order + order[-1:] * (width - len(order)) for order in orders])
