"""The exact value of all that lies ahead of a late card, under rules that have no table.

Each column has its own few states ahead, and a card is one state of each. So the values are an
array with an axis for each column, and one for the spare rolls. They are the points still to be
banked, as `rules/transition.py` has it.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from math import prod

import numpy as np

from yacht_solver.engine.turn_values import TurnValues
from yacht_solver.rules import legal
from yacht_solver.rules.links import ILLEGAL, Listed
from yacht_solver.rules.model import ColumnModel, Model
from yacht_solver.rules.sections import is_strict
from yacht_solver.rules.transition import ColumnState, after_entry
from yacht_solver.types import Floats, Ints

MOST_STEPS = 100_000_000  # About a second on a slow machine.
STEPS_A_SECOND = 1e8

_MOST_IN_A_COLUMN = 12_000
_LANES = 192


class ColumnAhead:
    """The states that one column can come to, from 0, which is where it stands now.

    `children[state, n]` is where `entries[n]` leads, or -1, and `gains` what it banks.
    """

    def __init__(self, model: Model, column: ColumnModel, start: ColumnState, most: int) -> None:
        """It stops, and is not `is_complete`, once it has more than `most` states."""
        self._model, self._column, self.filled = model, column, start.filled
        self.entries = np.flatnonzero(~start.filled >> model.entries.box & 1)
        layer = ColumnState(*(np.array([each]) for each in start))
        keys, children, gains = [self._keys(layer)], [], []
        self.size = 1
        while layer.filled[0] != model.params.all_boxes and self.size <= most:
            places, after, banked = self._after(layer)
            distinct, first, place = np.unique(
                self._keys(after), return_index=True, return_inverse=True
            )
            children.append(np.full((len(layer.filled), len(self.entries)), -1))
            gains.append(np.zeros_like(children[-1]))
            children[-1][places], gains[-1][places] = self.size + place, banked
            keys.append(distinct)
            self.size += len(distinct)
            layer = ColumnState(*(each[first] for each in after))
        self.is_complete = self.size <= most
        children.append(np.full((len(keys[-1]), len(self.entries)), -1))
        self.children = np.concatenate(children)
        self.gains = np.concatenate([*gains, np.zeros_like(children[-1])]) * column.times
        self.turns = np.repeat(range(len(keys)), [len(each) for each in keys])  # Taken so far.
        self._numbers = dict(zip(np.concatenate(keys).tolist(), range(self.size), strict=True))

    def number_of(self, state: ColumnState) -> int | None:
        return self._numbers.get(int(self._keys(state)))

    def _keys(self, states: ColumnState) -> Ints:
        """Give states keys that are equal just where the future is the same."""
        section = self._model.upper_sections[self._column.number]
        upper = section.state_of(states.filled, states.upper).astype(np.int64)
        totals = states.carry * np.int64(len(section)) + upper
        keys: Ints = (totals << len(self._model.boxes) + 1) + 2 * states.filled + states.armed
        return keys

    def _after(self, layer: ColumnState) -> tuple[tuple[Ints, ...], ColumnState, Ints]:
        """List the legal entries: their [state, n], the states after them, and what they bank."""
        model, column = self._model, self._column
        kinds = 4 * layer.filled + 2 * layer.armed + (layer.upper >= column.params.opens_at)
        _, samples, kind = np.unique(kinds, return_index=True, return_inverse=True)
        by_kind = [
            model.entries.in_column(
                column.params, column.allowed_boxes(filled, upper), filled, armed
            )
            for filled, upper, armed in np.column_stack(layer[:3])[samples].tolist()
        ]
        is_legal, _, points, yahtzee_bonus = np.array(by_kind)[:, :, self.entries].swapaxes(0, 1)
        states, entries = places = is_legal[kind].nonzero()
        own, before = (kind[states], entries), ColumnState(*(each[states] for each in layer))
        boxes, bonuses = model.entries.box[self.entries[entries]].astype(int), model.bonus.by_total
        after, _, banked = after_entry(model.params, bonuses, before, boxes, np.abs(points[own]))
        return places, after, banked + yahtzee_bonus[own]


class ExactEnding:
    """Make one with `within_reach`, and then `solve` it.

    A card's number counts through the columns' states. A *state* is that number, plus the count of
    the cards for each spare roll that is held.
    """

    def __init__(self, model: Model, columns: list[ColumnAhead], spare: int, steps: int) -> None:
        """`steps` is the work of one card, with any number of spare rolls."""
        self.model, self._columns, self._spare = model, columns, spare
        self._shape = tuple(column.size for column in columns)
        self._strides = [prod(self._shape[n + 1 :]) for n in range(len(columns))]
        self.cards, self._last = prod(self._shape), sum(int(own.turns[-1]) for own in columns)
        self.start, self.states = spare * self.cards, self._spares(self._last) * self.cards
        self.steps, self.turn_steps = steps * self.cards, steps // self._spares(self._last - 1)
        self._values: Floats = np.zeros((0, 0))  # [spare rolls, card]

    @staticmethod
    def within_reach(
        model: Model, start: Sequence[ColumnState], spare: int, most_steps: int = MOST_STEPS
    ) -> "ExactEnding | None":
        """Plan an ending, unless it would take too long. A later one takes less."""
        open_boxes = [len(model.boxes) - state.filled.bit_count() for state in start]
        most_spare = legal.most_spare_after(model.params, spare, max(sum(open_boxes) - 1, 0))
        announced = sum(n for own, n in zip(model.columns, open_boxes, strict=True) if own.announce)
        rolls = (model.rolls + most_spare / 2) * (most_spare + 1)
        steps_a_card = len(model.lattice.keeps) * rolls * (1 + announced)
        # A turn leaves most columns as they were, so what was found of those is kept.
        tried = [_tried(model, number, state) for number, state in enumerate(start)]
        sizes = [
            known[0].size if known else _fewest_states(model, own, state.filled)
            for known, own, state in zip(tried, model.columns, start, strict=True)
        ]
        columns = {}
        for n in sorted(range(len(sizes)), key=sizes.__getitem__):  # The rest then stop sooner.
            most = min(int(most_steps / steps_a_card) * sizes[n] // prod(sizes), _MOST_IN_A_COLUMN)
            if sizes[n] > most:
                return None
            column = next((each for each in tried[n] if each.is_complete), None)
            columns[n] = column = column or ColumnAhead(model, model.columns[n], start[n], most)
            tried[n][:], sizes[n] = [column], column.size
            if column.size > most:
                return None
        return ExactEnding(model, [columns[n] for n in sorted(columns)], spare, int(steps_a_card))

    def solve(self) -> None:
        values = np.zeros((self._spares(self._last), self.cards))
        # Neighbours then have the same cells to announce, and each of those is a turn of its own.
        axes = sorted(range(len(self._shape)), key=lambda n: not self.model.columns[n].announce)
        in_order = np.arange(self.cards).reshape(self._shape).transpose(axes).ravel()
        for taken in reversed(range(self._last)):
            layer = in_order[self._turns[in_order] == taken]
            for spare in range(self._spares(taken)):
                for cards in np.array_split(layer, -(-len(layer) // _LANES)):
                    values[spare, cards] = self._turn(values, cards, spare).before_rolling()
        self._values = values

    def turn(self, cards: Ints, spare: int) -> TurnValues:
        """Give the turn of some cards, with a lane for each."""
        return self._turn(self._values, cards, spare)

    def layers(self) -> list[Ints]:
        """List the states in order, by their open cells."""
        return [
            np.add.outer(
                self.cards * np.arange(self._spares(taken)), np.flatnonzero(self._turns == taken)
            ).ravel()
            for taken in reversed(range(self._last + 1))
        ]

    def listed(self, states: Ints) -> Listed:
        """List some states' entries. Their gains are what they bank."""
        (spares, cards), params = np.divmod(states, self.cards), self.model.params
        most_left = np.array([legal.most_spare_after(params, n, 1) for n in spares.tolist()])
        lefts = np.arange(most_left.max() + 1)[:, None]
        shape = len(states), len(lefts), len(self._columns), len(self.model.entries)
        children, gains = np.full(shape, ILLEGAL, np.int32), np.zeros(shape, np.int32)
        for number, entries, is_legal, after, banked in self._links(cards):
            is_left = is_legal.T[:, None] & (lefts <= most_left[:, None, None])
            states_after = after.T[:, None] + self.cards * lefts
            children[:, :, number, entries] = np.where(is_left, states_after, ILLEGAL)
            gains[:, :, number, entries] = banked.T[:, None]
        return Listed(children.reshape(len(states), -1), gains.reshape(len(states), -1), spares)

    def card_of(self, states: Sequence[ColumnState], spare: int) -> int | None:
        """Find a card's number, if it lies ahead."""
        if any(own.filled & ~each.filled for own, each in zip(self._columns, states, strict=True)):
            return None
        numbers = list(map(ColumnAhead.number_of, self._columns, states))
        known = [number for number in numbers if number is not None]
        if len(known) < len(numbers):
            return None
        taken = sum(int(column.turns[n]) for column, n in zip(self._columns, known, strict=True))
        if spare > self._spares(taken) - 1:
            return None
        return int(np.ravel_multi_index(known, self._shape))

    def value(self, card: int, spare: int) -> float:
        return float(self._values[spare, card])

    def entry_values(self, card: int, spare: int) -> Floats:
        """Return [entry]: what it banks, and all that is banked after it; or -inf."""
        return self._entry_values(self._values, np.array([card]), spare)[:, 0]

    @cached_property
    def _turns(self) -> Ints:
        """Return [card]: the turns that lead to it."""
        return np.ravel(sum(np.ix_(*(column.turns for column in self._columns))))

    def _spares(self, taken: int) -> int:
        """Count the numbers of spare rolls that may be held after so many turns."""
        return legal.most_spare_after(self.model.params, self._spare, max(taken, 0)) + 1

    def _turn(self, values: Floats, cards: Ints, spare: int) -> TurnValues:
        entry_values = self._entry_values(values, cards, spare)
        cells = self.model.entries.cells_of(entry_values.max(axis=1) > -np.inf)
        return TurnValues(self.model, entry_values, spare, cells)

    def _entry_values(self, values: Floats, cards: Ints, spare: int) -> Floats:
        count = len(self.model.entries)
        spares = legal.most_spare_after(self.model.params, spare, 1) + 1
        by_entry = np.full((spares, len(self._columns), count, len(cards)), -np.inf)
        for number, entries, is_legal, after, banked in self._links(cards):
            worth = values[:spares].take(after, axis=1, mode="clip") + banked
            by_entry[:, number, entries] = np.where(is_legal, worth, -np.inf)
        return by_entry.reshape(-1, len(cards))

    def _links(self, cards: Ints) -> Iterator[tuple[int, Ints, np.ndarray, Ints, Ints]]:
        """Yield each column's number and entries, and three arrays by [entry, card].

        They say if the entry is legal, which card follows, and what is banked.
        """
        for number, states in enumerate(np.unravel_index(cards, self._shape)):
            column = self._columns[number]
            children = column.children[states].T
            after = cards + (children - states) * self._strides[number]
            yield number, column.entries, children >= 0, after, column.gains[states].T


@lru_cache(32)
def _tried(model: Model, column: int, start: ColumnState) -> list[ColumnAhead]:
    """Give the place for the last look ahead from this state, which may have been cut short."""
    return []


def _fewest_states(model: Model, column: ColumnModel, filled: int) -> int:
    """This bound is quick to find, so that an early card costs nothing."""
    open_boxes = len(model.boxes) - filled.bit_count()
    if is_strict(column.params) or column.earlier:
        return open_boxes + 1
    if column.params.order != legal.FREE_ORDER:
        return 1 << open_boxes // 2
    # Until a difference has its multiplier, each amount in one of its terms makes another state.
    plus, minus, times = model.params.difference
    terms = (
        model.boxes_in((plus | minus) & ~filled & ~model.params.needy_boxes)
        if times & ~filled
        else []
    )
    amounts = sum(len(model.scoring.amounts[box]) for box in terms)
    return max(1 << open_boxes, amounts << open_boxes >> len(terms) + 1)
