"""Solving curves, with a lane for each number of points needed; and packing them to be stored."""

import numpy as np

from yacht_solver.engine.curves import (
    CERTAIN,
    FIRST,
    LENGTH,
    PADDING,
    START,
    Curves,
    Packed,
    Questions,
    laid_out,
)
from yacht_solver.engine.kernels.jit import (
    helper,
    kernel,
    short_kernel,
    spare_after,
)
from yacht_solver.engine.kernels.lanes import (
    CURVE_LANES,
    load,
    run,
    splat,
    store,
)
from yacht_solver.engine.kernels.turn import TurnCode
from yacht_solver.rules.links import ILLEGAL, Listed
from yacht_solver.types import Floats, Ints

_ROW, _PLACE, _LOWEST, _HIGHEST = range(4)  # What is noted of each legal entry.


@short_kernel
def solve_curves(
    turn: TurnCode,
    listed: Listed,
    asked: Questions,
    after: Curves,
    out: Curves,
    work: Floats,
    notes: Ints,
) -> int:
    """Solve curves, and return the room used. `notes` is [spare rolls left, entry, fact]."""
    end, chances, params = 0, out.chances, turn.params
    for n in range(len(asked.states)):
        state = asked.states[n]
        # Step 1. Note where the curve after each legal entry lies.
        # While the Yahtzee box is open, the usual entries are right for all-alike hands too.
        usual_will_do = (
            not turn.has_served and listed.children[state, turn.yahtzee_entry] != ILLEGAL
        )
        entries = turn.usual_entries if usual_will_do else turn.entries
        count, first = _note_entries(
            turn, listed, state, entries, asked.offsets[n], after, work, notes
        )
        first, spare = max(first, asked.needs[n, 0]), listed.spares[state]
        start = end = _pad(chances, end, 1.0)
        limit = start + max(asked.needs[n, 1] + 1 - first, 0)

        # Step 2. Solve the turn for a row of needs at a time, until the chance is negligible.
        while chances[end - 1] > asked.negligible and end < limit:
            for rerolls in range(params.rolls + spare):
                if rerolls:
                    run(turn.average_keeps, work)
                if spare_after(params, spare, rerolls) == rerolls:
                    _load_entries(notes[rerolls], count, after.chances, first + end - start, work)
                    run(turn.best_boxes, work)
                    if not usual_will_do:
                        run(turn.best_alike, work)
                if rerolls:
                    run(turn.best_keeps, work)
            run(turn.first_roll, work)
            store(chances, end, load(work, 0))
            end += CURVE_LANES

        # Step 3. Cut the window down to the needs that are neither sure nor hopeless.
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
def _note_entries(
    turn: TurnCode,
    listed: Listed,
    state: int,
    entries: int,
    offset: int,
    after: Curves,
    work: Floats,
    notes: Ints,
) -> tuple[int, int]:
    """Note where each legal entry's chances lie. Returns their count, and the least unsure need."""
    children, gains, spare = listed.children[state], listed.gains[state], listed.spares[state]
    count, first = 0, 2**30
    for left in range(spare_after(turn.params, spare, turn.params.rolls + spare - 1) + 1):
        count = 0
        for entry in range(entries):
            row = (turn.first_entry + entry) * CURVE_LANES
            child = children[np.uint64(left * turn.entries + entry)]
            if child == ILLEGAL:
                store(work, row, splat(work, 0.0))
                continue
            window, note = after.windows[np.uint64(child + offset)], notes[left, np.uint64(count)]
            note[_ROW], note[_PLACE] = row, window[START] - window[FIRST] - gains[entry]
            note[_LOWEST] = window[START] - CURVE_LANES
            note[_HIGHEST] = window[START] + window[LENGTH]
            count, first = count + 1, min(first, window[FIRST] + gains[entry])
    return count, first


@helper
def _load_entries(notes: Ints, count: int, chances: Floats, need: int, work: Floats) -> None:
    for entry in range(count):
        note = notes[np.uint64(entry)]
        place = min(max(note[_PLACE] + need, note[_LOWEST]), note[_HIGHEST])
        store(work, note[_ROW], load(chances, place))


@helper
def _pad(chances: Floats, start: int, chance: float) -> int:
    for place in range(start, start + PADDING, CURVE_LANES):
        store(chances, place, splat(chances, chance))
    return start + PADDING


def packed(curves: Curves) -> Packed:
    windows = np.empty_like(curves.windows)
    chances = np.empty(curves.windows[:, LENGTH].sum(), np.uint16)
    return Packed(windows, chances[: _pack(curves, windows, chances)])


def unpacked(curves: Packed) -> Curves:
    windows = laid_out(curves.windows, PADDING)
    room = int(windows[-1, START] + windows[-1, LENGTH]) + PADDING
    out = Curves(windows, np.empty(room, np.float32))
    _unpack(curves, out)
    return out


def in_order(curves: Packed) -> Packed:
    """Put the curves' chances in the order of their windows."""
    windows = laid_out(curves.windows, 0)
    out = Packed(windows, np.empty(windows[:, LENGTH].sum(), np.uint16))
    copy_in_order(curves, out)
    return out


@kernel
def _unpack(curves: Packed, out: Curves) -> None:
    for n in range(len(out.windows)):
        source, length = curves.chances[curves.windows[n, START] :], out.windows[n, LENGTH]
        target = out.chances[out.windows[n, START] - PADDING :]
        for place in range(PADDING):
            target[place], target[np.uint64(PADDING + length + place)] = 1, 0
        for place in range(length):
            target[np.uint64(PADDING + place)] = np.float32(source[place]) / np.float32(CERTAIN)


@kernel
def copy_in_order(curves: Packed, out: Packed) -> None:
    for n in range(len(out.windows)):
        source = curves.chances[curves.windows[n, START] :]
        target = out.chances[out.windows[n, START] :]
        for place in range(out.windows[n, LENGTH]):
            target[place] = source[place]


@kernel
def _pack(curves: Curves, windows: Ints, packed: Ints) -> int:
    """Round to uint16, without padding or what rounds to 0 or 1. Returns the room used."""
    used = 0
    for n in range(len(windows)):
        start = curves.windows[n, START]
        low, high = start, start + curves.windows[n, LENGTH]
        while low < high and curves.chances[low] * CERTAIN >= CERTAIN - 0.5:
            low += 1
        while low < high and curves.chances[high - 1] * CERTAIN < 0.5:
            high -= 1
        source, target = curves.chances[low:high], packed[used : used + high - low]
        for place in range(len(source)):
            target[place] = np.int32(source[place] * CERTAIN + 0.5)
        windows[n, START], windows[n, LENGTH] = used, high - low
        windows[n, FIRST] = curves.windows[n, FIRST] + low - start
        used += high - low
    return used
