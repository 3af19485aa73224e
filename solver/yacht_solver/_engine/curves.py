"""Curves: the chance of scoring at least `need` more points, for every need.

A curve falls from 1 to 0. Only the window between is kept, as a row of `windows`:

    chance   1 1 1 1 | .98 .91 .60 .22 .03 | 0 0 0 0
    need               first ...             first + length
                       chances[start] ...
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from yacht_solver._array_types import Floats, Ints

START, FIRST, LENGTH = range(3)

PADDING = 16  # The most lanes that a row of float32 has on any processor.

CERTAIN = 2**16 - 1  # A stored chance is a uint16, out of this.
NEGLIGIBLE = 1e-6  # Closer than this to 0 or 1, a chance is outside the window.

# A tie among k counts 1/k, the integral of t**(k - 1) from 0 to 1. So a score's share of the win
# is the integral of the product, over the rivals, of P(below it) + t * P(level with it). These
# Gauss-Legendre points integrate that exactly for up to seven rivals.
TIE_NODES = (0.06943184420297371, 0.33000947820757187, 0.6699905217924281, 0.9305681557970262)
TIE_WEIGHTS = (0.17392742256872692, 0.3260725774312731, 0.3260725774312731, 0.17392742256872692)


class Curves(NamedTuple):
    """In float32, with a row of ones before each window and a row of zeros after it.

    The padding makes a row of lanes one load, wherever it falls.
    """

    windows: Ints
    chances: Floats

    @classmethod
    def at_the_end(cls, count: int, tie: float) -> Self:
        """With no turn left, a need of 0 is worth `tie`."""
        chances = np.array([1] * PADDING + [tie] + [0] * PADDING, np.float32)
        return cls(np.tile(np.array([PADDING, 0, 1], np.int32), (count, 1)), chances)


class Packed(NamedTuple):
    """Curves as they are stored: in uint16, with no padding."""

    windows: Ints
    chances: Ints

    def flipped(self) -> "Packed":
        """The same contests as the other player sees them."""
        start, first, length = self.windows.T
        windows = np.stack([len(self.chances) - start - length, 1 - first - length, length], axis=1)
        return Packed(windows, CERTAIN - self.chances[::-1])


def joined(pieces: Sequence[tuple[Ints, np.ndarray]]) -> tuple[Ints, np.ndarray]:
    """Several (windows, chances) as one."""
    windows = np.concatenate([windows for windows, _ in pieces])
    starts = np.cumsum([0] + [len(chances) for _, chances in pieces[:-1]])
    windows[:, START] += np.repeat(starts, [len(windows) for windows, _ in pieces])
    return windows, np.concatenate([chances for _, chances in pieces])
