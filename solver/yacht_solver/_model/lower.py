"""The lower section as one number: the sum of a stride for each filled box.

A Yahtzee box that holds its points, and so is *armed* for the bonus, adds `armed_stride` more.
It takes the highest stride, which leaves no number unused:

    3 kind  4 kind  house  small  large  chance  yahtzee  armed
       1       2      4      8     16      32       64     +64      = 192 lower states

Top-down play fills the boxes in one order, so there every stride is 1.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from yacht_solver._array_types import Ints


class LowerSection:
    def __init__(self, boxes: Sequence[int], armed_box: int | None, top_down: bool) -> None:
        self._top_down, self._armed_box = top_down, armed_box
        self._boxes = list(boxes) if top_down else sorted(boxes, key=lambda box: box == armed_box)
        self.strides = {box: 1 if top_down else 1 << n for n, box in enumerate(self._boxes)}
        self.first_armed = sum(self.strides.values()) + 1
        self.armed_stride = 0
        if armed_box is not None:
            from_there_on = self._boxes[self._boxes.index(armed_box) :]
            self.armed_stride = sum(self.strides[box] for box in from_there_on)
        self.size = self.first_armed + self.armed_stride

    def state_of(self, filled: Any, armed: Any) -> Any:
        """Takes ints or arrays."""
        strides = [(filled >> box & 1) * stride for box, stride in self.strides.items()]
        return sum(strides) + armed * self.armed_stride

    def layers_from(self, start: int) -> list[Ints]:
        """The states that `start` leads to, by how many more boxes they have filled."""
        filled = self.filled[start]
        is_ahead = self.filled & filled == filled
        if self._armed_box is not None and filled >> self._armed_box & 1:
            is_armed = np.arange(self.size) >= self.first_armed
            is_ahead &= is_armed == is_armed[start]
        states = np.flatnonzero(is_ahead).astype(np.int32)
        added = np.bitwise_count(self.filled[states] ^ filled)
        return [states[added == count] for count in range(int(added.max()) + 1)]

    @cached_property
    def filled(self) -> Ints:
        """The filled boxes of every lower state."""
        masks = np.zeros(1, np.int32)
        for box in self._boxes:
            may_fill_it = masks[-1:] if self._top_down else masks
            masks = np.append(masks, may_fill_it | 1 << box)
        may_be_armed = masks[len(masks) - self.armed_stride :]
        return np.append(masks, may_be_armed)
