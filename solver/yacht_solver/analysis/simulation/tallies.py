"""Adding up many games in bounded memory, and the errors of what they show."""

from collections import Counter
from math import lcm, sqrt
from typing import Self

import numpy as np
from msgspec import Struct

from yacht_solver.game.seating import MAX_PLAYERS
from yacht_solver.types import Ints

WHOLE_WIN = lcm(*range(1, MAX_PLAYERS + 1))  # Any tie splits it into whole numbers.

_Z = 1.959964  # So many standard errors on each side make a 95% interval.

Interval = tuple[float, float]


class Tally:
    """How often each result has come up. Its sums are exact, so their order doesn't matter.

    A result is given as a whole number of parts, of which so many make a `unit`.
    """

    def __init__(self, results: Ints | None = None, unit: int = 1) -> None:
        self._times, self._unit = Counter[int](), unit
        if results is not None:
            least = results.min()
            times = np.bincount(results - least)
            [found] = times.nonzero()
            self._times.update(dict(np.column_stack([found + least, times[found]]).tolist()))

    def __iadd__(self, other: Self) -> Self:
        self._times.update(other._times)
        self._unit = other._unit
        return self

    @property
    def count(self) -> int:
        return self._times.total()

    @property
    def mean(self) -> float:
        return self._sum_of_powers(1) / (self.count * self._unit)

    @property
    def sd(self) -> float:
        count, total, squares = map(self._sum_of_powers, range(3))
        return sqrt((count * squares - total**2) / self._unit**2 / count / max(count - 1, 1))

    @property
    def standard_error(self) -> float:
        return self.sd / sqrt(self.count)

    @property
    def interval(self) -> Interval:
        """Find the 95% interval for the mean of some shares, as Agresti and Coull (1998) do.

        About two games won and two lost are added first, so that it holds for a lopsided match.
        """
        count, total, squares = (self._sum_of_powers(n) / self._unit**n for n in range(3))
        added = _Z**2 * WHOLE_WIN / self._unit  # A result may be the mean of several games.
        count += added
        mean, mean_square = (total + added / 2) / count, (squares + added / 2) / count
        margin = _Z * sqrt((mean_square - mean**2) / count)
        return max(mean - margin, 0.0), min(mean + margin, 1.0)

    def rate_of_at_least(self, least: int) -> float:
        return sum(times for result, times in self._times.items() if result >= least) / self.count

    def percentile(self, percent: float) -> int:
        """Find the lowest result that at least this percentage do not exceed."""
        results, times = np.array(sorted(self._times.items())).T
        place = np.searchsorted(100 * times.cumsum(), percent * self.count)
        return int(results[min(int(place), len(results) - 1)])

    def _sum_of_powers(self, power: int) -> int:
        return int(sum(result**power * times for result, times in self._times.items()))


class PlayerResult(Struct, frozen=True):
    """How one strategy did. `standard_error` and the 95% `interval` are those of `win_share`."""

    strategy: str
    mean: float
    mean_standard_error: float
    win_share: float | None = None
    standard_error: float | None = None
    interval: Interval | None = None

    @staticmethod
    def of(strategy: str, scores: Tally, wins: Tally | None) -> "PlayerResult":
        share = (wins.mean, wins.standard_error, wins.interval) if wins else ()
        return PlayerResult(strategy, scores.mean, scores.standard_error, *share)


def wins_of(scores: Ints) -> Ints:
    """From `scores[player, game]`, return each one's part of a `WHOLE_WIN`."""
    is_best = scores == scores.max(axis=0)
    parts = WHOLE_WIN // np.arange(len(scores) + 1).clip(1)
    return np.asarray(is_best * parts.take(is_best.sum(axis=0)))


def even_head_start(margins: Tally) -> int:
    """Find the head start that brings a player with these margins nearest to half of the wins."""
    lowest, highest = -margins.percentile(50 + 1e-9) - 1, -margins.percentile(50) + 1

    def unevenness(start: int) -> float:
        wins_and_ties = margins.rate_of_at_least(1 - start) + margins.rate_of_at_least(-start)
        return round(abs(wins_and_ties - 1), 12)

    by_start = {start: unevenness(start) for start in range(lowest, highest + 1)}
    least = min(by_start.values())
    fairest = [start for start, found in by_start.items() if found == least]
    return fairest[len(fairest) // 2]


def even_head_starts(margins: Tally) -> tuple[int, int] | None:
    """Give the 95% interval of that head start, which is that of a median. It takes six games."""
    if margins.count < 6:
        return None
    reach = 50 * _Z / sqrt(margins.count)
    even = even_head_start(margins)
    return min(-margins.percentile(50 + reach), even), max(-margins.percentile(50 - reach), even)
