"""The two sections of a card, each as one number.

The upper section is reduced to what can still change the rest of the game.
Two upper totals are the same state when the open upper boxes would carry both past each bonus
threshold (and past `lower_opens_at`) in exactly the same ways. With only Sixes open, 57 to 62
are one state; a bonus that is won and one that is out of reach are one state too.

The lower section is the sum of a stride for each filled box.

A Yahtzee box that holds its points, and so is *armed* for the bonus, adds `armed_stride` more.
It takes the highest stride, which leaves no number unused:

    3 kind  4 kind  house  small  large  chance  yahtzee  armed
       1       2      4      8     16      32       64     +64      = 192 lower states

In a strict order of play, the boxes come in that order, and every stride is 1.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from yacht_solver.rules import legal
from yacht_solver.rules.legal import RuleParams
from yacht_solver.types import Ints


def is_strict(params: RuleParams) -> bool:
    return params.order in (legal.TOP_DOWN, legal.BOTTOM_UP)


def legal_order(params: RuleParams, mask: int) -> list[int]:
    """List some boxes in the order that a strict order of play fills them."""
    boxes = [box for box in range(mask.bit_length()) if mask >> box & 1]
    return boxes[::-1] if params.order == legal.BOTTOM_UP else boxes


class UpperSection:
    """Upper states, numbered by how many boxes they have filled.

    A *section mask* has one bit for each upper box; `filled` holds masks over all boxes.
    """

    def __init__(
        self, params: RuleParams, amounts: Sequence[Sequence[int]], thresholds: Sequence[int]
    ) -> None:
        self._boxes = boxes = legal_order(params, params.upper_boxes)
        self._are_first = list(boxes) == list(range(len(boxes)))  # So they are on most cards.
        opens_at = params.opens_at
        self.cap = max([*thresholds, opens_at])
        self._sums = [1]  # By section mask: bit t is set if those boxes can add up to t.
        for box in boxes:
            self._sums += [_plus(sums, amounts[box]) for sums in self._sums]

        makes = _bit_rows(self._sums, max(self._sums[-1].bit_length() - 1, self.cap))
        reached = makes[:, : self.cap + 1].copy()
        reached[:, self.cap] = makes[:, self.cap :].any(axis=1)
        if is_strict(params):
            masks = np.arange(len(makes))
            reached[masks & (masks + 1) != 0] = False

        futures = self._futures(makes, thresholds, opens_at)[reached]
        _, first, numbers = np.unique(futures, return_index=True, return_inverse=True)
        self._state = np.full(reached.shape, -1, np.int32)  # By section mask and capped total.
        self._state[reached] = numbers
        self._section_masks, self.total = (axis[first] for axis in np.nonzero(reached))
        is_filled = self._section_masks[:, None] >> np.arange(len(boxes)) & 1
        self.filled: Ints = is_filled @ (1 << np.array(boxes, int))

    def __len__(self) -> int:
        return len(self.total)

    def totals(self, filled: int) -> list[int]:
        sums = self._sums[self.section_mask(filled)]
        return [total for total in range(sums.bit_length()) if sums >> total & 1]

    def state_of(self, filled: Any, total: Any) -> Any:
        """Number the upper state, for ints or arrays. It is negative if the total can't be made."""
        capped = min(total, self.cap) if isinstance(total, int) else np.minimum(total, self.cap)
        return self._state[self.section_mask(filled), capped]

    def steps(self, states: Ints, bits: Ints, points: Ints) -> Ints:
        """Return [state, n]: what `points[n]` in the box of `bits[n]` adds, if that box is open."""
        masks = self._section_masks[states, None].astype(np.int32)
        before = self.total[states, None].astype(np.int16)
        totals = np.minimum(before + points, self.cap)
        after = self._state.take((masks | bits) * (self.cap + 1) + totals)
        is_possible = (masks & bits == 0) & (after >= 0)
        steps: Ints = (after - states[:, None].astype(np.int32)) * is_possible
        return steps

    def layers_from(self, start: int, steps: Ints) -> list[Ints]:
        """List the states that `start` leads to, by how many more boxes they have filled."""
        layers: list[Ints] = [np.array([start], np.int32)]
        while (onward := steps[layers[-1]]).any():
            reached = np.zeros(len(self), bool)
            reached[(layers[-1][:, None] + onward)[onward != 0]] = True
            layers.append(np.flatnonzero(reached).astype(np.int32))
        return layers

    def unmerged(self) -> tuple[Ints, Ints]:
        """Give the state and the capped total of every way that the section can be filled."""
        section_masks, totals = np.nonzero(self._state >= 0)
        return self._state[section_masks, totals], totals

    def section_mask(self, filled: Any) -> Any:
        """Pack the bits of the upper boxes side by side. It takes ints or arrays."""
        if self._are_first:
            return filled & (1 << len(self._boxes)) - 1
        return sum([(filled >> box & 1) << place for place, box in enumerate(self._boxes)])

    def _futures(self, makes: np.ndarray, thresholds: Sequence[int], opens_at: int) -> Ints:
        """Return [section mask, total]: a number that is equal just where the future is."""
        never = makes.shape[1]
        open_boxes_make = makes[::-1]  # Counting masks down gives each one's complement.
        additions = np.where(open_boxes_make, np.arange(never), never)
        # [section mask, shortfall]: the least that the open boxes can add to cover it.
        covering = np.minimum.accumulate(additions[:, ::-1], axis=1)[:, ::-1]

        totals = np.arange(self.cap + 1)
        for_lower = covering[:, np.maximum(opens_at - totals, 0)]
        for_lower[-1] = 0  # A full upper section opens the lower one in any case.

        masks = np.arange(len(makes))[:, None]
        sort_keys = (np.bitwise_count(masks), masks, for_lower)
        futures: Ints = np.ravel_multi_index(
            sort_keys, (len(self._boxes) + 1, len(makes), never + 1)
        )
        for tier, threshold in enumerate(thresholds):
            if tier:  # Their ranks are in the same order, and can't overflow.
                futures = np.unique(futures, return_inverse=True)[1].reshape(futures.shape)
            for_bonus = covering[:, np.maximum(threshold - totals, 0)]
            futures = futures * never + for_bonus % never  # Out of reach plays like won.
        return futures


def _plus(sums: int, amounts: Sequence[int]) -> int:
    result = 0
    for amount in amounts:
        result |= sums << amount
    return result


def _bit_rows(numbers: Sequence[int], highest_bit: int) -> np.ndarray:
    """Return [n, bit]: whether that bit of `numbers[n]` is set."""
    size = highest_bit // 8 + 1
    raw = np.frombuffer(b"".join(number.to_bytes(size, "little") for number in numbers), np.uint8)
    return np.unpackbits(raw, bitorder="little").reshape(len(numbers), -1).astype(bool)


class LowerSection:
    def __init__(self, boxes: Sequence[int], armed_box: int | None, is_strict: bool) -> None:
        self._is_strict, self._armed_box = is_strict, armed_box
        self._boxes = list(boxes) if is_strict else sorted(boxes, key=lambda box: box == armed_box)
        self.strides = {box: 1 if is_strict else 1 << n for n, box in enumerate(self._boxes)}
        self.first_armed = sum(self.strides.values()) + 1
        self.armed_stride = 0
        if armed_box is not None:
            from_there_on = self._boxes[self._boxes.index(armed_box) :]
            self.armed_stride = sum(self.strides[box] for box in from_there_on)
        self.size = self.first_armed + self.armed_stride

    def state_of(self, filled: Any, armed: Any) -> Any:
        """Number the lower state. It takes ints or arrays."""
        strides = [(filled >> box & 1) * stride for box, stride in self.strides.items()]
        return sum(strides) + armed * self.armed_stride

    def layers_from(self, start: int) -> list[Ints]:
        """List the states that `start` leads to, by how many more boxes they have filled."""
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
        """Return [lower state]: its filled boxes."""
        masks = np.zeros(1, np.int32)
        for box in self._boxes:
            may_fill_it = masks[-1:] if self._is_strict else masks
            masks = np.append(masks, may_fill_it | 1 << box)
        may_be_armed = masks[len(masks) - self.armed_stride :]
        return np.append(masks, may_be_armed)
