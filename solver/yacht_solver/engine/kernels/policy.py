"""Turning the values of entries into decisions, in the model's tie order.

`kept[r]` holds, for r rerolls left, each keep's value and then each hand's best value. With spare
rolls, the value of scoring each hand at once comes after those.
"""

from typing import NamedTuple

import numpy as np

from yacht_solver.engine.kernels.jit import helper, spare_after
from yacht_solver.engine.kernels.lanes import LANES, load, run, store
from yacht_solver.engine.kernels.turn import TurnCode, work_buffer
from yacht_solver.rules.model import Model
from yacht_solver.rules.ties import TIE, keeps_in_order
from yacht_solver.types import Floats, Ints


class Choices(NamedTuple):
    """What each hand can do, and what each keep can become."""

    hand_entry: Ints  # [served, hand, box]
    larger: Ints  # [keep, face - 1]
    tie_orders: Ints  # [hand, place]: each of its keeps, and then some again
    first_outcome: Ints  # [keep], with one more at the end
    outcomes: Ints  # The hand after each of a keep's equally likely rolls.
    face_codes: Ints
    by_code: Ints


def list_choices(model: Model) -> Choices:
    lattice, in_order = model.lattice, keeps_in_order(model.lattice).T.tolist()
    rolls, outcomes, counts = np.zeros(1, int), [], []
    for size in reversed(lattice.sizes):
        outcomes.append(lattice.by_code[lattice.codes[size, None] + rolls].ravel())
        counts.append(np.full(size.stop - size.start, len(rolls)))
        rolls = (rolls[:, None] + lattice.face_codes).ravel()
    return Choices(
        hand_entry=model.entries.hand_entry.astype(np.uint16),
        larger=lattice.larger.astype(np.uint16),
        tie_orders=np.array(
            [np.resize(list(dict.fromkeys(row)), len(row)) for row in in_order], np.uint16
        ),
        first_outcome=np.concatenate([[0], *counts[::-1]]).cumsum().astype(np.uint32),
        outcomes=(np.concatenate(outcomes[::-1]) - lattice.first_hand).astype(np.uint16),
        face_codes=lattice.face_codes,
        by_code=lattice.by_code,
    )


Scratch = tuple[Floats, Floats]
Stage = tuple[tuple[Floats, Floats, Floats, Floats], Ints, Ints, int, bool]


def scratch(turn: TurnCode) -> Scratch:
    rolls, rows = turn.params.rolls + turn.params.most_spare, 2 * turn.first_entry - turn.first_hand
    return work_buffer(turn.rows), work_buffer(rolls * rows).reshape(rolls, -1)


@helper
def value_turns(
    turn: TurnCode, entry_values: Floats, spares: Ints, start: int, buffers: Scratch
) -> int:
    """Fill `kept` for the rows of `entry_values` from `start`, one to a lane. Returns how many."""
    (work, kept), params = buffers, turn.params
    lanes = min(LANES, len(entry_values) - start)
    most = 0
    hands = turn.first_entry - turn.first_hand
    for lane in range(lanes):
        most = max(most, spares[start + lane])
    for rerolls in range(params.rolls + most):
        if rerolls:
            run(turn.average_keeps, work)
            _copy_rows(work, 0, kept[rerolls], 0, turn.first_hand)
        if params.most_spare or not rerolls:
            lay_entries(turn, entry_values, spares, start, rerolls, work)
            run(turn.best_boxes, work)
            run(turn.best_alike, work)
        if params.most_spare:
            _copy_rows(work, turn.first_hand, kept[rerolls], turn.first_entry, hands)
        if rerolls:
            run(turn.best_keeps, work)
        _copy_rows(work, turn.first_hand, kept[rerolls], turn.first_hand, hands)
    return lanes


@helper
def lay_entries(
    turn: TurnCode, entry_values: Floats, spares: Ints, start: int, rerolls: int, work: Floats
) -> None:
    """Fill the entries' rows for a turn that ends with so many rerolls left."""
    for lane in range(min(LANES, len(entry_values) - start)):
        values, first = entry_values[start + lane], first_entry(turn, spares[start + lane], rerolls)
        for entry in range(turn.entries):
            place = np.uint64((turn.first_entry + entry) * LANES + lane)
            work[place] = values[np.uint64(first + entry)]


@helper
def first_entry(turn: TurnCode, spare: int, rerolls: int) -> int:
    """Find where the entries start that end the turn with so many rerolls left."""
    return int(
        spare_after(turn.params, spare, min(rerolls, turn.params.rolls + spare - 1)) * turn.entries
    )


@helper
def is_served(turn: TurnCode, spare: int, rerolls: int) -> bool:
    return turn.has_served and rerolls == turn.params.rolls + spare - 1


@helper
def _copy_rows(source: Floats, first: int, target: Floats, to: int, count: int) -> None:
    for row in range(count):
        store(target, (to + row) * LANES, load(source, (first + row) * LANES))


@helper
def stage_of(
    turn: TurnCode,
    choices: Choices,
    kept: Floats,
    lane: int,
    entries: Floats,
    spare: int,
    rerolls: int,
) -> Stage:
    """Look up all that `decide` needs for one lane and one roll, once for all its hands."""
    served, has_spare = is_served(turn, spare, rerolls), turn.params.most_spare > 0
    first, first_hand = first_entry(turn, spare, rerolls), turn.first_hand * LANES + lane
    now = kept[rerolls * has_spare, turn.first_entry * LANES + lane if has_spare else first_hand :]
    values = kept[rerolls, lane:], kept[rerolls, first_hand:], now, entries[first:]
    return values, choices.hand_entry[np.uint8(served)], choices.tie_orders, first, served


@helper
def decide(stage: Stage, hand: int) -> int:
    """Return the keep to make, or `~entry`, which is negative, to fill a box."""
    (keeps, bests, scoring_now, entry_values), hand_entry, tie_orders, first, served = stage
    row, place = np.uint64(hand), np.uint64(hand * LANES)
    now, enough, last_box = scoring_now[place], bests[place] - TIE, hand_entry.shape[1] - 1
    if served:
        for box in range(last_box + 1):
            now = max(now, entry_values[hand_entry[row, box]])
        enough = max(enough, now - TIE)
    if now < enough:
        for n in range(tie_orders.shape[1]):
            keep = tie_orders[row, np.uint64(n)]
            if keeps[np.uint64(keep * LANES)] >= enough:
                return int(keep)
    for box in range(last_box):
        if entry_values[hand_entry[row, box]] >= enough:
            return ~int(first + hand_entry[row, box])
    return ~int(first + hand_entry[row, np.uint64(last_box)])
