"""Every way that a turn can end.

A *move* is a box with the points written in it. Under extra-Yahtzee rules, each all-alike hand
also has a move of its own for every box, because the card decides what that hand pays:

    ones 0, ones 1, ... chance 30,   11111 in ones, 11111 in twos, ... 66666 in chance
    `------ plain moves ------'      `------------------ extra moves -----------------'

An *exit* is a way that the state changes. All the moves of a lower box share one exit.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from yacht_solver._arrays.states import EMPTY_CARD, Ahead
from yacht_solver._rules import legal
from yacht_solver._rules.entries import arms
from yacht_solver._rules.lattice import Ints
from yacht_solver._rules.rules import Rules

ILLEGAL = -1  # In place of the state that follows a move.


class RuleArrays(NamedTuple):
    """The rules, for kernels."""

    all_boxes: int
    upper_boxes: int
    order: int
    joker: int
    yahtzee_bit: int
    extra_bonus: int
    first_armed: int
    plain_moves: int
    own_boxes: Ints  # [face]
    lower_filled: Ints  # [lower state]
    upper_filled: Ints  # [upper state]
    lower_unlocked: Ints  # [upper state]
    box_exits: Ints  # [box]: its first exit
    exit_step: Ints  # [upper state, exit]: what it adds to the state's number
    exit_bonus: Ints  # [upper state, exit]: the upper bonus that it earns
    move_box: Ints  # [move]
    move_exit: Ints  # [move]
    move_points: Ints  # [as a joker?, move]


class Moves:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        scoring, boxes = rules._scoring, range(len(rules.boxes))
        moves = [(box, points) for box in boxes for points in scoring.amounts[box]]
        self.plain_moves = len(moves)
        self.zero_moves = [moves.index((box, 0)) for box in boxes]

        # [hand, box]: the move that puts that hand there.
        self.plain_move = np.stack(
            [np.searchsorted(scoring.amounts[box], scoring.points[:, box]) for box in boxes], axis=1
        ) + np.array(self.zero_moves)
        self.hand_move = self.plain_move.copy()
        joker_points = [points for _, points in moves]
        if rules._yahtzee_bit:
            for hand in scoring.alike_hands:
                self.hand_move[hand] = len(moves) + np.array(boxes)
                moves += enumerate(scoring.points[hand].tolist())
            joker_points += scoring.joker_points.ravel().tolist()

        exits = [
            (box, points * rules.boxes[box].is_upper, arms(rules, box, points))
            for box, points in moves
        ]
        numbers = {way: number for number, way in enumerate(dict.fromkeys(exits))}
        self.exit = np.array([numbers[way] for way in exits], np.int32)
        self.exit_box, self._exit_upper, self._exit_arms = np.array(list(numbers)).T
        self.box = np.array([box for box, _ in moves], np.int32)
        self.points = np.array([[points for _, points in moves], joker_points], np.int32)
        self._upper_steps, self._exit_step, self._exit_bonus = self._exit_tables()

    def __len__(self) -> int:
        return len(self.box)

    def ahead(self, start: int = EMPTY_CARD) -> Ahead:
        return Ahead(self.rules, self._upper_steps, start)

    def from_state(self, state: int) -> tuple[Ints, Ints]:
        """For each move, the state that follows (or ILLEGAL) and the points gained with bonuses."""
        rules = self.rules
        lower, upper = divmod(state, len(rules._upper))
        filled = int(rules._lower.filled[lower] | rules._upper.filled[upper])
        allowed = rules._allowed(filled, int(rules._upper.total[upper]))
        boxes = np.full(len(self), allowed)
        gains = self.points[0] + self._exit_bonus[upper].take(self.exit)
        if filled & rules._yahtzee_bit:
            extra, each = slice(self.plain_moves, None), len(rules.boxes)
            by_face = [
                legal.extra_yahtzee_boxes(rules._joker, ~filled, allowed, rules._upper_boxes, own)
                for own in rules._own_boxes
            ]
            boxes[extra], is_joker = np.array(by_face).T.repeat(each, axis=1)
            gains[extra] += is_joker * (self.points[1, extra] - self.points[0, extra])
            gains[extra] += rules._extra_bonus * (lower >= rules._lower.first_armed)
        children = state + self._exit_step[upper].take(self.exit)
        return np.where(boxes >> self.box & 1, children, ILLEGAL), gains

    @cached_property
    def arrays(self) -> RuleArrays:
        rules = self.rules
        unlocked = (rules._opens_at > 0) & (rules._upper.total >= rules._opens_at)
        return RuleArrays(
            all_boxes=rules._all_boxes,
            upper_boxes=rules._upper_boxes,
            order=rules._order,
            joker=rules._joker,
            yahtzee_bit=rules._yahtzee_bit,
            extra_bonus=rules._extra_bonus,
            first_armed=rules._lower.first_armed,
            plain_moves=self.plain_moves,
            own_boxes=np.array(rules._own_boxes, np.int32),
            lower_filled=rules._lower.filled.astype(np.int32),
            upper_filled=rules._upper.filled.astype(np.int32),
            lower_unlocked=unlocked.astype(np.int32),
            box_exits=np.searchsorted(self.exit_box, range(len(rules.boxes) + 1)).astype(np.uint32),
            exit_step=self._exit_step,
            exit_bonus=self._exit_bonus,
            move_box=self.box.astype(np.uint32),
            move_exit=self.exit.astype(np.uint32),
            move_points=self.points,
        )

    def _exit_tables(self) -> tuple[Ints, Ints, Ints]:
        rules, upper = self.rules, self.rules._upper
        boxes = self.exit_box.tolist()
        places = [1 << upper.boxes.index(box) if box in upper.boxes else 0 for box in boxes]
        bits, masks = np.array(places, np.int32), upper.section_mask[:, None].astype(np.int32)
        before = upper.total[:, None].astype(np.int16)
        totals = before + self._exit_upper.astype(np.int16)
        after = upper.state.take((masks | bits) * (upper.cap + 1) + np.minimum(totals, upper.cap))
        possible = (masks & bits == 0) & (after >= 0)
        upper_steps = (after - np.arange(len(upper), dtype=np.int32)[:, None]) * possible

        lower_steps = np.array([rules._lower.strides.get(box, 0) for box in boxes])
        lower_steps += self._exit_arms * rules._lower.armed_stride
        steps = upper_steps + (lower_steps * len(upper)).astype(np.int32)
        earns = (before < rules._threshold) & (totals >= rules._threshold)
        return upper_steps, steps, earns * np.int16(rules._upper_points)
