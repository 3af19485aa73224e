"""Every way that a turn can end.

A *move* is a box with the points written in it. Under extra-Yahtzee rules, each all-alike hand
also has a move of its own for every box, because the card decides what that hand pays:

    ones 0, ones 1, ... chance 30,   11111 in ones, 11111 in twos, ... 66666 in chance
    `------ plain moves ------'      `------------------ alike moves -----------------'

If a served hand pays more, the alike moves come a second time, served. With spare rolls, a state
lists all its moves once for each number of them that the turn can leave, from 0 up.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from yacht_solver._model import legal
from yacht_solver._model.legal import Law
from yacht_solver._model.scoring import Scoring
from yacht_solver._model.states import StateArrays, StateSpace, decode, follow
from yacht_solver._rules.dice import FACES
from yacht_solver._types import Ints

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


class Moves:
    def __init__(self, law: Law, scoring: Scoring, space: StateSpace) -> None:
        self._law, self._space = law, space
        boxes = range(len(scoring.amounts))
        moves = [(box, points) for box in boxes for points in scoring.amounts[box]]
        self.plain_moves = len(moves)
        self.zero_moves = [moves.index((box, 0)) for box in boxes]

        # [served, hand, box]: the move that puts that hand there.
        ranks = [np.searchsorted(scoring.amounts[box], scoring.points[:, :, box]) for box in boxes]
        self.plain_move = np.stack(ranks, axis=2) + np.array(self.zero_moves)
        self.hand_move = self.plain_move.copy()
        as_jokers = moves.copy()
        for served in range(1 + scoring.has_served) if law.yahtzee_bit else ():
            for face, hand in enumerate(scoring.alike_hands):
                self.hand_move[served:, hand] = len(moves) + np.array(boxes)
                moves += enumerate(scoring.points[served, hand].tolist())
                as_jokers += enumerate(scoring.joker_points[served, face].tolist())
        self.box_move = self.hand_move.transpose(0, 2, 1).copy()  # The same by [served, box, hand].
        self.alike_runs = (len(moves) - self.plain_moves) // len(boxes)

        self._run = np.repeat(
            range(1 + self.alike_runs), [self.plain_moves, *[len(boxes)] * self.alike_runs]
        )
        self._yahtzee_bonuses = [legal.yahtzee_bonus(law, n) * (self._run > 0) for n in (0, 1)]

        both = moves, as_jokers
        self.box = np.array([box for box, _ in moves], np.int32)
        exits = {move: self._exit_of(*move) for move in {*moves, *as_jokers}}
        self.exit = np.array([[exits[move] for move in each] for each in both])
        self.points = np.array([[points for _, points in each] for each in both], np.int32)

    def __len__(self) -> int:
        return len(self.box)

    def from_state(self, state: int) -> tuple[Ints, Ints, Ints]:
        """By move: the state that follows (or ILLEGAL), its points, and those with bonuses."""
        law, space = self._law, self._space.arrays
        spare, card = divmod(state, space.cards)
        filled, upper_total, armed, key = map(int, decode(space, card))
        is_legal, exits, points, yahtzee_bonus = self._on_card(filled, upper_total, armed)
        children, upper_bonus = follow(space, card, key, exits)
        gains = points + upper_bonus + yahtzee_bonus
        if not law.most_spare:
            return np.where(is_legal, children, ILLEGAL), points, gains
        spares = np.arange(legal.most_spare_after(law, spare, 1) + 1)[:, None]
        children = np.where(is_legal, children + spares * space.cards, ILLEGAL)
        return children.ravel(), np.tile(points, len(spares)), np.tile(gains, len(spares))

    def from_cards(self, cards: Ints) -> tuple[Ints, Ints, Ints, Ints]:
        """[move, card]: the card that follows (or ILLEGAL), and the three parts of its gain."""
        filled, upper_total, armed, key = decode(self._space.arrays, cards)
        kinds = 4 * filled + 2 * armed + (upper_total >= self._law.opens_at)
        _, samples, kind = np.unique(kinds, return_index=True, return_inverse=True)
        facts = np.column_stack([filled, upper_total, armed])[samples].tolist()
        by_kind = np.array([self._on_card(*each) for each in facts], np.int32).transpose(1, 2, 0)
        is_legal, exits, points, yahtzee_bonus = by_kind.take(kind, axis=2)
        children, upper_bonus = follow(self._space.arrays, cards, key, exits)
        return np.where(is_legal, children, ILLEGAL), upper_bonus, points, yahtzee_bonus

    def _on_card(self, filled: int, upper_total: int, armed: int) -> tuple[Ints, Ints, Ints, Ints]:
        """By move: whether it is legal, its exit, its points and its Yahtzee bonus."""
        law, allowed = self._law, legal.allowed_boxes(self._law, filled, upper_total)
        boxes: int | Ints = allowed
        exits, points = self.exit[0], self.points[0]
        if filled & law.yahtzee_bit:
            by_face = [legal.boxes_for_alike(law, filled, bool(armed), allowed, f) for f in FACES]
            box_sets, jokers = zip((allowed, False), *by_face * (self.alike_runs // 6), strict=True)
            boxes = np.array(box_sets).take(self._run)
            if any(jokers):
                is_joker = np.array(jokers).take(self._run)
                exits = np.where(is_joker, self.exit[1], exits)
                points = np.where(is_joker, self.points[1], points)
        if law.needy_boxes:
            points = points * legal.pays(law, self.box, armed)
        return boxes >> self.box & 1, exits, points, self._yahtzee_bonuses[armed]

    def bonuses(self, states: Ints, moves: Ints) -> tuple[Ints, Ints]:
        """The upper bonus and the Yahtzee bonus within the gain of each of these moves."""
        _, _, armed, key = decode(self._space.arrays, states)
        # Only the best joker changes an upper box's points, and it applies just when armed.
        exits = self.exit[armed.astype(int), moves]
        _, upper_bonus = follow(self._space.arrays, states, key, exits)
        return upper_bonus, legal.yahtzee_bonus(self._law, armed & (moves >= self.plain_moves))

    @cached_property
    def arrays(self) -> MoveArrays:
        exit_boxes = [way_out.box for way_out in self._space.exits]
        box_exits = np.searchsorted(exit_boxes, range(len(self.zero_moves) + 1))
        return MoveArrays(
            law=self._law,
            space=self._space.arrays,
            plain_moves=self.plain_moves,
            alike_runs=self.alike_runs,
            box_exits=box_exits.astype(np.uint32),
            box=self.box.astype(np.uint32),
            exit=self.exit.astype(np.uint32),
            points=self.points,
        )

    def _exit_of(self, box: int, points: int) -> int:
        """A joker may pay in a box that no roll pays in, and then leaves as that box's 0 does."""
        exits, way_out = self._space.exits, self._space.exit_of(box, points)
        return exits[way_out if way_out in exits else self._space.exit_of(box, 0)]
