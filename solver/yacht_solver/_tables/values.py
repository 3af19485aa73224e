"""The value table: the expected points still to come in every state."""

from functools import partial

import numpy as np

from yacht_solver._arrays.layout import Layout
from yacht_solver._arrays.plan import work_buffer
from yacht_solver._arrays.states import state_count
from yacht_solver._reporter import Reporter
from yacht_solver._rules.lattice import Floats, Ints
from yacht_solver._tables.workers import Workers, long_wait

_CHUNK = 16_384
_STEPS_A_SECOND = 2e9  # Keeps times rolls, on one core of the benchmark machine.


def solve_values(layout: Layout, threads: int | None, reporter: Reporter) -> Floats:
    """States that the order of play rules out stay NaN."""
    rules, ahead = layout.rules, layout.moves.ahead()
    steps = ahead.size * len(rules._lattice.keeps) * rules.rolls
    if wait := long_wait(steps / _STEPS_A_SECOND, threads):
        reporter.announce(
            f"{rules.title} has {ahead.size:,} states. Solving it takes {wait}, "
            f"and its table {state_count(rules) * 8 / 1e6:,.0f} MB."
        )
    with Workers(threads, reporter, f"Solving {rules.title}", ahead.size) as workers:
        from yacht_solver._kernels.expected import solve_states

        arrays, plan = layout.moves.arrays, layout.plan
        values = np.full(state_count(rules), np.nan)
        values[ahead.layer(0)] = 0

        def solve_chunk(layer: Ints, chunk: slice) -> None:
            solve_states(arrays, plan, layer[chunk], values, work_buffer(plan.rows))

        for open_boxes in range(1, ahead.open_boxes + 1):
            layer = ahead.layer(open_boxes)
            workers.over(partial(solve_chunk, layer), len(layer), _CHUNK)
    return values
