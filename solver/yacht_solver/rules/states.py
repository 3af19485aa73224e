"""Numbering the states of a card between turns. Nothing else knows how it is done.

    card  = lower state * number of upper states + upper state
    state = spare rolls * number of cards + card

The empty card is 0.
"""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from yacht_solver.rules import legal
from yacht_solver.rules.entries import Exit
from yacht_solver.rules.layers import Ahead
from yacht_solver.rules.legal import RuleParams
from yacht_solver.rules.sections import LowerSection, UpperSection, is_strict, legal_order
from yacht_solver.rules.transition import Bonus
from yacht_solver.types import Ints

NO_STATE = -1

_MOST_FOR_A_LOOKUP = 2**26  # Past this, an array with a place for every state is too big.


class StateArrays(NamedTuple):
    """What `decode` and `follow` need, in a form that kernels can take."""

    cards: int
    lower_filled: Ints  # [lower state], repeated for each number of spare rolls, like the next
    lower_armed: Ints
    upper_filled: Ints  # [upper state]
    upper_total: Ints  # [upper state]
    exit_step: Ints  # [upper state, exit]: what it adds to the state's number
    exit_bonus: np.ndarray  # [upper state, exit]: the upper bonus that it earns


def decode(space: StateArrays, state: Any) -> tuple[Any, Any, Any, Any]:
    """Give a state's filled boxes, its upper total, whether it is armed, and its key for `follow`.

    This and `follow` take a state or an array of them, and the kernels compile both.
    """
    number, uppers = np.uint32(state), np.uint32(len(space.upper_filled))
    lower, upper = np.uint32(number // uppers), np.uint32(number % uppers)
    filled = space.lower_filled[lower] | space.upper_filled[upper]
    return filled, space.upper_total[upper], space.lower_armed[lower], upper


def follow(space: StateArrays, state: Any, key: Any, way_out: Any) -> tuple[Any, Any]:
    """Find the state that an exit leads to, spare rolls apart, and its upper bonus."""
    return state + space.exit_step[key, way_out], space.exit_bonus[key, way_out]


class StateSpace:
    def __init__(
        self,
        params: RuleParams,
        bonus: Bonus,
        exits: dict[Exit, int],
        upper: UpperSection,
        start_spare: int,
    ) -> None:
        self._params, self._bonus, self.exits, self._upper = params, bonus, exits, upper
        armed_box = params.arming_bit.bit_length() - 1 if params.arming_bit else None
        lower_boxes = legal_order(params, params.all_boxes & ~params.upper_boxes)
        self._lower = LowerSection(lower_boxes, armed_box, is_strict(params))
        self.cards = self._lower.size * len(self._upper)
        self.size = self.cards * (params.most_spare + 1)
        self.start = self.cards * start_spare
        self._steps_of: dict[int, Ints] = {}  # By upper state, as each is asked about.

    def encode(self, filled: Any, upper_total: Any, armed: Any, spare: Any = 0) -> Any:
        """Number a state, or arrays of them. It is NO_STATE if the upper total can't be made."""
        upper = self._upper.state_of(filled, upper_total)
        state = self._lower.state_of(filled, armed) * len(self._upper) + spare * self.cards
        if isinstance(state, int):
            return NO_STATE if upper < 0 else state + int(upper)
        return np.where(upper < 0, NO_STATE, state + upper)

    def children(self, state: int, exits: Ints, spares: Ints) -> Ints:
        """Follow some exits of one state, each with the spare rolls that it leaves.

        This is `follow` for a single question, which needn't wait for all the `arrays`.
        """
        card, upper = state % self.cards, state % len(self._upper)
        if upper not in self._steps_of:
            self._steps_of[upper] = self._steps_from(np.array([upper]))[0] + self._lower_steps
        cards: Ints = card + self._steps_of[upper][exits]
        return cards + spares * self.cards if self._params.most_spare else cards

    def upper_section_of(self, states: Ints) -> tuple[Ints, Ints]:
        """Give each state's filled upper boxes and their total, without building `arrays`."""
        uppers = states % len(self._upper)
        return self._upper.filled[uppers], self._upper.total[uppers]

    def spare_of(self, state: Any) -> Any:
        return state // self.cards

    @cached_property
    def arrays(self) -> StateArrays:
        lower, upper, spares = self._lower, self._upper, self._params.most_spare + 1
        before = upper.total[:, None].astype(np.int16)
        after = before + np.array([way_out.upper_points for way_out in self.exits], np.int16)
        earned = self._bonus.by_total[after] - self._bonus.by_total[before]
        return StateArrays(
            cards=self.cards,
            lower_filled=np.tile(lower.filled.astype(np.int32), spares),
            lower_armed=np.tile(np.arange(lower.size) >= lower.first_armed, spares),
            upper_filled=upper.filled.astype(np.int32),
            upper_total=upper.total.astype(np.int32),
            exit_step=self._upper_steps + self._lower_steps,
            exit_bonus=earned.astype(np.int16),
        )

    def ahead(self, start: int | None = None) -> Ahead:
        """Find the states that lie ahead of one, or by default those of the whole game."""
        return (
            self._from_the_start if start is None or start == self.start else self._ahead_of(start)
        )

    def distinct(self, states: Ints) -> Ints:
        """List these states in order, and each once."""
        if self.size > _MOST_FOR_A_LOOKUP:
            return np.unique(states)
        is_there = np.zeros(self.size, bool)
        is_there[states] = True
        return np.flatnonzero(is_there)

    def finder(self, states: Ints) -> Callable[[Ints], Ints]:
        """Make a function that gives states' places among these, which are in order."""
        if self.size > _MOST_FOR_A_LOOKUP:
            return states.searchsorted
        places = np.zeros(self.size, np.int32)  # Pages that stay zero take no memory.
        places[states] = np.arange(len(states))
        return places.take

    def unmerged(self) -> Iterator[tuple[Ints, Ints]]:
        """Yield each card once for every upper total that it stands for, with those totals."""
        uppers, totals = self._upper.unmerged()
        step = 1 + 2**20 // len(uppers)
        for start in range(0, self._lower.size, step):
            lowers = np.arange(start, min(start + step, self._lower.size))
            states = lowers[:, None] * len(self._upper) + uppers
            yield states.ravel(), np.tile(totals, len(lowers))

    @cached_property
    def _from_the_start(self) -> Ahead:
        return self._ahead_of(self.start)

    def _ahead_of(self, start: int) -> Ahead:
        spare, card = divmod(start, self.cards)
        lower, upper = divmod(card, len(self._upper))
        lowers = self._lower.layers_from(lower)
        uppers = self._upper.layers_from(upper, self._upper_steps)
        turns = range(len(lowers) + len(uppers) - 1)
        spares = [legal.most_spare_after(self._params, spare, n) + 1 for n in turns]
        shape = self._lower.size, len(self._upper)
        return Ahead(lowers, uppers, spares, shape, self._those_in_order)

    @cached_property
    def _upper_steps(self) -> Ints:
        return self._steps_from(np.arange(len(self._upper)))

    def _steps_from(self, uppers: Ints) -> Ints:
        return self._upper.steps(uppers, *self._upper_entries)

    @cached_property
    def _upper_entries(self) -> tuple[Ints, Ints]:
        """Return [exit]: the bit of its box in the upper section, if any; and its points there."""
        boxes, points, *_ = map(np.array, zip(*self.exits, strict=True))
        bits = np.broadcast_to(self._upper.section_mask(1 << boxes), boxes.shape)
        return bits.astype(np.int32), points.astype(np.int16)

    @cached_property
    def _lower_steps(self) -> Ints:
        lower = self._lower
        strides = [
            lower.strides.get(way_out.box, 0) + way_out.arms * lower.armed_stride
            for way_out in self.exits
        ]
        return np.array(strides, np.int32) * len(self._upper)

    def _those_in_order(self, states: Ints) -> Ints:
        if self._params.order == legal.FREE_ORDER:
            return states
        filled, upper_total, _, _ = decode(self.arrays, states)
        possible: Ints = states[legal.in_order(self._params, filled, upper_total)]
        return possible
