"""The inner loop of the search for a guide."""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from yacht_solver.engine.kernels.jit import short_kernel
from yacht_solver.engine.kernels.lanes import CURVE_LANES as LANES
from yacht_solver.engine.kernels.lanes import add, load, splat, store, where_bits
from yacht_solver.types import Floats, Ints

WIDEST = 16  # The facts are padded to whole vectors, of up to so many lanes.


@short_kernel
def tally_facts(
    rows: Ints, losses: Floats, now: Floats, places: Ints, facts: Ints, width: int, sums: Floats
) -> None:
    """Add to `sums[place, fact, fact]`, which is flat, what `losses` save on the losses `now`.

    Each of these positions counts at its own place, for every two of its facts.
    """
    for n in range(len(rows)):
        position = np.uint64(rows[n])
        saved, bits = now[position] - losses[n], facts[position]
        if saved == 0:
            continue
        start = places[position] * width * width
        for lane in range(0, width, LANES):
            row, left = where_bits(bits >> lane, splat(sums, saved)), bits
            while left:
                place = start + trailing_zeros(left) * width + lane
                left &= left - 1
                store(sums, place, add(load(sums, place), row))
