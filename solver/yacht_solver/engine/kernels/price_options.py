"""The value of every option in many positions, in the columns of `Solver.option_values`.

Positions of one state share a lane, and only the rolls that they have left are worked out.
"""

from typing import NamedTuple

import numpy as np

from yacht_solver.engine.kernels.jit import (
    boxes_for_alike,
    helper,
    kernel,
    pays,
    spare_after,
    yahtzee_bonus,
)
from yacht_solver.engine.kernels.lanes import LANES, run
from yacht_solver.engine.kernels.policy import Choices
from yacht_solver.engine.kernels.solve_states import Notes, best_boxes, gather, note_children
from yacht_solver.engine.kernels.turn import TurnCode
from yacht_solver.rules.layers import Places
from yacht_solver.rules.links import EntryArrays
from yacht_solver.rules.ties import TIE
from yacht_solver.types import Floats, Ints


class Positions(NamedTuple):
    """They hold the same spare rolls, and have the same rerolls left."""

    spare: int
    rerolls: int
    cards: Ints  # Each once.
    bounds: Ints  # Card n is that of `rows[bounds[n] : bounds[n + 1]]`.
    rows: Ints
    dice: Ints  # [row, die]


@kernel
def price_options(
    entries: EntryArrays,
    turn: TurnCode,
    choices: Choices,
    asked: Positions,
    places: Places,
    values: Floats,
    out: Floats,
    buffers: tuple[Floats, Notes, Ints],
) -> None:
    work, notes, codes = buffers
    for start in range(0, len(asked.cards), LANES):
        lanes = min(LANES, len(asked.cards) - start)
        children = note_children(entries, asked.cards[start : start + lanes], places, notes)
        for rerolls in range(asked.rerolls + 1):
            is_asked = rerolls == asked.rerolls
            left = spare_after(turn.params, asked.spare, rerolls)
            if rerolls:
                run(turn.average_keeps, work)
            if left == rerolls:
                gather(turn, values, left, work, notes, children)
                if not is_asked:
                    best_boxes(entries, turn, work, notes, lanes)
            if rerolls and not is_asked:
                run(turn.best_keeps, work)

        for lane in range(lanes):
            for n in range(asked.bounds[start + lane], asked.bounds[start + lane + 1]):
                row = np.uint64(asked.rows[np.uint64(n)])
                dice, prices = asked.dice[row], out[row]
                hand = _price_keeps(choices, dice, asked.rerolls, work[lane:], codes, prices)
                served = asked.rerolls == turn.params.rolls + asked.spare - 1
                own_entries = choices.hand_entry[np.uint8(served), hand]
                exits = work[turn.first_exit * LANES + lane :]
                _price_boxes(
                    entries, own_entries, dice[0], notes, lane, exits, prices[len(codes) :]
                )


@helper
def _price_keeps(
    choices: Choices, dice: Ints, rerolls: int, keeps: Floats, codes: Ints, prices: Floats
) -> int:
    """Set the prices of a hand's keeps, and return the hand. `codes[0]` must be 0."""
    for die in range(len(dice)):
        code = choices.face_codes[np.uint64(dice[die] - 1)]
        for without in range(1 << die):
            codes[np.uint64(without + (1 << die))] = codes[without] + code
    everything = len(codes) - 1
    for column in range(everything):
        keep = choices.by_code[np.uint64(codes[column])]
        prices[column] = keeps[np.uint64(keep * LANES)] if rerolls else np.nan
    prices[everything] = np.nan
    return int(choices.by_code[codes[everything]] - len(choices.larger))


@helper
def _price_boxes(
    entries: EntryArrays,
    own_entries: Ints,
    face: int,
    notes: Notes,
    lane: int,
    exits: Floats,
    prices: Floats,
) -> None:
    params, boxes, armed = entries.params, notes.kinds[lane] >> 1, notes.kinds[lane] & 1 > 0
    is_joker, bonus = False, 0
    if own_entries[0] >= entries.usual_entries:
        boxes, is_joker = boxes_for_alike(params, notes.filled[lane], armed, boxes, face)
        bonus = yahtzee_bonus(params, armed)
    for box in range(len(prices)):
        entry = np.uint8(is_joker), np.uint64(own_entries[box])
        way_out, points = entries.exit[entry], entries.points[entry]
        if not pays(params, box, armed):
            way_out, points = entries.box_exits[box], 0
        value = exits[np.uint64(way_out * LANES)] + (points + bonus)
        prices[box] = value if boxes >> box & 1 else np.nan


@kernel
def judge_options(prices: Floats, tie_order: Ints, most: Floats, preferred: Ints) -> None:
    """For each row, find the greatest value, and the first column in tie order that ties it."""
    for row in range(len(prices)):
        own, best, chosen = prices[row], -np.inf, tie_order[0]
        for column in range(len(own)):
            best = own[column] if own[column] > best else best
        for place in range(len(tie_order) - 1, -1, -1):
            column = tie_order[np.uint64(place)]
            chosen = column if own[np.uint64(column)] >= best - TIE else chosen
        most[row], preferred[row] = best, chosen
