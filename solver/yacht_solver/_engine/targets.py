"""The target table: every state's best chance of every score, solved in layers as values are."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise

import numpy as np

from yacht_solver._engine.cost import targets_job
from yacht_solver._engine.curves import (
    FIRST,
    LENGTH,
    NEGLIGIBLE,
    PADDING,
    Curves,
    Packed,
    Questions,
    joined,
)
from yacht_solver._engine.engine import Engine, Form
from yacht_solver._model.layers import joint_layer
from yacht_solver._model.model import Model
from yacht_solver._model.moves import ILLEGAL, Listed
from yacht_solver._types import Ints
from yacht_tables import Arrays

CHUNK_CHANCES = 1_000_000

Finder = Callable[[Ints], Ints]


def solve_targets(engine: Engine, starts: list[int], whole: bool) -> Arrays:
    """Each layer is solved from the last in float32, so rounding to uint16 never builds up."""
    model, job = engine.model, targets_job(engine.model, starts)
    aheads = [model.space.ahead(start) for start in starts]
    layers = [joint_layer(aheads, n) for n in range(max(a.open_boxes for a in aheads) + 1)]
    after = Curves.at_the_end(len(layers[0]), tie=1)
    at_the_end = np.tile(np.array([0, 1, 0], np.int32), (len(layers[0]), 1))
    pieces = [Packed(at_the_end, np.empty(0, np.uint16))]

    warning = f"Solving every target of {model.title} takes {{}}."
    with engine.working(job, sum(map(len, layers[1:])), warning) as (form, workers):
        for following, layer in pairwise(layers):
            room = room_for_a_curve(model, after)
            work = partial(_solve_chunk, form, layer, model.space.finder(following), after, room)
            solved = workers.over(work, len(layer), CHUNK_CHANCES // room + 1)
            pieces += [packed for _, packed in solved]
            after = Curves(*joined([curves for curves, _ in solved]))
            del solved, work  # They hold two more layers of curves.

    states, (windows, chances) = np.concatenate(layers), joined(pieces)
    if whole:
        by_state = np.zeros((model.space.size, 3), np.int32)
        by_state[states] = windows
        return {"windows": by_state, "chances": chances}
    order = np.argsort(states)
    return {"states": states[order], "windows": windows[order], "chances": chances}


def _solve_chunk(
    form: Form, states: Ints, find: Finder, after: Curves, room: int, chunk: slice
) -> tuple[Curves, Packed]:
    count = chunk.stop - chunk.start
    every_need = np.tile([-(2**29), 2**29], (count, 1))
    asked = Questions(np.arange(count), np.zeros(count, int), every_need, NEGLIGIBLE)
    curves = form.solve_curves(moves_among(form, states[chunk], find), asked, after, room)
    return curves, form.packed(curves)


def moves_among(form: Form, states: Ints, find: Finder) -> Listed:
    """With each child given as its place among the states that follow."""
    listed = form.list_moves(states)
    is_legal = listed.children != ILLEGAL
    listed.children[is_legal] = find(listed.children[is_legal])
    return listed


def room_for_a_curve(model: Model, after: Curves) -> int:
    first, length = after.windows[:, FIRST], after.windows[:, LENGTH]
    most_gained = int(model.moves.points.max()) + model.bonus.most + model.law.extra_bonus
    return int((first + length).max() - first.min()) + most_gained + 4 * PADDING
