"""An *exit* is a way that a turn changes a card, whatever its points.

An upper box has one for each amount that it can hold. A lower box has one, or two if it arms the
card or needs it armed.
"""

from collections.abc import Sequence
from typing import NamedTuple

from yacht_solver.rules import legal
from yacht_solver.rules.legal import RuleParams


class Exit(NamedTuple):
    box: int
    upper_points: int
    arms: bool
    needs_armed: bool


def exit_of(params: RuleParams, box: int, points: int) -> Exit:
    is_upper = params.upper_boxes >> box & 1
    needs_armed = points > 0 and not legal.pays(params, box, False)
    return Exit(box, points if is_upper else 0, legal.arms(params, box, points), needs_armed)


def numbered_exits(params: RuleParams, amounts: Sequence[Sequence[int]]) -> dict[Exit, int]:
    """In box order. `amounts[box]` is all that a box can hold."""
    exits = (exit_of(params, box, points) for box, held in enumerate(amounts) for points in held)
    return {way_out: number for number, way_out in enumerate(dict.fromkeys(exits))}
