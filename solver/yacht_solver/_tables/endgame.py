"""Exact shares of the win, against one rival's best play or against finished cards."""

import numpy as np

from yacht_solver._arrays.curves import Curves
from yacht_solver._arrays.layout import Layout
from yacht_solver._reporter import Reporter
from yacht_solver._rules.lattice import Ints

MAX_DUEL_BOXES = 3


def after_my_turn(
    layout: Layout, mine: int, rival: int, tie: float, threads: int | None, reporter: Reporter
) -> tuple[Ints, Curves]:
    """The states that my turn can end in, and in each my share by how far I am behind."""
    aheads = [layout.moves.ahead(mine), layout.moves.ahead(rival)]
    left = [aheads[0].open_boxes - 1, aheads[1].open_boxes]
    movers = [0]
    while any(left):
        # Whoever has more boxes open moves next; on equal terms the players alternate.
        movers.append(1 - movers[-1] if left[0] == left[1] else int(left[1] > left[0]))
        left[movers[-1]] -= 1

    # Curves are by pair of states: mine * number of the rival's + the rival's.
    layers = [np.sort(ahead.layer(0)) for ahead in aheads]
    curves = Curves.at_the_end(len(layers[0]) * len(layers[1]), tie)
    if movers[1:]:
        from yacht_solver._tables.curves import turn_back
        from yacht_solver._tables.workers import Workers

        with Workers(threads, reporter, "Solving the endgame", aheads[0].size) as workers:
            for mover in movers[:0:-1]:
                left[mover] += 1
                following, waiting = layers[mover], len(layers[1 - mover])
                layers[mover] = np.sort(aheads[mover].layer(left[mover]))
                after = curves.flipped() if mover else _regrouped(curves, len(following))
                states = np.tile(layers[mover], waiting)
                offsets = np.arange(waiting).repeat(len(layers[mover])) * len(following)
                curves = turn_back(layout, workers, states, following, after, offsets)
                curves = curves.flipped() if mover else _regrouped(curves, waiting)
    return layers[0], curves


def _regrouped(curves: Curves, groups: int) -> Curves:
    """Swap which of the two players' states varies fastest."""
    windows = curves.windows.reshape(groups, -1, 3).swapaxes(0, 1)
    return Curves(np.ascontiguousarray(windows).reshape(-1, 3), curves.chances)
