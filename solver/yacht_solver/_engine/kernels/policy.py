"""Turning the values of moves into decisions, in the model's tie order.

`kept[r]` holds, for r rerolls left, each keep's value and then each hand's best value.
"""

import numpy as np

from yacht_solver._array_types import Floats
from yacht_solver._engine.choices import Choices
from yacht_solver._engine.kernels.jit import helper
from yacht_solver._engine.kernels.lanes import load, store
from yacht_solver._engine.kernels.passes import average_keeps, take_maxima
from yacht_solver._engine.plan import LANES, ROW, Plan, work_buffer
from yacht_solver._model.ties import TIE

Scratch = tuple[Floats, Floats]


def scratch(plan: Plan) -> Scratch:
    kept = work_buffer(plan.rolls * plan.first_move)
    return work_buffer(plan.rows), kept.reshape(plan.rolls, -1)


@helper
def value_turns(plan: Plan, move_values: Floats, start: int, buffers: Scratch) -> int:
    """Fill `kept` for the rows of `move_values` from `start`, one to a lane. Returns how many."""
    work, kept = buffers
    lanes = min(LANES, len(move_values) - start)
    for lane in range(lanes):
        values = move_values[start + lane]
        for move in range(len(values)):
            work[np.uint64((plan.first_move + move) * ROW + lane)] = values[move]
    take_maxima(work, plan.best_box)
    take_maxima(work, plan.best_alike)
    for rerolls in range(plan.rolls):
        if rerolls:
            average_keeps(work, plan.larger)
            _copy_rows(work, kept[rerolls], 0, plan.first_hand)
            take_maxima(work, plan.best_keep)
        _copy_rows(work, kept[rerolls], plan.first_hand, plan.first_move)
    return lanes


@helper
def _copy_rows(source: Floats, target: Floats, first: int, end: int) -> None:
    for row in range(first, end):
        store(target, row * ROW, load(source, row * ROW))


@helper
def best_keep(
    plan: Plan, choices: Choices, kept: Floats, lane: int, rerolls: int, hand: int
) -> int:
    """The keep to make. The whole hand means scoring now, which stays best for the later rolls."""
    place = np.uint64((plan.first_hand + hand) * ROW + lane)
    values = kept[np.uint64(rerolls)]
    enough = values[place] - TIE
    for n in range(choices.tie_orders.shape[1]):
        keep = int(choices.tie_orders[np.uint64(hand), n])
        is_whole = keep >= plan.first_hand
        if (kept[0, place] if is_whole else values[np.uint64(keep * ROW + lane)]) >= enough:
            return keep
    return plan.first_hand + hand


@helper
def best_move(
    plan: Plan, choices: Choices, kept: Floats, lane: int, move_values: Floats, hand: int
) -> int:
    enough = kept[0, np.uint64((plan.first_hand + hand) * ROW + lane)] - TIE
    moves = choices.hand_move[np.uint64(hand)]
    for box in range(len(moves) - 1):
        if move_values[moves[box]] >= enough:
            return int(moves[box])
    return int(moves[len(moves) - 1])
