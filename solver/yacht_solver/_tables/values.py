"""The value table: the expected points still to come in every state."""

from functools import partial

import numpy as np

from yacht_solver._arrays.layout import Layout
from yacht_solver._arrays.plan import work_buffer
from yacht_solver._arrays.states import state_count
from yacht_solver._reporter import Reporter
from yacht_solver._rules.lattice import Floats, Ints
from yacht_solver._tables.workers import Workers, thread_count

_CHUNK = 16_384
_STEPS_A_SECOND = 2e9  # Keeps times rolls, on one core of a 2021 server.
_LONG_SECONDS = 2


def solve_values(layout: Layout, threads: int | None, reporter: Reporter) -> Floats:
    """States that the order of play rules out stay NaN."""
    rules, ahead = layout.rules, layout.moves.ahead()
    _announce(layout, ahead.size, thread_count(threads), reporter)
    with Workers(threads, reporter, f"Solving {rules.title}", ahead.size) as workers:
        from yacht_solver._kernels.expected import solve_states

        arrays, plan = layout.moves.arrays, layout.plan
        values = np.full(state_count(rules), np.nan)
        values[ahead.layer(0)] = 0

        def solve_chunk(layer: Ints, chunk: slice) -> None:
            solve_states(arrays, plan, layer[chunk], values, work_buffer(plan))

        for open_boxes in range(1, ahead.open_boxes + 1):
            layer = ahead.layer(open_boxes)
            workers.over(partial(solve_chunk, layer), len(layer), _CHUNK)
    values.flags.writeable = False
    return values


def _announce(layout: Layout, states: int, threads: int, reporter: Reporter) -> None:
    rules = layout.rules
    seconds = states * len(rules._lattice.keeps) * rules.rolls / _STEPS_A_SECOND / threads
    if seconds >= _LONG_SECONDS:
        reporter.announce(
            f"{rules.title} has {states:,} states. Solving it takes about {seconds:.0f} seconds "
            f"on {threads} thread{'s' * (threads > 1)}, and its table {states * 8 / 1e6:,.0f} MB."
        )
