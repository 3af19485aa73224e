"""Every way that a turn can end.

A *move* is a box with the points written in it. Under extra-Yahtzee rules, each all-alike hand
also has a move of its own for every box, because the card decides what that hand pays:

    ones 0, ones 1, ... chance 30,   11111 in ones, 11111 in twos, ... 66666 in chance
    `------ plain moves ------'      `------------------ alike moves -----------------'
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from yacht_solver._array_types import Ints
from yacht_solver._model import legal
from yacht_solver._model.legal import Law
from yacht_solver._model.scoring import Scoring
from yacht_solver._model.states import StateArrays, StateSpace, decode, follow
from yacht_solver._rules.dice import FACES

ILLEGAL = -1  # In place of the state that follows a move.


class MoveArrays(NamedTuple):
    """The model, for kernels."""

    law: Law
    space: StateArrays
    plain_moves: int
    box_exits: Ints  # [box]: its first exit
    box: Ints  # [move]
    exit: Ints  # [move]
    points: Ints  # [as a joker?, move]


class Moves:
    def __init__(self, law: Law, scoring: Scoring, space: StateSpace) -> None:
        self._law, self._space = law, space
        boxes = range(len(scoring.amounts))
        moves = [(box, points) for box in boxes for points in scoring.amounts[box]]
        self.plain_moves = len(moves)
        self.zero_moves = [moves.index((box, 0)) for box in boxes]

        # [hand, box]: the move that puts that hand there.
        ranks = [np.searchsorted(scoring.amounts[box], scoring.points[:, box]) for box in boxes]
        self.plain_move = np.stack(ranks, axis=1) + np.array(self.zero_moves)
        self.hand_move = self.plain_move.copy()
        joker_points = [points for _, points in moves]
        if law.yahtzee_bit:
            for hand in scoring.alike_hands:
                self.hand_move[hand] = len(moves) + np.array(boxes)
                moves += enumerate(scoring.points[hand].tolist())
            joker_points += scoring.joker_points.ravel().tolist()

        self.box = np.array([box for box, _ in moves], np.int32)
        self.exit = np.array([space.exits[space.exit_of(*move)] for move in moves])
        self.points = np.array([[points for _, points in moves], joker_points], np.int32)

    def __len__(self) -> int:
        return len(self.box)

    def from_state(self, state: int) -> tuple[Ints, Ints]:
        """For each move, the state that follows (or ILLEGAL) and the points gained with bonuses."""
        law, space = self._law, self._space.arrays
        filled, upper_total, armed, key = map(int, decode(space, state))
        allowed = legal.allowed_boxes(law, filled, upper_total)
        children, upper_bonus = follow(space, state, key, self.exit)
        boxes, gains = np.full(len(self), allowed), self.points[0] + upper_bonus
        if filled & law.yahtzee_bit:
            alike = slice(self.plain_moves, None)
            by_face = [legal.boxes_for_alike(law, filled, allowed, face) for face in FACES]
            boxes[alike], is_joker = np.array(by_face).T.repeat(len(self.zero_moves), axis=1)
            points = np.where(is_joker, self.points[1, alike], self.points[0, alike])
            gains[alike] = points + upper_bonus[alike] + legal.yahtzee_bonus(law, armed)
        return np.where(boxes >> self.box & 1, children, ILLEGAL), gains

    def bonuses(self, states: Ints, moves: Ints) -> tuple[Ints, Ints]:
        """The upper bonus and the Yahtzee bonus within the gain of each of these moves."""
        _, _, armed, key = decode(self._space.arrays, states)
        _, upper_bonus = follow(self._space.arrays, states, key, self.exit[moves])
        return upper_bonus, legal.yahtzee_bonus(self._law, armed & (moves >= self.plain_moves))

    @cached_property
    def arrays(self) -> MoveArrays:
        exit_boxes = [way_out.box for way_out in self._space.exits]
        box_exits = np.searchsorted(exit_boxes, range(len(self.zero_moves) + 1))
        return MoveArrays(
            law=self._law,
            space=self._space.arrays,
            plain_moves=self.plain_moves,
            box_exits=box_exits.astype(np.uint32),
            box=self.box.astype(np.uint32),
            exit=self.exit.astype(np.uint32),
            points=self.points,
        )
