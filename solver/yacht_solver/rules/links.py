"""The state that each move leads to. This is where moves meet the numbering of states."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from yacht_solver.rules import legal
from yacht_solver.rules.legal import Law
from yacht_solver.rules.moves import Moves
from yacht_solver.rules.states import StateArrays, StateSpace, decode, follow
from yacht_solver.types import Ints

ILLEGAL = -1  # In place of the state that follows a move.


class Listed(NamedTuple):
    """The moves of many states."""

    children: Ints  # [state, move]: the state that follows, or ILLEGAL
    gains: Ints  # [state, move]
    spares: Ints  # [state]


class MoveArrays(NamedTuple):
    """The model, for kernels."""

    law: Law
    space: StateArrays
    plain_moves: int
    alike_runs: int  # 0, 6 or 12 runs of alike moves, each with one for every box.
    box_exits: Ints  # [box]: its first exit, which is its 0's
    box: Ints  # [move]
    exit: Ints  # [as a joker?, move]
    points: Ints  # [as a joker?, move]


class Links:
    def __init__(self, law: Law, moves: Moves, space: StateSpace) -> None:
        self._law, self._moves, self._space = law, moves, space

    def children(self, state: int, exits: Ints, spares: Ints) -> Ints:
        """Where some exits of one state lead, each with the spare rolls that it leaves."""
        cards = self._space.cards_after(state % self._space.cards, exits)
        return cards + spares * self._space.cards if self._law.most_spare else cards

    def kinds_of(self, cards: Ints) -> tuple[Ints, Ints]:
        """Each card's kind, and what `Moves.on_card` gives for those: [fact, kind, move]."""
        filled, upper_total, armed, _ = decode(self._space.arrays, cards)
        kinds = 4 * filled + 2 * armed + (upper_total >= self._law.opens_at)
        _, samples, kind = np.unique(kinds, return_index=True, return_inverse=True)
        facts = np.column_stack([filled, upper_total, armed])[samples].tolist()
        by_kind = np.array([self._moves.on_card(*each) for each in facts], np.int32)
        return kind, by_kind.transpose(1, 0, 2)

    def from_cards(self, cards: Ints) -> tuple[Ints, Ints, Ints, Ints]:
        """[move, card]: the card that follows (or ILLEGAL), and the three parts of its gain."""
        (kind, by_kind), key = self.kinds_of(cards), decode(self._space.arrays, cards)[-1]
        is_legal, exits, points, yahtzee_bonus = by_kind.transpose(0, 2, 1).take(kind, axis=2)
        children, upper_bonus = follow(self._space.arrays, cards, key, exits)
        return np.where(is_legal, children, ILLEGAL), upper_bonus, points, yahtzee_bonus

    def bonuses(self, states: Ints, moves: Ints) -> tuple[Ints, Ints]:
        """The upper bonus and the Yahtzee bonus within the gain of each of these moves."""
        _, _, armed, key = decode(self._space.arrays, states)
        # Only the best joker changes an upper box's points, and it applies just when armed.
        exits = self._moves.exit[armed.astype(int), moves]
        _, upper_bonus = follow(self._space.arrays, states, key, exits)
        return upper_bonus, legal.yahtzee_bonus(
            self._law, armed & (moves >= self._moves.plain_moves)
        )

    @cached_property
    def arrays(self) -> MoveArrays:
        exit_boxes = [way_out.box for way_out in self._space.exits]
        box_exits = np.searchsorted(exit_boxes, range(len(self._moves.worst_moves) + 1))
        return MoveArrays(
            law=self._law,
            space=self._space.arrays,
            plain_moves=self._moves.plain_moves,
            alike_runs=self._moves.alike_runs,
            box_exits=box_exits.astype(np.uint32),
            box=self._moves.box.astype(np.uint32),
            exit=self._moves.exit.astype(np.uint32),
            points=self._moves.points,
        )
