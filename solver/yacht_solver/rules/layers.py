"""The states that lie ahead, in layers, and where their values lie in a table.

A layer is the states with the same number of open boxes. They don't depend on each other.

Without spare rolls, a state's place is its number. With them most numbers can't occur, since rolls
take turns to save, so the table has a row for each lower state, with a run for each upper state:

    row_start[lower] + within[level[lower], upper] + spare rolls
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from yacht_solver.types import Ints


class Places(NamedTuple):
    is_by_number: bool
    row_start: Ints  # [lower state], with one more at the end
    level: Ints  # [lower state]
    within: Ints  # [level, upper state], with one more at the end

    def holds(self, state: int) -> bool:
        if self.is_by_number:
            return True
        row, upper = divmod(state, self.within.shape[1] - 1)
        spare, lower = divmod(row, len(self.level))
        start, end = self.within[self.level[lower], upper : upper + 2]
        return bool(spare < end - start)


BY_NUMBER = Places(True, np.zeros(1, np.int64), np.zeros(0, np.int32), np.zeros((0, 0), np.int64))


def place_of(places: Places, state: Any) -> Any:
    """Find where a state, or an array of them, lies in the table. The kernels compile this."""
    if places.is_by_number:
        return state
    lowers, uppers = np.uint32(len(places.level)), np.uint32(places.within.shape[1] - 1)
    row, upper = np.uint32(state) // uppers, np.uint32(state) % uppers
    spare, lower = np.uint32(row) // lowers, np.uint32(row) % lowers
    return places.row_start[lower] + places.within[places.level[lower], upper] + np.int64(spare)


class Ahead:
    """The states that a game can go on to from one state, itself included.

    Each card joins one of `lowers[m]` with one of `uppers[n]`, where m and n count the boxes that
    it has filled since, and is one that `possible` lets through. It may hold fewer spare rolls
    than `spares[m + n]`. `shape` is the number of lower states and of upper states.
    """

    def __init__(
        self,
        lowers: Sequence[Ints],
        uppers: Sequence[Ints],
        spares: Sequence[int],
        shape: tuple[int, int],
        possible: Callable[[Ints], Ints],
    ) -> None:
        self._lowers, self._uppers, self._spares = lowers, uppers, spares
        self._shape, self._possible = shape, possible
        self.open_boxes = len(spares) - 1
        self.sizes = [0] * len(spares)  # By open boxes. The order of play may rule some out.
        for m, lower in enumerate(lowers):
            for n, upper in enumerate(uppers):
                self.sizes[self.open_boxes - m - n] += len(lower) * len(upper) * spares[m + n]
        self.size = sum(self.sizes)

    def spares(self, open_boxes: int) -> int:
        """Count the states that each card of a layer has, one for each number of spare rolls."""
        return self._spares[self.open_boxes - open_boxes]

    def cards(self, open_boxes: int) -> Ints:
        added = self.open_boxes - open_boxes
        blocks = [
            (self._lowers[added - count][:, None] * self._shape[1] + uppers).ravel()
            for count, uppers in enumerate(self._uppers)
            if 0 <= added - count < len(self._lowers)
        ]
        return self._possible(np.concatenate(blocks) if blocks else np.empty(0, np.int32))

    def layer(self, open_boxes: int) -> Ints:
        """List the states that have so many open boxes, in order."""
        if open_boxes > self.open_boxes:
            return np.empty(0, np.int32)
        spares = np.arange(self.spares(open_boxes), dtype=np.int32)[:, None]
        states: Ints = spares * self._shape[0] * self._shape[1] + np.sort(self.cards(open_boxes))
        return states.ravel()

    def places(self) -> Places:
        """Make room for just these states, with a card's spare rolls side by side."""
        lower_count, upper_count = self._shape
        level = np.full(lower_count, len(self._lowers), np.int32)  # The last level has no room.
        room = np.zeros((len(self._lowers) + 1, upper_count), np.int64)
        for m, lowers in enumerate(self._lowers):
            level[lowers] = m
            for n, uppers in enumerate(self._uppers):
                room[m, uppers] = self._spares[m + n]
        within = np.pad(room.cumsum(axis=1), ((0, 0), (1, 0)))
        return Places(False, np.pad(within[level, -1].cumsum(), (1, 0)), level, within)


def joint_layer(aheads: Iterable[Ahead], open_boxes: int) -> Ints:
    return np.unique(np.concatenate([ahead.layer(open_boxes) for ahead in aheads]))
