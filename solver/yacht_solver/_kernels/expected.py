"""The expected points to come. Each lane is one state."""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from yacht_solver._arrays.moves import RuleArrays
from yacht_solver._arrays.plan import LANES, ROW, Plan
from yacht_solver._kernels.jit import helper, kernel
from yacht_solver._kernels.lanes import load, splat, store
from yacht_solver._kernels.state import decode, extra_yahtzee_boxes
from yacht_solver._kernels.turn import play_turn, take_maxima
from yacht_solver._rules.lattice import Floats, Ints


@kernel
def solve_states(rules: RuleArrays, plan: Plan, states: Ints, values: Floats, work: Floats) -> None:
    """Set `values[states]`, given the values of all the states that follow them."""
    for start in range(0, len(states), LANES):
        lanes = min(LANES, len(states) - start)
        for way_out in range(rules.exit_step.shape[1]):
            store(work, (plan.first_exit + way_out) * ROW, splat(work, -np.inf))
        for lane in range(lanes):
            _value_exits(rules, plan, states[start + lane], values, work, lane)

        for move in range(rules.plain_moves):
            after = load(work, (plan.first_exit + rules.move_exit[move]) * ROW)
            points = splat(work, rules.move_points[0, move])
            store(work, (plan.first_move + move) * ROW, after + points)
        take_maxima(work, plan.best_box)
        for lane in range(lanes):
            _value_extra_yahtzees(rules, plan, states[start + lane], work, lane)

        store(work, 0, play_turn(work, plan))
        for lane in range(lanes):
            values[np.uint32(states[start + lane])] = work[lane]


@helper
def _value_exits(
    rules: RuleArrays, plan: Plan, state: int, values: Floats, work: Floats, lane: int
) -> None:
    upper, _, boxes, _ = decode(rules, state)
    while boxes:
        box = np.uint32(trailing_zeros(boxes))
        boxes &= boxes - 1
        for way_out in range(rules.box_exits[box], rules.box_exits[box + np.uint32(1)]):
            after = values[np.uint32(state + rules.exit_step[upper, way_out])]
            place = np.uint64((plan.first_exit + way_out) * ROW + lane)
            work[place] = after + rules.exit_bonus[upper, way_out]


@helper
def _value_extra_yahtzees(
    rules: RuleArrays, plan: Plan, state: int, work: Floats, lane: int
) -> None:
    """Once the Yahtzee box is filled, the six all-alike hands follow rules of their own."""
    _, open_boxes, allowed, bonus = decode(rules, state)
    if not rules.yahtzee_bit & ~open_boxes:
        return
    for face in range(6):
        boxes, is_joker = extra_yahtzee_boxes(
            rules.joker, open_boxes, allowed, rules.upper_boxes, rules.own_boxes[face]
        )
        first_move = rules.plain_moves + face * (len(rules.box_exits) - 1)
        best = -np.inf
        while boxes:
            move = np.uint64(first_move + trailing_zeros(boxes))
            boxes &= boxes - 1
            after = work[np.uint64((plan.first_exit + rules.move_exit[move]) * ROW + lane)]
            value = after + rules.move_points[np.uint8(is_joker), move]
            best = value if value > best else best
        work[np.uint64(plan.alike_hands[face] * ROW + lane)] = best + bonus
