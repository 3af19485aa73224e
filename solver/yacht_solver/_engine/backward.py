"""Solving layers of states from the full card backwards, for averages and for curves."""

from collections.abc import Callable
from functools import partial

import numpy as np

from yacht_solver._array_types import Floats, Ints
from yacht_solver._engine.curves import FIRST, LENGTH, Curves, joined
from yacht_solver._engine.engine import Engine
from yacht_solver._engine.plan import CURVE_LANES, work_buffer
from yacht_solver._engine.workers import Workers
from yacht_solver._model.layers import Ahead
from yacht_solver._model.moves import ILLEGAL

_CHUNK_STATES = 16_384
_CHUNK_CHANCES = 1_000_000


def values_back(engine: Engine, workers: Workers, ahead: Ahead) -> Floats:
    """By state, the expected points to come. States that aren't ahead are NaN."""
    from yacht_solver._engine.kernels.solve_states import solve_states

    moves, plan = engine.model.moves.arrays, engine.plan
    values = np.full(engine.model.space.size, np.nan)
    values[ahead.layer(0)] = 0

    def solve_chunk(layer: Ints, chunk: slice) -> None:
        solve_states(moves, plan, layer[chunk], values, work_buffer(plan.rows))

    for open_boxes in range(1, ahead.open_boxes + 1):
        layer = ahead.layer(open_boxes)
        workers.over(partial(solve_chunk, layer), len(layer), _CHUNK_STATES)
    return values


def curves_back(
    engine: Engine,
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
    from yacht_solver._engine.kernels.list_moves import moves_from
    from yacht_solver._engine.kernels.solve_curves import solve_curves

    model, plan = engine.model, engine.plan
    rows = model.space.places_of(following)
    first, length = after.windows[:, FIRST], after.windows[:, LENGTH]
    most_gained = int(model.moves.points.max()) + model.law.upper_points + model.law.extra_bonus
    room = int((first + length).max() - first.min()) + most_gained + 4 * CURVE_LANES

    def solve_chunk(chunk: slice) -> Curves:
        children, gains = moves_from(model.moves, states[chunk])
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
