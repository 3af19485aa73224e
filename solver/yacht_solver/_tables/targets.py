"""The target table: every state's best chance of every score."""

from functools import partial

import numpy as np

from yacht_solver._arrays.curves import CERTAIN, Curves, joined
from yacht_solver._arrays.layout import Layout
from yacht_solver._arrays.states import joint_layer, state_count, state_of
from yacht_solver._reporter import Reporter
from yacht_solver._rules.lattice import Floats, Ints
from yacht_solver._rules.scorecard import Scorecard
from yacht_solver._tables.reach import chances_ahead, check_reach
from yacht_tables import Arrays, Table

_STEPS_A_SECOND = 3.6e9  # Chances times keeps times rolls, on one core of the benchmark machine.


class Targets:
    """A whole table has a window for every state; a part also lists its `states`, in order."""

    def __init__(self, table: Table, whole: bool) -> None:
        self.table = table
        self._states = None if whole else table.read("states")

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

    def _windows(self, states: Ints) -> Ints:
        rows = states if self._states is None else np.searchsorted(self._states, states)
        return self.table.read("windows", rows)


def solve_targets(
    layout: Layout, cards: list[Scorecard], whole: bool, threads: int | None, reporter: Reporter
) -> Arrays:
    """Each layer is solved from the last in float32, so rounding to uint16 never builds up."""
    from yacht_solver._tables.curves import turn_back
    from yacht_solver._tables.workers import Workers, long_wait

    for card in cards:
        check_reach(layout, card)
    rules = layout.rules
    steps = sum(chances_ahead(layout, card) for card in set(cards)) * len(rules._lattice.keeps)
    steps //= 2 if rules._extra_bonus else 1  # Long runs of extra Yahtzees are too rare to keep.
    if wait := long_wait(steps * rules.rolls / _STEPS_A_SECOND, threads):
        reporter.announce(f"Solving every target of {rules.title} takes {wait}.")
    aheads = [layout.moves.ahead(state_of(card)) for card in cards]
    layers = [joint_layer(aheads, n) for n in range(max(a.open_boxes for a in aheads) + 1)]
    curves = Curves.at_the_end(len(layers[0]), tie=1)
    at_the_end = np.tile(np.array([0, 1, 0], np.int32), (len(layers[0]), 1))
    packed: dict[tuple[int, int], tuple[Ints, Ints]] = {
        (0, 0): (at_the_end, np.empty(0, np.uint16))
    }

    def pack(layer: int, chunk: slice, solved: Curves) -> None:
        windows, chances = np.empty_like(solved.windows), np.empty(len(solved.chances), np.uint16)
        used = pack_curves(solved, windows, chances)
        packed[layer, chunk.start] = windows, chances[:used].copy()

    task, total = f"Solving {rules.title} targets", sum(map(len, layers[1:]))
    with Workers(threads, reporter, task, total) as workers:
        from yacht_solver._kernels.curves import pack_curves

        for n in range(1, len(layers)):
            curves = turn_back(
                layout, workers, layers[n], layers[n - 1], curves, each=partial(pack, n)
            )

    states = np.concatenate(layers)
    windows, chances = joined([packed[place] for place in sorted(packed)])
    if whole:
        by_state = np.zeros((state_count(rules), 3), np.int32)
        by_state[states] = windows
        return {"windows": by_state, "chances": chances}
    order = np.argsort(states)
    return {"states": states[order], "windows": windows[order], "chances": chances}
