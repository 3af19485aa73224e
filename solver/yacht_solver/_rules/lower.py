"""The lower section as one number: the sum of a stride for each filled box.

A Yahtzee box that holds its points, and so is *armed* for the bonus, adds `armed_stride` more.
It takes the highest stride, which leaves no number unused:

    3 kind  4 kind  house  small  large  chance  yahtzee  armed
       1       2      4      8     16      32       64     +64      = 192 lower states

Top-down play fills the boxes in one order, so there every stride is 1.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from yacht_solver._rules.lattice import Ints


class LowerSection:
    def __init__(self, boxes: Sequence[int], armed_box: int | None, top_down: bool) -> None:
        self._top_down = top_down
        self.boxes = list(boxes) if top_down else sorted(boxes, key=lambda box: box == armed_box)
        self.strides = {box: 1 if top_down else 1 << n for n, box in enumerate(self.boxes)}
        self.first_armed = sum(self.strides.values()) + 1
        self.armed_stride = 0
        if armed_box is not None:
            from_there_on = self.boxes[self.boxes.index(armed_box) :]
            self.armed_stride = sum(self.strides[box] for box in from_there_on)
        self.size = self.first_armed + self.armed_stride

    def state_of(self, filled: int, armed: bool) -> int:
        strides = [stride for box, stride in self.strides.items() if filled >> box & 1]
        return sum(strides) + armed * self.armed_stride

    @cached_property
    def filled(self) -> Ints:
        """The filled boxes of every lower state."""
        masks = np.zeros(1, np.int32)
        for box in self.boxes:
            masks = np.append(masks, (masks[-1:] if self._top_down else masks) | 1 << box)
        return np.append(masks, masks[len(masks) - self.armed_stride :])
