"""The moves of many states at once: the twin of `Moves.from_state`."""

import numpy as np

from yacht_solver._array_types import Floats, Ints
from yacht_solver._engine.kernels.jit import helper, kernel
from yacht_solver._engine.kernels.shared import (
    allowed_boxes,
    boxes_for_alike,
    decode,
    follow,
    yahtzee_bonus,
)
from yacht_solver._model.moves import ILLEGAL, MoveArrays, Moves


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
def _list_moves(moves: MoveArrays, states: Ints, children: Ints, gains: Ints) -> None:
    law, box_count = moves.law, len(moves.box_exits) - 1
    for n in range(len(states)):
        filled, upper_total, armed, key = decode(moves.space, states[n])
        allowed = allowed_boxes(law, filled, upper_total)
        row = (states[n], key, children[n], gains[n])
        _list_run(moves, row, 0, moves.plain_moves, allowed, False, 0)
        for face in range(1, 7 if law.yahtzee_bit else 0):
            boxes, is_joker = boxes_for_alike(law, filled, allowed, face)
            first = moves.plain_moves + (face - 1) * box_count
            bonus = yahtzee_bonus(law, armed)
            _list_run(moves, row, first, first + box_count, boxes, is_joker, bonus)


@helper
def _list_run(
    moves: MoveArrays,
    row: tuple[int, np.uint32, Ints, Ints],
    first: int,
    end: int,
    boxes: int,
    is_joker: bool,
    bonus: int,
) -> None:
    state, key, children, gains = row
    for move in range(np.uint64(first), np.uint64(end)):
        child, upper_bonus = follow(moves.space, state, key, moves.exit[move])
        children[move] = child if boxes >> moves.box[move] & 1 else ILLEGAL
        gains[move] = moves.points[np.uint8(is_joker), move] + upper_bonus + bonus


@kernel
def _add_values(children: Ints, gains: Ints, values: Floats, move_values: Floats) -> None:
    for n in range(len(children)):
        child = children[n]
        move_values[n] = -np.inf if child == ILLEGAL else values[np.uint32(child)] + gains[n]
