"""Numbering the states of a card between turns.

    state = lower state * number of upper states + upper state

The empty card is state 0.
"""

from collections.abc import Iterable

import numpy as np

from yacht_solver._rules.lattice import Ints
from yacht_solver._rules.rules import Rules
from yacht_solver._rules.scorecard import Scorecard

EMPTY_CARD = 0


def state_count(rules: Rules) -> int:
    return rules._lower.size * len(rules._upper)


def state_of(card: Scorecard) -> int:
    rules, standing = card.rules, card._standing
    lower = rules._lower.state_of(standing.filled, standing.armed)
    return lower * len(rules._upper) + rules._upper.state_of(standing.filled, standing.upper)


def filled_boxes(rules: Rules, states: Ints) -> Ints:
    lower, upper = np.divmod(states, len(rules._upper))
    filled: Ints = rules._lower.filled[lower] | rules._upper.filled[upper]
    return filled


def states_of(rules: Rules, filled: Ints, upper: Ints, armed: Ints) -> Ints:
    """`state_of` for arrays, with -1 where the filled boxes can't make the upper total."""
    lower, section_mask = armed * rules._lower.armed_stride, np.zeros_like(filled)
    for box, stride in rules._lower.strides.items():
        lower = lower + (filled >> box & 1) * stride
    for place, box in enumerate(rules._upper.boxes):
        section_mask |= (filled >> box & 1) << place
    uppers = rules._upper.state[section_mask, np.minimum(upper, rules._upper.cap)]
    return np.where(uppers < 0, -1, lower * len(rules._upper) + uppers)


def rows_by_state(rules: Rules, states: Ints) -> Ints:
    """For each of these states, its place among them."""
    rows = np.zeros(state_count(rules), np.int32)  # Pages that stay zero take no memory.
    rows[states] = np.arange(len(states))
    return rows


class Ahead:
    """The states that a game can go on to from `start`, itself included, in layers.

    A layer is the states with the same number of open boxes. They don't depend on each other.
    """

    def __init__(self, rules: Rules, upper_steps: Ints, start: int = EMPTY_CARD) -> None:
        self._rules = rules
        lower, upper = divmod(start, len(rules._upper))
        self._uppers = [np.array([upper], np.int32)]
        while (steps := upper_steps[self._uppers[-1]]).any():
            reached = np.zeros(len(rules._upper), bool)
            reached[(self._uppers[-1][:, None] + steps)[steps != 0]] = True
            self._uppers.append(np.flatnonzero(reached).astype(np.int32))

        filled, first_armed = rules._lower.filled, rules._lower.first_armed
        possible = filled & filled[lower] == filled[lower]
        if filled[lower] & rules._yahtzee_bit:
            possible[slice(first_armed) if lower >= first_armed else slice(first_armed, None)] = 0
        lowers = np.flatnonzero(possible).astype(np.int32)
        added = np.bitwise_count(filled[lowers] ^ filled[lower])
        self._lowers = [lowers[added == count] for count in range(int(added.max()) + 1)]

        self.open_boxes = len(self._uppers) + len(self._lowers) - 2
        self.size = len(lowers) * sum(map(len, self._uppers))

    def layer(self, open_boxes: int) -> Ints:
        rules, added = self._rules, self.open_boxes - open_boxes
        blocks = [
            (self._lowers[added - count][:, None] * len(rules._upper) + uppers).ravel()
            for count, uppers in enumerate(self._uppers)
            if 0 <= added - count < len(self._lowers)
        ]
        states = np.concatenate(blocks) if blocks else np.empty(0, np.int32)
        if rules.order != "free":
            totals = rules._upper.total[states % len(rules._upper)]
            states = states[rules._in_order(filled_boxes(rules, states), totals)]
        return states


def joint_layer(aheads: Iterable[Ahead], open_boxes: int) -> Ints:
    return np.unique(np.concatenate([ahead.layer(open_boxes) for ahead in aheads]))
