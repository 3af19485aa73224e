"""Curves: the chance of scoring at least `need` more points, for every need.

A curve falls from 1 to 0. Only the window between is kept, as a row of `windows`:

    chance   1 1 1 1 | .98 .91 .60 .22 .03 | 0 0 0 0
    need               first ...             first + length
                       chances[start] ...
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from yacht_solver.types import Floats, Ints
from yacht_tables import Table

START, FIRST, LENGTH = range(3)

PADDING = 16  # The most lanes that a row of float32 has on any processor.

CERTAIN = 2**16 - 1  # A stored chance is a uint16, out of this.
NEGLIGIBLE = 1e-6  # Closer than this to 0 or 1, a chance is outside the window.

# A tie among k counts 1/k, the integral of t**(k - 1) from 0 to 1. So a score's share of the win
# is the integral of the product, over the rivals, of P(below it) + t * P(level with it). These
# Gauss-Legendre points integrate that exactly for up to seven rivals.
TIE_NODES = (0.06943184420297371, 0.33000947820757187, 0.6699905217924281, 0.9305681557970262)
TIE_WEIGHTS = (0.17392742256872692, 0.3260725774312731, 0.3260725774312731, 0.17392742256872692)
WHOLE_SHARE = 2**31  # In bulk, shares are whole numbers out of this, so their sums are exact.

# In bulk, an entry is worth its chance times this, plus the expected points, which break ties.
POINTS_FOR_CERTAINTY = 1e6


class Curves(NamedTuple):
    """Curves in float32, with a row of ones before each window and a row of zeros after it.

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
        """Return the same contests as the other player sees them."""
        start, first, length = self.windows.T
        windows = np.stack([len(self.chances) - start - length, 1 - first - length, length], axis=1)
        return Packed(windows, CERTAIN - self.chances[::-1])


class Questions(NamedTuple):
    """Which curves to solve. Each is of a listed state, whose children are rows of other curves."""

    states: Ints  # [question]: its row of the list
    offsets: Ints  # [question]: how many rows on its children's curves lie
    needs: Ints  # [question]: the least and the most that can ever be asked
    negligible: float  # Closer than this to 0 or 1, a chance is outside the window.


class StoredCurves:
    """Packed curves in a table: for every state, or for some `states`, which are in order."""

    def __init__(self, table: Table, is_full: bool) -> None:
        self.table = table
        self.states = None if is_full else table.read("states")

    def covers(self, states: list[int]) -> bool:
        return self.states is None or bool(np.isin(states, self.states).all())

    def chances(self, states: Ints, needs: Ints) -> Floats:
        start, first, length = self._windows(states).T
        inside = (first <= needs) & (needs < first + length)
        chances: Floats = (needs < first).astype(float)
        chances[inside] = self.table.read("chances", (start + needs - first)[inside]) / CERTAIN
        return chances

    def win_shares(
        self, states: Ints, totals: Ints, rivals: Sequence[Sequence[int]], parts: int = 2**46
    ) -> Floats:
        """Return [card]: its estimated share against `rivals`, each a state and a total.

        Each curve is treated as the distribution of that card's final score. The idea is from
        Pawlewicz, "Nearly Optimal Computer Play in Multi-player Yahtzee". Shares are
        rounded to so many `parts` of a win.
        """
        rises = self._share_rises(rivals, parts)
        curves = {n: self._curve(n) for n in set(states.tolist())}

        def share(state: int, total: int) -> int:
            first, chances = curves[state]
            certain, uncertain = rises[: total + first], rises[total + first :][: len(chances)]
            return int(certain.sum() * CERTAIN + uncertain @ chances[: len(uncertain)])

        shares = list(map(share, states.tolist(), totals.tolist()))
        return np.asarray(np.divide(shares, CERTAIN * parts))

    def reaches(self, tallies: Sequence[Sequence[int]]) -> Floats:
        """Return [card, score]: the chance of so high a final score, for states with totals.

        The scores run from one that all are sure of, to one that none can reach.
        """
        curves = [self._curve(state) for state, _ in tallies]
        starts = [total + first for (_, total), (first, _) in zip(tallies, curves, strict=True)]
        ends = [start + len(chances) for start, (_, chances) in zip(starts, curves, strict=True)]
        low = min(starts) - 1
        reaches = np.zeros((len(curves), max(ends) + 1 - low))
        for row, start, end, (_, chances) in zip(reaches, starts, ends, curves, strict=True):
            row[: start - low], row[start - low : end - low] = 1, chances / CERTAIN
        return reaches

    def rows(self, states: Ints) -> Ints:
        return states if self.states is None else np.searchsorted(self.states, states)

    def arrays(self) -> tuple[Ints, Ints]:
        """Give the windows and the chances in the form that kernels take."""
        return self.table.read("windows"), self.table.read("chances")

    @cached_property
    def widest(self) -> int:
        """Find the least need that is hopeless in every state."""
        windows = self.table.read("windows")
        return int((windows[:, FIRST] + windows[:, LENGTH]).max())

    def _share_rises(self, rivals: Sequence[Sequence[int]], parts: int) -> Ints:
        """Return [final score]: how much more of the win it takes than one point less."""
        curves = [(total, *self._curve(state)) for state, total in rivals]
        end = max((total + first + len(chances) for total, first, chances in curves), default=0) + 2
        reaches = np.zeros((len(curves), end))
        for row, (total, first, chances) in zip(reaches, curves, strict=True):
            row[: total + first], row[total + first :][: len(chances)] = 1, chances / CERTAIN
        shares = worth_against(reaches) * parts
        return np.diff(np.maximum.accumulate(shares.astype(np.int64)), prepend=0)

    def _curve(self, state: int) -> tuple[int, Ints]:
        """Give the least need that is not certain, and the chances from there on."""
        start, first, length = self._windows(np.array([state]))[0].tolist()
        return first, self.table.read("chances", slice(start, start + length))

    def _windows(self, states: Ints) -> Ints:
        return self.table.read("windows", self.rows(states))


def worth_against(reaches: Floats) -> Floats:
    """Return [score]: its share of the win, from `reaches[rival, score]`, which has one more."""
    products = np.ones((len(TIE_NODES), reaches.shape[1] - 1))
    for own in reaches:
        products *= (1 - own[:-1]) + np.outer(TIE_NODES, -np.diff(own))
    a, b, c, d = products
    return np.asarray((a + d) * TIE_WEIGHTS[0] + (b + c) * TIE_WEIGHTS[1])


def shares_by(reaches: Floats) -> Floats:
    """Return [card]: its estimated share of the win, from `StoredCurves.reaches`."""
    level = -np.diff(reaches)
    beaten = (1 - reaches[:, :-1]) + np.multiply.outer(TIE_NODES, level)  # [node, card, score]
    others_beaten = beaten.prod(axis=1, keepdims=True) / np.where(beaten > 0, beaten, 1)
    return np.asarray(np.dot(TIE_WEIGHTS, (level * others_beaten).sum(axis=2)))


def laid_out(windows: Ints, padding: int) -> Ints:
    """Move the windows so that their chances come one after another."""
    moved, lengths = windows.copy(), windows[:, LENGTH]
    moved[:, START] = (lengths + 2 * padding).cumsum() - lengths - padding
    return moved


def joined(pieces: Sequence[tuple[Ints, np.ndarray]]) -> tuple[Ints, np.ndarray]:
    """Join several pairs of windows and chances into one."""
    windows = np.concatenate([windows for windows, _ in pieces])
    starts = np.cumsum([0] + [len(chances) for _, chances in pieces[:-1]])
    windows[:, START] += np.repeat(starts, [len(windows) for windows, _ in pieces])
    return windows, np.concatenate([chances for _, chances in pieces])
