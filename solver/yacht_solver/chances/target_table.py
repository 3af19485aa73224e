"""The target table: every state's best chance of every score, solved in layers as values are."""

from collections import deque
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from threading import Lock
from typing import Self

import numpy as np

from yacht_solver.engine.cost import targets_job
from yacht_solver.engine.curves import (
    FIRST,
    LENGTH,
    NEGLIGIBLE,
    PADDING,
    START,
    Curves,
    Packed,
    Questions,
)
from yacht_solver.engine.engine import Engine, Form
from yacht_solver.rules.layers import joint_layer
from yacht_solver.rules.links import ILLEGAL, Listed
from yacht_solver.rules.model import Model
from yacht_solver.types import Ints
from yacht_tables import Arrays

CHUNK_CHANCES = 1_000_000
_MOST_BYTES_HELD = 40_000_000  # Past this, packed layers wait in a file while the rest are solved.

Finder = Callable[[Ints], Ints]


def solve_targets(engine: Engine, starts: list[int], is_full: bool) -> Arrays:
    """Each layer is solved from the last in float32, so rounding to uint16 never builds up."""
    from tempfile import SpooledTemporaryFile

    model, job = engine.model, targets_job(engine.model, starts)
    aheads = [model.space.ahead(start) for start in starts]
    layers = [joint_layer(aheads, n) for n in range(max(a.open_boxes for a in aheads) + 1)]
    after = Curves.at_the_end(len(layers[0]), tie=1)
    at_the_end = np.tile(np.array([0, 1, 0], np.int32), (len(layers[0]), 1))
    pieces: list[Ints] = [at_the_end]

    warning = f"Solving every target of {model.title} takes {{}}."
    with (
        engine.working(job, sum(map(len, layers[1:])), warning) as (form, workers),
        SpooledTemporaryFile(_MOST_BYTES_HELD) as packed,
    ):
        shelves = deque([_Shelf(), _Shelf()])  # One is read while the other is filled.
        for following, layer in pairwise(layers):
            room, find = room_for_a_curve(model, after), model.space.finder(following)
            shelves.rotate()
            shelf = shelves[0].cleared(len(layer), room)
            work = partial(_solve_chunk, form, layer, find, after, room, shelf)
            chunks = workers.chunks(len(layer), CHUNK_CHANCES // room + 1)
            for windows, chances in workers.map(work, chunks):
                windows[:, START] += packed.tell() // chances.itemsize
                pieces.append(windows)
                packed.write(chances.data)
                workers.advance(len(windows))
            after = shelf.curves
        del after, shelf, shelves, work
        chances = np.empty(packed.tell() // 2, np.uint16)
        packed.seek(0)
        packed.readinto(chances.data)

    states, windows = np.concatenate(layers), np.concatenate(pieces)
    if is_full:
        by_state = np.zeros((model.space.size, 3), np.int32)
        by_state[states] = windows
        return {"windows": by_state, "chances": chances}
    order = np.argsort(states)
    return {"states": states[order], "windows": windows[order], "chances": chances}


class _Shelf:
    """A layer's curves in one array, whose pages take no memory until they are filled."""

    def __init__(self) -> None:
        self.curves = Curves.at_the_end(0, tie=1)
        self._used, self._lock = 0, Lock()

    def cleared(self, count: int, room: int) -> Self:
        """The old array serves again if it can, since the system is slow to give new pages."""
        chances = self.curves.chances
        if len(chances) < count * room:
            chances = np.empty(2 * count * room, np.float32)
        self.curves, self._used = Curves(np.empty((count, 3), np.int32), chances), 0
        return self

    def put(self, chunk: slice, curves: Curves) -> None:
        with self._lock:
            start, self._used = self._used, self._used + len(curves.chances)
        self.curves.chances[start : start + len(curves.chances)] = curves.chances
        self.curves.windows[chunk] = curves.windows
        self.curves.windows[chunk, START] += start


def _solve_chunk(
    form: Form, states: Ints, find: Finder, after: Curves, room: int, shelf: _Shelf, chunk: slice
) -> Packed:
    count = chunk.stop - chunk.start
    every_need = np.tile([-(2**29), 2**29], (count, 1))
    asked = Questions(np.arange(count), np.zeros(count, int), every_need, NEGLIGIBLE)
    curves = form.solve_curves(entries_among(form, states[chunk], find), asked, after, room)
    shelf.put(chunk, curves)
    return form.packed(curves)


def entries_among(form: Form, states: Ints, find: Finder) -> Listed:
    """List entries, with each child given as its place among the states that follow."""
    listed = form.list_entries(states)
    is_legal = listed.children != ILLEGAL
    listed.children[is_legal] = find(listed.children[is_legal])
    return listed


def room_for_a_curve(model: Model, after: Curves) -> int:
    first, length = after.windows[:, FIRST], after.windows[:, LENGTH]
    most_gained = int(model.entries.points.max()) + model.bonus.most + model.params.extra_bonus
    return int((first + length).max() - first.min()) + most_gained + 4 * PADDING
