"""Turning the values of moves into decisions, in the model's tie order.

`kept[r]` holds, for r rerolls left, each keep's value and then each hand's best value. With spare
rolls, the value of scoring each hand at once comes after those.
"""

import numpy as np

from yacht_solver._array_types import Floats, Ints
from yacht_solver._engine.choices import Choices
from yacht_solver._engine.kernels.jit import helper
from yacht_solver._engine.kernels.lanes import (
    LANES,
    load,
    run,
    store,
)
from yacht_solver._engine.kernels.shared import (
    spare_after,
)
from yacht_solver._engine.kernels.turn import Turn, work_buffer
from yacht_solver._model.ties import TIE

Scratch = tuple[Floats, Floats]


def scratch(turn: Turn) -> Scratch:
    rolls, rows = turn.law.rolls + turn.law.most_spare, 2 * turn.first_move - turn.first_hand
    return work_buffer(turn.rows), work_buffer(rolls * rows).reshape(rolls, -1)


@helper
def value_turns(turn: Turn, move_values: Floats, spares: Ints, start: int, buffers: Scratch) -> int:
    """Fill `kept` for the rows of `move_values` from `start`, one to a lane. Returns how many."""
    (work, kept), law = buffers, turn.law
    lanes, most, hands = min(LANES, len(move_values) - start), 0, turn.first_move - turn.first_hand
    for lane in range(lanes):
        most = max(most, spares[start + lane])
    for rerolls in range(law.rolls + most):
        if rerolls:
            run(turn.average_keeps, work)
            _copy_rows(work, 0, kept[rerolls], 0, turn.first_hand)
        if law.most_spare or not rerolls:
            for lane in range(lanes):
                values = move_values[start + lane]
                first = first_move(turn, spares[start + lane], rerolls)
                for move in range(turn.moves):
                    place = np.uint64((turn.first_move + move) * LANES + lane)
                    work[place] = values[np.uint64(first + move)]
            run(turn.best_boxes, work)
            run(turn.best_alike, work)
        if law.most_spare:
            _copy_rows(work, turn.first_hand, kept[rerolls], turn.first_move, hands)
        if rerolls:
            run(turn.best_keeps, work)
        _copy_rows(work, turn.first_hand, kept[rerolls], turn.first_hand, hands)
    return lanes


@helper
def first_move(turn: Turn, spare: int, rerolls: int) -> int:
    """Where the moves start that end the turn with so many rerolls left."""
    return int(spare_after(turn.law, spare, min(rerolls, turn.law.rolls + spare - 1)) * turn.moves)


@helper
def is_served(turn: Turn, spare: int, rerolls: int) -> bool:
    return turn.has_served and rerolls == turn.law.rolls + spare - 1


@helper
def _copy_rows(source: Floats, first: int, target: Floats, to: int, count: int) -> None:
    for row in range(count):
        store(target, (to + row) * LANES, load(source, (first + row) * LANES))


@helper
def decide(
    turn: Turn,
    choices: Choices,
    kept: Floats,
    lane: int,
    move_values: Floats,
    spare: int,
    rerolls: int,
    hand: int,
) -> int:
    """The keep to make; or `~move`, which is negative, to fill a box."""
    place, values = np.uint64((turn.first_hand + hand) * LANES + lane), kept[np.uint64(rerolls)]
    served, first = is_served(turn, spare, rerolls), first_move(turn, spare, rerolls)
    moves, now = choices.hand_move[np.uint8(served), np.uint64(hand)], kept[0, place]
    if turn.law.most_spare:
        now = values[np.uint64((turn.first_move + hand) * LANES + lane)]
    for box in range(len(moves) if served else 0):
        now = max(now, move_values[first + moves[box]])

    enough = values[place] - TIE
    if now < enough:
        for n in range(1, choices.tie_orders.shape[1]):
            keep = int(choices.tie_orders[np.uint64(hand), n])
            if values[np.uint64(keep * LANES + lane)] >= enough:
                return keep
    box = 0
    while (
        box < len(moves) - 1 and move_values[np.uint64(first + moves[np.uint64(box)])] < now - TIE
    ):
        box += 1
    return ~int(first + moves[np.uint64(box)])
