"""The state that each entry leads to. This is where entries meet the numbering of states."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from yacht_solver.rules import legal
from yacht_solver.rules.entries import Entries
from yacht_solver.rules.legal import RuleParams
from yacht_solver.rules.states import StateArrays, StateSpace, decode, follow
from yacht_solver.types import Ints

ILLEGAL = -1  # In place of the state that follows an entry.


class Listed(NamedTuple):
    """The entries of many states."""

    children: Ints  # [state, entry]: the state that follows, or ILLEGAL
    gains: Ints  # [state, entry]
    spares: Ints  # [state]


class EntryArrays(NamedTuple):
    """The model, for kernels."""

    params: RuleParams
    space: StateArrays
    usual_entries: int
    alike_runs: int  # 0, 6 or 12 runs of alike entries, each with one for every box.
    box_exits: Ints  # [box]: its first exit, which is its 0's
    box: Ints  # [entry]
    exit: Ints  # [as a joker?, entry]
    points: Ints  # [as a joker?, entry]


class Links:
    def __init__(self, params: RuleParams, entries: Entries, space: StateSpace) -> None:
        self._params, self._entries, self._space = params, entries, space

    def kinds_of(self, cards: Ints) -> tuple[Ints, Ints]:
        """Return [card]: its kind; and [fact, kind, entry]: what `Entries.in_column` gives."""
        filled, upper_total, armed, _ = decode(self._space.arrays, cards)
        kinds = 4 * filled + 2 * armed + (upper_total >= self._params.opens_at)
        _, samples, kind = np.unique(kinds, return_index=True, return_inverse=True)
        facts = np.column_stack([filled, upper_total, armed])[samples].tolist()
        params, in_column = self._params, self._entries.in_column
        by_kind = np.array(
            [
                in_column(params, legal.allowed_boxes(params, boxes, total), boxes, is_armed)
                for boxes, total, is_armed in facts
            ],
            np.int32,
        )
        return kind, by_kind.transpose(1, 0, 2)

    def from_cards(self, cards: Ints, space: StateArrays) -> tuple[Ints, Ints, Ints, Ints]:
        """Return, each as [entry, card], the card that follows or ILLEGAL, and its gain's parts."""
        (kind, by_kind), key = self.kinds_of(cards), decode(space, cards)[-1]
        is_legal, exits, points, yahtzee_bonus = by_kind.transpose(0, 2, 1).take(kind, axis=2)
        children, upper_bonus = follow(space, cards, key, exits)
        return np.where(is_legal, children, ILLEGAL), upper_bonus, points, yahtzee_bonus

    def bonuses(self, states: Ints, entries: Ints) -> tuple[Ints, Ints]:
        """Find the upper bonus and the Yahtzee bonus within the gain of each of these entries."""
        _, _, armed, key = decode(self._space.arrays, states)
        # Only the best joker changes an upper box's points, and it applies just when armed.
        exits = self._entries.exit[armed.astype(int), entries]
        _, upper_bonus = follow(self._space.arrays, states, key, exits)
        return upper_bonus, legal.yahtzee_bonus(
            self._params, armed & (entries >= self._entries.usual_entries)
        )

    @cached_property
    def arrays(self) -> EntryArrays:
        exit_boxes = [way_out.box for way_out in self._space.exits]
        box_exits = np.searchsorted(exit_boxes, range(len(self._entries.worst_entries) + 1))
        return EntryArrays(
            params=self._params,
            space=self._space.arrays,
            usual_entries=self._entries.usual_entries,
            alike_runs=self._entries.alike_runs,
            box_exits=box_exits.astype(np.uint32),
            box=self._entries.box.astype(np.uint32),
            exit=self._entries.exit.astype(np.uint32),
            points=self._entries.points,
        )
