"""One turn backwards for a layer of curves. Targets and endgames are both built from this."""

from collections.abc import Callable

import numpy as np

from yacht_solver._arrays.curves import FIRST, LENGTH, Curves, joined
from yacht_solver._arrays.layout import Layout
from yacht_solver._arrays.moves import ILLEGAL
from yacht_solver._arrays.plan import CURVE_LANES, work_buffer
from yacht_solver._arrays.states import rows_by_state
from yacht_solver._rules.lattice import Ints
from yacht_solver._tables.workers import Workers

_CHUNK_CHANCES = 1_000_000


def turn_back(
    layout: Layout,
    workers: Workers,
    states: Ints,
    following: Ints,
    after: Curves,
    offsets: Ints | None = None,
    each: Callable[[slice, Curves], None] | None = None,
) -> Curves:
    """The curve of each state, given `after`, the curves of the `following` states.

    `offsets` moves each state's children that many rows on. `each` sees every chunk as it is done.
    """
    from yacht_solver._kernels.curves import solve_curves
    from yacht_solver._kernels.moves import moves_from

    rules, plan = layout.rules, layout.plan
    rows = rows_by_state(rules, following)
    first, length = after.windows[:, FIRST], after.windows[:, LENGTH]
    most_gained = int(layout.moves.points.max()) + rules._upper_points + rules._extra_bonus
    room = int((first + length).max() - first.min()) + most_gained + 4 * CURVE_LANES

    def solve_chunk(chunk: slice) -> Curves:
        children, gains = moves_from(layout.moves, states[chunk])
        shift = 0 if offsets is None else offsets[chunk, None].astype(np.int32)
        children = np.where(children == ILLEGAL, ILLEGAL, rows[children] + shift)
        count = len(children)
        out = Curves(np.empty((count, 3), np.int32), np.empty(count * room, np.float32))
        work = work_buffer(plan.rows).view(np.float32)
        used = solve_curves(plan, children, gains, after, out, work)
        solved = Curves(out.windows, out.chances[:used].copy())
        if each:
            each(chunk, solved)
        return solved

    pieces = workers.over(solve_chunk, len(states), _CHUNK_CHANCES // room + 1)
    return Curves(*joined(pieces))
