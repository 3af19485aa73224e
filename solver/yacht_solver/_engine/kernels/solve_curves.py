"""The best chance of scoring at least so much. Each lane is one number of points needed."""

import numpy as np

from yacht_solver._array_types import Floats, Ints
from yacht_solver._engine.curves import CERTAIN, FIRST, LENGTH, NEGLIGIBLE, START, Curves
from yacht_solver._engine.kernels.jit import helper, kernel
from yacht_solver._engine.kernels.lanes import load_at, splat, store, store_at
from yacht_solver._engine.kernels.passes import play_turn, take_maxima
from yacht_solver._engine.plan import CURVE_LANES, ROW, Plan
from yacht_solver._model.moves import ILLEGAL


@kernel
def solve_curves(
    plan: Plan, children: Ints, gains: Ints, after: Curves, out: Curves, work: Floats
) -> int:
    """One curve for each row of `children`, which are rows of `after`. Returns the room used."""
    end = 0
    for n in range(len(children)):
        first = 2**30  # Below this need, every move succeeds.
        for move in range(children.shape[1]):
            if children[n, move] != ILLEGAL:
                first = min(first, after.windows[children[n, move], FIRST] + gains[n, move])
        store_at(out.chances, end, splat(work, 1.0))
        start = end = end + CURVE_LANES

        while out.chances[end - 1] > NEGLIGIBLE:
            _load_moves(plan, children[n], gains[n], after, first + end - start, work)
            take_maxima(work, plan.best_box)
            take_maxima(work, plan.best_alike)
            store_at(out.chances, end, play_turn(work, plan))
            end += CURVE_LANES

        while out.chances[end - 1] <= NEGLIGIBLE:
            end -= 1
        while start < end and out.chances[start] >= 1 - NEGLIGIBLE:
            out.chances[start] = 1
            start, first = start + 1, first + 1
        store_at(out.chances, end, splat(work, 0.0))
        out.windows[n, START], out.windows[n, FIRST] = start, first
        out.windows[n, LENGTH] = end - start
        end += CURVE_LANES
    return end


@helper
def _load_moves(
    plan: Plan, children: Ints, gains: Ints, after: Curves, need: int, work: Floats
) -> None:
    for move in range(len(children)):
        chances = splat(work, -np.inf)
        if children[move] != ILLEGAL:
            child = np.uint32(children[move])
            place = need - gains[move] - after.windows[child, FIRST]
            place = min(max(place, -CURVE_LANES), after.windows[child, LENGTH])
            chances = load_at(after.chances, after.windows[child, START] + place)
        store(work, (plan.first_move + move) * ROW, chances)


@kernel
def pack_curves(curves: Curves, windows: Ints, packed: Ints) -> int:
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
