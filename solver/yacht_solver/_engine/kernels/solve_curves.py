"""The best chance of scoring at least so much. Each lane is one number of points needed."""

from typing import NamedTuple

import numpy as np

from yacht_solver._array_types import Floats, Ints
from yacht_solver._engine.curves import FIRST, LENGTH, PADDING, START, Curves
from yacht_solver._engine.kernels.jit import helper, kernel
from yacht_solver._engine.kernels.lanes import (
    CURVE_LANES,
    load,
    run,
    splat,
    store,
)
from yacht_solver._engine.kernels.list_moves import Listed
from yacht_solver._engine.kernels.shared import (
    spare_after,
)
from yacht_solver._engine.kernels.turn import Turn
from yacht_solver._model.moves import ILLEGAL

_ROW, _PLACE, _LOWEST, _HIGHEST = range(4)  # What is noted of each legal move.


class Questions(NamedTuple):
    """Which curves to solve. Each is of a listed state, whose children are rows of other curves."""

    states: Ints  # [question]: its row of the list
    offsets: Ints  # [question]: how many rows on its children's curves lie
    needs: Ints  # [question]: the least and the most that can ever be asked
    negligible: float  # Closer than this to 0 or 1, a chance is outside the window.


@kernel
def solve_curves(
    turn: Turn,
    listed: Listed,
    asked: Questions,
    after: Curves,
    out: Curves,
    work: Floats,
    notes: Ints,
) -> int:
    """Returns the room used. `notes` has room for [spare rolls left, move, fact]."""
    end, chances, law = 0, out.chances, turn.law
    for n in range(len(asked.states)):
        count, first = _note_moves(
            turn, listed, asked.states[n], asked.offsets[n], after, work, notes
        )
        first, spare = max(first, asked.needs[n, 0]), listed.spares[asked.states[n]]
        start = end = _pad(chances, end, 1.0)
        limit = start + max(asked.needs[n, 1] + 1 - first, 0)

        while chances[end - 1] > asked.negligible and end < limit:
            for rerolls in range(law.rolls + spare):
                if rerolls:
                    run(turn.average_keeps, work)
                if spare_after(law, spare, rerolls) == rerolls:
                    _load_moves(notes[rerolls], count, after.chances, first + end - start, work)
                    run(turn.best_boxes, work)
                    run(turn.best_alike, work)
                if rerolls:
                    run(turn.best_keeps, work)
            run(turn.first_roll, work)
            store(chances, end, load(work, 0))
            end += CURVE_LANES

        end = min(end, limit)
        while chances[end - 1] <= asked.negligible:
            end -= 1
        while start < end and chances[start] >= 1 - asked.negligible:
            chances[start] = 1
            start, first = start + 1, first + 1
        out.windows[n, START], out.windows[n, FIRST] = start, first
        out.windows[n, LENGTH] = end - start
        end = _pad(chances, end, 0.0)
    return end


@helper
def _note_moves(
    turn: Turn, listed: Listed, state: int, offset: int, after: Curves, work: Floats, notes: Ints
) -> tuple[int, int]:
    """Note where each legal move's chances lie. Returns their count, and the least unsure need."""
    children, gains, spare = listed.children[state], listed.gains[state], listed.spares[state]
    count, first = 0, 2**30
    for left in range(spare_after(turn.law, spare, turn.law.rolls + spare - 1) + 1):
        count = 0
        for move in range(turn.moves):
            row, child = (
                (turn.first_move + move) * CURVE_LANES,
                children[np.uint64(left * turn.moves + move)],
            )
            if child == ILLEGAL:
                store(work, row, splat(work, 0.0))
                continue
            window, note = after.windows[np.uint64(child + offset)], notes[left, np.uint64(count)]
            note[_ROW], note[_PLACE] = row, window[START] - window[FIRST] - gains[move]
            note[_LOWEST], note[_HIGHEST] = (
                window[START] - CURVE_LANES,
                window[START] + window[LENGTH],
            )
            count, first = count + 1, min(first, window[FIRST] + gains[move])
    return count, first


@helper
def _load_moves(notes: Ints, count: int, chances: Floats, need: int, work: Floats) -> None:
    for move in range(count):
        note = notes[np.uint64(move)]
        place = min(max(note[_PLACE] + need, note[_LOWEST]), note[_HIGHEST])
        store(work, note[_ROW], load(chances, place))


@helper
def _pad(chances: Floats, start: int, chance: float) -> int:
    for place in range(start, start + PADDING, CURVE_LANES):
        store(chances, place, splat(chances, chance))
    return start + PADDING
