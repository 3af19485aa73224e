"""The target table: every state's best chance of every score."""

from functools import cached_property, partial

import numpy as np

from yacht_solver._array_types import Floats, Ints
from yacht_solver._engine.curves import CERTAIN, FIRST, LENGTH, Curves, Packed, joined
from yacht_solver._engine.engine import Engine
from yacht_solver._model.layers import joint_layer
from yacht_solver._model.model import Model
from yacht_solver._tables.reach import chances_ahead, check_reach
from yacht_tables import Arrays, Table

_STEPS_A_SECOND = 5.5e9  # Chances times keeps times rolls, on one core of the benchmark machine.


class Targets:
    """A whole table has a window for every state; a part also lists its `states`, in order."""

    def __init__(self, table: Table, whole: bool) -> None:
        self.table = table
        self._states = None if whole else table.read("states")

    @property
    def size(self) -> int:
        """In bytes."""
        return self.table.read("windows").nbytes + self.table.read("chances").nbytes

    def covers(self, states: list[int]) -> bool:
        return self._states is None or bool(np.isin(states, self._states).all())

    def chances(self, states: Ints, needs: Ints) -> Floats:
        start, first, length = self._windows(states).T
        inside = (first <= needs) & (needs < first + length)
        chances: Floats = (needs < first).astype(float)
        chances[inside] = self.table.read("chances", (start + needs - first)[inside]) / CERTAIN
        return chances

    def curve(self, state: int) -> tuple[int, Floats]:
        """The least need that is not certain, and the chances from there on."""
        start, first, length = self._windows(np.array([state]))[0].tolist()
        return first, self.table.read("chances", slice(start, start + length)) / CERTAIN

    def rows(self, states: Ints) -> Ints:
        return states if self._states is None else np.searchsorted(self._states, states)

    def arrays(self) -> tuple[Ints, Ints]:
        """The windows and the chances, for kernels."""
        return self.table.read("windows"), self.table.read("chances")

    @cached_property
    def widest(self) -> int:
        """The least need that is hopeless in every state."""
        windows = self.table.read("windows")
        return int((windows[:, FIRST] + windows[:, LENGTH]).max())

    def _windows(self, states: Ints) -> Ints:
        return self.table.read("windows", self.rows(states))


def seconds_to_solve(model: Model, starts: list[int]) -> float:
    """About how long one core takes over all the curves ahead of these states."""
    rolls = model.rolls + model.law.most_spare // 3
    steps = chances_ahead(model, starts) * len(model.lattice.keeps) * rolls
    if model.law.extra_bonus:
        steps //= 2  # Long runs of extra Yahtzees are too rare to keep.
    return steps / _STEPS_A_SECOND


def expect_targets(engine: Engine, starts: list[int]) -> None:
    """Let the reporter refuse the work on all the curves ahead of these states, or put it off."""
    model = engine.model
    check_reach(model, starts)
    size = 2 * chances_ahead(model, starts)
    engine.reporter.expect(_task(model), seconds_to_solve(model, starts), size)


def _task(model: Model) -> str:
    return f"Solving {model.title} targets"


def solve_targets(engine: Engine, starts: list[int], whole: bool) -> Arrays:
    """Each layer is solved from the last in float32, so rounding to uint16 never builds up."""
    from yacht_solver._engine.backward import curves_back
    from yacht_solver._engine.kernels.pack_curves import packed
    from yacht_solver._engine.workers import long_wait

    model = engine.model
    check_reach(model, starts)
    if wait := long_wait(seconds_to_solve(model, starts), engine.threads):
        engine.reporter.announce(f"Solving every target of {model.title} takes {wait}.")
    aheads = [model.space.ahead(start) for start in starts]
    layers = [joint_layer(aheads, n) for n in range(max(a.open_boxes for a in aheads) + 1)]
    curves = Curves.at_the_end(len(layers[0]), tie=1)
    at_the_end = np.tile(np.array([0, 1, 0], np.int32), (len(layers[0]), 1))
    pieces = {(0, 0): Packed(at_the_end, np.empty(0, np.uint16))}

    def pack(layer: int, chunk: slice, solved: Curves) -> None:
        pieces[layer, chunk.start] = packed(solved)

    with engine.workers(_task(model), sum(map(len, layers[1:]))) as workers:
        for n in range(1, len(layers)):
            curves = curves_back(
                engine, workers, layers[n], layers[n - 1], curves, partial(pack, n)
            )

    states = np.concatenate(layers)
    windows, chances = joined([pieces[place] for place in sorted(pieces)])
    if whole:
        by_state = np.zeros((model.space.size, 3), np.int32)
        by_state[states] = windows
        return {"windows": by_state, "chances": chances}
    order = np.argsort(states)
    return {"states": states[order], "windows": windows[order], "chances": chances}
