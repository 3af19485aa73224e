"""Exact shares of the win, against one rival's best play or against finished cards."""

import numpy as np

from yacht_solver._array_types import Ints
from yacht_solver._engine.curves import Curves
from yacht_solver._engine.engine import Engine
from yacht_solver._model.turn_order import turns_to_come

_ME, _RIVAL = range(2)


def after_my_turn(
    engine: Engine, mine: int, rival: int, rival_sits_first: bool, tie: float
) -> tuple[Ints, Curves]:
    """The states that my turn can end in, and in each my share by how far I am behind."""
    aheads = [engine.model.space.ahead(state) for state in (mine, rival)]
    open_boxes = [aheads[_ME].open_boxes - 1, aheads[_RIVAL].open_boxes]
    seated = (_RIVAL, _ME) if rival_sits_first else (_ME, _RIVAL)
    movers = [seated[seat] for seat in turns_to_come([open_boxes[player] for player in seated])]

    # There is a curve for each pair of states, with the rival's varying fastest.
    layers = [ahead.layer(0) for ahead in aheads]
    curves = Curves.at_the_end(len(layers[_ME]) * len(layers[_RIVAL]), tie)
    if not movers:
        return layers[_ME], curves

    from yacht_solver._engine.backward import answer, moves_among, room_for_a_curve
    from yacht_solver._engine.kernels.solve_curves import Questions

    turns_solved = [0, 0]
    with engine.workers("Solving the endgame", aheads[_ME].size) as workers:

        def one_turn_back(mover: int, after: Curves) -> Curves:
            """Here the curves are the mover's own, with the mover's state varying fastest."""
            following, waiting = layers[mover], len(layers[1 - mover])
            turns_solved[mover] += 1
            layers[mover] = aheads[mover].layer(turns_solved[mover])
            states = np.tile(np.arange(len(layers[mover])), waiting)
            offsets = np.arange(waiting).repeat(len(layers[mover])) * len(following)
            listed = moves_among(engine.model, layers[mover], following.searchsorted)
            asked = Questions(states, offsets, np.tile([-(2**29), 2**29], (len(states), 1)), 1e-6)
            workers.advance(len(layers[mover]))
            return answer(engine, listed, asked, after, room_for_a_curve(engine.model, after))

        for mover in reversed(movers):
            if mover == _RIVAL:
                curves = one_turn_back(_RIVAL, curves.flipped()).flipped()
            else:
                by_rival = curves.regrouped(len(layers[_ME]))
                curves = one_turn_back(_ME, by_rival).regrouped(len(layers[_RIVAL]))
    return layers[_ME], curves
