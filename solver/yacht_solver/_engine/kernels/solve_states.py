"""The expected points to come. Each lane is one state."""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from yacht_solver._array_types import Floats, Ints
from yacht_solver._engine.kernels.jit import helper, kernel
from yacht_solver._engine.kernels.lanes import load, splat, store
from yacht_solver._engine.kernels.passes import play_turn, take_maxima
from yacht_solver._engine.kernels.shared import (
    allowed_boxes,
    boxes_for_alike,
    decode,
    follow,
    yahtzee_bonus,
)
from yacht_solver._engine.plan import LANES, ROW, Plan
from yacht_solver._model.moves import MoveArrays


@kernel
def solve_states(moves: MoveArrays, plan: Plan, states: Ints, values: Floats, work: Floats) -> None:
    """Set `values[states]`, given the values of all the states that follow them."""
    for start in range(0, len(states), LANES):
        lanes = min(LANES, len(states) - start)
        for way_out in range(moves.space.exit_step.shape[1]):
            store(work, (plan.first_exit + way_out) * ROW, splat(work, -np.inf))
        for lane in range(lanes):
            _value_exits(moves, plan, states[start + lane], values, work, lane)

        for move in range(moves.plain_moves):
            after = load(work, (plan.first_exit + moves.exit[move]) * ROW)
            points = splat(work, moves.points[0, move])
            store(work, (plan.first_move + move) * ROW, after + points)
        take_maxima(work, plan.best_box)
        for lane in range(lanes):
            _value_extra_yahtzees(moves, plan, states[start + lane], work, lane)

        store(work, 0, play_turn(work, plan))
        for lane in range(lanes):
            values[np.uint32(states[start + lane])] = work[lane]


@helper
def _value_exits(
    moves: MoveArrays, plan: Plan, state: int, values: Floats, work: Floats, lane: int
) -> None:
    filled, upper_total, _, key = decode(moves.space, state)
    boxes = allowed_boxes(moves.law, filled, upper_total)
    while boxes:
        box = np.uint32(trailing_zeros(boxes))
        boxes &= boxes - 1
        for way_out in range(moves.box_exits[box], moves.box_exits[box + np.uint32(1)]):
            child, upper_bonus = follow(moves.space, state, key, way_out)
            place = np.uint64((plan.first_exit + way_out) * ROW + lane)
            work[place] = values[np.uint32(child)] + upper_bonus


@helper
def _value_extra_yahtzees(
    moves: MoveArrays, plan: Plan, state: int, work: Floats, lane: int
) -> None:
    """Once the Yahtzee box is filled, the six all-alike hands follow rules of their own."""
    filled, upper_total, armed, _ = decode(moves.space, state)
    if not filled & moves.law.yahtzee_bit:
        return
    allowed, bonus = allowed_boxes(moves.law, filled, upper_total), yahtzee_bonus(moves.law, armed)
    for face in range(1, 7):
        boxes, is_joker = boxes_for_alike(moves.law, filled, allowed, face)
        first_move = moves.plain_moves + (face - 1) * (len(moves.box_exits) - 1)
        best = -np.inf
        while boxes:
            move = np.uint64(first_move + trailing_zeros(boxes))
            boxes &= boxes - 1
            after = work[np.uint64((plan.first_exit + moves.exit[move]) * ROW + lane)]
            value = after + moves.points[np.uint8(is_joker), move]
            best = value if value > best else best
        work[np.uint64(plan.alike_hands[face - 1] * ROW + lane)] = best + bonus
