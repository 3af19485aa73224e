"""The inner loop of the search for a guide."""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from yacht_solver.engine.kernels.jit import kernel
from yacht_solver.engine.kernels.lanes import CURVE_LANES as LANES
from yacht_solver.engine.kernels.lanes import add, load, store
from yacht_solver.types import Floats, Ints

WIDEST = 16  # The facts are padded to whole vectors, of up to so many lanes.


@kernel
def tally_facts(
    rows: Ints, losses: Floats, now: Floats, places: Ints, facts: Ints, row: Floats, sums: Floats
) -> None:
    """Add to `sums[place, fact, fact]`, which is flat, what `losses` save on the losses `now`.

    Each of these positions counts at its own place, for every two of its facts.
    """
    width = len(row)
    for n in range(len(rows)):
        position = np.uint64(rows[n])
        saved, bits = now[position] - losses[n], facts[position]
        if saved == 0:
            continue
        for fact in range(width):
            row[fact] = saved if bits >> fact & 1 else np.float32(0)
        while bits:
            first = (places[position] * width + trailing_zeros(bits)) * width
            bits &= bits - 1
            for lane in range(0, width, LANES):
                store(sums, first + lane, add(load(sums, first + lane), load(row, lane)))
