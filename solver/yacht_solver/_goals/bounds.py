"""Keeping "very unlikely" apart from "impossible", though the tables round both to 0."""

import numpy as np

from yacht_solver._array_types import Floats, Ints
from yacht_solver._model import legal
from yacht_solver._model.model import Model
from yacht_solver._model.states import decode

_SLIVER = 1e-7  # Far below the tables' precision, so it changes no ranking.


def points_range(model: Model, states: Ints) -> tuple[Ints, Ints]:
    """Bounds on the points still to come in these states: none fewer, and none more."""
    law = model.law
    filled, upper_total, armed, _ = decode(model.space.arrays, states)
    is_open = ~filled[:, None] >> np.arange(len(model.boxes)) & 1
    least = is_open @ model.scoring.points[0].min(axis=0)
    in_boxes = is_open * np.array([amounts[-1] for amounts in model.amounts])

    highest_upper = upper_total + in_boxes[:, model.upper_boxes].sum(axis=1)
    upper_bonus = legal.upper_bonus(law, highest_upper) - legal.upper_bonus(law, upper_total)
    turns, may_arm = is_open.sum(axis=1), filled & law.yahtzee_bit == 0
    extra_yahtzees = np.where(armed, turns, may_arm * np.maximum(turns - 1, 0))
    return least, in_boxes.sum(axis=1) + upper_bonus + extra_yahtzees * law.extra_bonus


def short_of_certain(chances: Floats, may_succeed: np.ndarray, may_fail: np.ndarray) -> Floats:
    clipped: Floats = np.clip(chances, _SLIVER * may_succeed, 1 - _SLIVER * may_fail)
    return clipped
