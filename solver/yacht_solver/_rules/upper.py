"""The upper section, reduced to what can still change the rest of the game.

Two upper totals are the same state when the open upper boxes would carry both past the bonus
threshold (and past `lower_opens_at`) in exactly the same ways. With only Sixes open, 57 to 62
are one state; a bonus that is won and one that is out of reach are one state too.
"""

from collections.abc import Sequence

import numpy as np

from yacht_solver._rules.lattice import Ints


class UpperSection:
    """Upper states, numbered by how many boxes they have filled.

    A *section mask* has one bit for each upper box; `filled` holds masks over all boxes.
    """

    def __init__(
        self,
        boxes: Sequence[int],
        amounts: Sequence[Sequence[int]],
        threshold: int,
        opens_at: int,
        top_down: bool,
    ) -> None:
        self.boxes = boxes
        self.cap = max(threshold, opens_at)
        self._sums = [1]  # By section mask: bit t is set if those boxes can add up to t.
        for box in boxes:
            self._sums += [_plus(sums, amounts[box]) for sums in self._sums]
        self.most = self._sums[-1].bit_length() - 1

        size = max(self.most, self.cap) // 8 + 1
        raw = np.frombuffer(b"".join(s.to_bytes(size, "little") for s in self._sums), np.uint8)
        makes = np.unpackbits(raw, bitorder="little").reshape(len(self._sums), -1).astype(bool)
        reached = makes[:, : self.cap + 1].copy()
        reached[:, self.cap] = makes[:, self.cap :].any(axis=1)
        masks = np.arange(len(makes))
        if top_down:
            reached[masks & (masks + 1) != 0] = False

        # The least that the open boxes can add to cover each shortfall, or `never`.
        never = makes.shape[1]
        sums = np.where(makes[::-1], np.arange(never), never)
        covering = np.minimum.accumulate(sums[:, ::-1], axis=1)[:, ::-1]
        totals = np.arange(self.cap + 1)
        for_bonus = covering[:, np.maximum(threshold - totals, 0)] % never
        for_lower = covering[:, np.maximum(opens_at - totals, 0)]
        for_lower[-1] = 0
        rank = np.bitwise_count(masks).astype(int) * len(masks) + masks
        keys = (rank[:, None] * (never + 1) + for_lower) * never + for_bonus

        _, first, numbers = np.unique(keys[reached], return_index=True, return_inverse=True)
        self.state = np.full(reached.shape, -1, np.int32)  # By section mask and capped total.
        self.state[reached] = numbers
        self.section_mask, self.total = (axis[first] for axis in np.nonzero(reached))
        places = self.section_mask[:, None] >> np.arange(len(boxes)) & 1
        self.filled: Ints = places @ (1 << np.array(boxes, int))

    def __len__(self) -> int:
        return len(self.total)

    def totals(self, filled: int) -> list[int]:
        """Every upper total that these filled boxes can make."""
        sums = self._sums[self._section_mask(filled)]
        return [total for total in range(sums.bit_length()) if sums >> total & 1]

    def state_of(self, filled: int, total: int) -> int:
        return int(self.state[self._section_mask(filled), min(total, self.cap)])

    def _section_mask(self, filled: int) -> int:
        return sum([(filled >> box & 1) << place for place, box in enumerate(self.boxes)])


def _plus(sums: int, amounts: Sequence[int]) -> int:
    result = 0
    for amount in amounts:
        result |= sums << amount
    return result
