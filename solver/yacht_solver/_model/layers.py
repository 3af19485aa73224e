"""The states that lie ahead, in layers.

A layer is the states with the same number of open boxes. They don't depend on each other.
"""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from yacht_solver._array_types import Ints


class Ahead:
    """The states that a game can go on to from one state, itself included.

    Each is a sum of one of `lowers[m]` and one of `uppers[n]`, where m and n count the boxes that
    it has filled since, and is one that `possible` lets through.
    """

    def __init__(
        self, lowers: Sequence[Ints], uppers: Sequence[Ints], possible: Callable[[Ints], Ints]
    ) -> None:
        self._lowers, self._uppers, self._possible = lowers, uppers, possible
        self.open_boxes = len(uppers) + len(lowers) - 2
        self.size = sum(map(len, lowers)) * sum(map(len, uppers))

    def layer(self, open_boxes: int) -> Ints:
        added = self.open_boxes - open_boxes
        blocks = [
            (self._lowers[added - count][:, None] + uppers).ravel()
            for count, uppers in enumerate(self._uppers)
            if 0 <= added - count < len(self._lowers)
        ]
        return self._possible(np.concatenate(blocks) if blocks else np.empty(0, np.int32))


def joint_layer(aheads: Iterable[Ahead], open_boxes: int) -> Ints:
    return np.unique(np.concatenate([ahead.layer(open_boxes) for ahead in aheads]))
