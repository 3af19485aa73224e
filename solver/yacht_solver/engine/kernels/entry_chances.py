"""The chance that a turn ends in each entry. It is `decide` for a state in each lane.

`mass` has a row for each keep and hand: the chance of holding it at the present roll.
"""

import numpy as np

from yacht_solver.engine.kernels.jit import helper, kernel
from yacht_solver.engine.kernels.lanes import (
    LANES,
    Lanes,
    add,
    if_at_least,
    is_any,
    load,
    maximum,
    multiply,
    splat,
    store,
)
from yacht_solver.engine.kernels.policy import (
    Choices,
    Scratch,
    first_entry,
    is_served,
    lay_entries,
    value_turns,
)
from yacht_solver.engine.kernels.turn import TurnCode
from yacht_solver.rules.ties import TIE
from yacht_solver.types import Floats, Ints


@kernel
def entry_chances(
    turn: TurnCode,
    choices: Choices,
    entry_values: Floats,
    spares: Ints,
    chances: Floats,
    mass: Floats,
    ends: Floats,
    buffers: Scratch,
) -> None:
    """Set `chances[state, entry]`. All `spares` are the same. `mass` and `ends` start as zeros."""
    work, spare = buffers[0], spares[0]
    for start in range(0, len(entry_values), LANES):
        lanes = value_turns(turn, entry_values, spares, start, buffers)
        for lane in range(lanes):
            mass[lane] = 1
        for rerolls in range(turn.params.rolls + spare - 1, -1, -1):
            _roll(choices, mass)
            if turn.params.most_spare:
                lay_entries(turn, entry_values, spares, start, rerolls, work)
            own_ends = ends[first_entry(turn, spare, rerolls) * LANES :]
            _choose(turn, choices, spare, rerolls, mass, own_ends, buffers)
        for entry in range(chances.shape[1]):
            for lane in range(lanes):
                chances[np.uint64(start + lane), entry] = ends[np.uint64(entry * LANES + lane)]
            store(ends, entry * LANES, splat(ends, 0))


@helper
def _roll(choices: Choices, mass: Floats) -> None:
    """Move the mass from the keeps to the hands, a die at a time."""
    for keep in range(len(choices.larger)):
        sixth = multiply(load(mass, keep * LANES), splat(mass, 1 / 6))
        store(mass, keep * LANES, splat(mass, 0))
        for face in range(6):
            _add_to(mass, choices.larger[keep, face], sixth)


@helper
def _choose(
    turn: TurnCode,
    choices: Choices,
    spare: int,
    rerolls: int,
    mass: Floats,
    ends: Floats,
    buffers: Scratch,
) -> None:
    """Move each hand's mass to the first option in tie order that is good enough."""
    (work, kept), served, nothing = buffers, is_served(turn, spare, rerolls), splat(mass, 0)
    values, entries = kept[rerolls], work[turn.first_entry * LANES :]
    has_spare = turn.params.most_spare > 0
    scoring_now = (
        values[turn.first_entry * LANES :] if has_spare else kept[0, turn.first_hand * LANES :]
    )
    hand_entry, last_box = choices.hand_entry[np.uint8(served)], choices.hand_entry.shape[2] - 1
    for hand in range(len(hand_entry)):
        row = (turn.first_hand + hand) * LANES
        undecided, now = load(mass, row), load(scoring_now, hand * LANES)
        if not is_any(undecided):
            continue
        store(mass, row, nothing)
        for box in range(last_box + 1 if served else 0):
            now = maximum(now, load(entries, hand_entry[hand, box] * LANES))
        # Step 1. An option is good enough if it is tied with the best.
        enough = add(maximum(now, load(values, row)), splat(mass, -TIE))

        # Step 2. A lane stops if that is good enough. The rest take the first keep that is.
        stopping = if_at_least(now, enough, undecided, nothing)
        undecided = if_at_least(now, enough, nothing, undecided)
        for keep in choices.tie_orders[hand]:
            if not is_any(undecided):
                break
            value = load(values, keep * LANES)
            _add_to(mass, keep, if_at_least(value, enough, undecided, nothing))
            undecided = if_at_least(value, enough, nothing, undecided)

        # Step 3. A lane that stops takes the first box that is good enough.
        stopping = add(stopping, undecided)
        if is_any(stopping):
            for box in range(last_box):
                value = load(entries, hand_entry[hand, box] * LANES)
                _add_to(ends, hand_entry[hand, box], if_at_least(value, enough, stopping, nothing))
                stopping = if_at_least(value, enough, nothing, stopping)
            _add_to(ends, hand_entry[hand, last_box], stopping)


@helper
def _add_to(rows: Floats, row: int, more: Lanes) -> None:
    store(rows, row * LANES, add(load(rows, row * LANES), more))
