"""The moves of many states at once: the twin of `Moves.from_state`."""

import numpy as np

from yacht_solver._arrays.moves import ILLEGAL, Moves, RuleArrays
from yacht_solver._kernels.jit import helper, kernel
from yacht_solver._kernels.state import decode, extra_yahtzee_boxes
from yacht_solver._rules.lattice import Floats, Ints


def moves_from(moves: Moves, states: Ints) -> tuple[Ints, Ints]:
    """[state, move]: the state that follows (or ILLEGAL), and the points gained."""
    children, gains = np.empty((2, len(states), len(moves)), np.int32)
    _list_moves(moves.arrays, states.astype(np.int32), children, gains)
    return children, gains


def expected_values(children: Ints, gains: Ints, values: Floats) -> Floats:
    """[state, move]: the points gained and to come, or -inf."""
    move_values = np.empty(children.shape)
    _add_values(children.ravel(), gains.ravel(), values, move_values.ravel())
    return move_values


@kernel
def _list_moves(rules: RuleArrays, states: Ints, children: Ints, gains: Ints) -> None:
    boxes = len(rules.box_exits) - 1
    for n in range(len(states)):
        state = states[n]
        upper, open_boxes, allowed, bonus = decode(rules, state)
        row = (state, upper, children[n], gains[n])
        _list_run(rules, row, 0, rules.plain_moves, allowed, False, 0)
        for face in range(6 if rules.yahtzee_bit else 0):
            legal, is_joker = allowed, False
            if rules.yahtzee_bit & ~open_boxes:
                legal, is_joker = extra_yahtzee_boxes(
                    rules.joker, open_boxes, allowed, rules.upper_boxes, rules.own_boxes[face]
                )
            first = rules.plain_moves + face * boxes
            _list_run(rules, row, first, first + boxes, legal, is_joker, bonus)


@helper
def _list_run(
    rules: RuleArrays,
    row: tuple[int, np.uint32, Ints, Ints],
    first: int,
    end: int,
    legal: int,
    is_joker: bool,
    bonus: int,
) -> None:
    state, upper, children, gains = row
    for move in range(np.uint64(first), np.uint64(end)):
        way_out = rules.move_exit[move]
        child = state + rules.exit_step[upper, way_out]
        children[move] = child if legal >> rules.move_box[move] & 1 else ILLEGAL
        points = rules.move_points[np.uint8(is_joker), move]
        gains[move] = points + rules.exit_bonus[upper, way_out] + bonus


@kernel
def _add_values(children: Ints, gains: Ints, values: Floats, move_values: Floats) -> None:
    for n in range(len(children)):
        child = children[n]
        move_values[n] = -np.inf if child == ILLEGAL else values[np.uint32(child)] + gains[n]
