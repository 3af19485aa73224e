"""What the rules allow in a state, for kernels."""

import numpy as np

from yacht_solver._arrays.moves import RuleArrays
from yacht_solver._kernels.jit import helper
from yacht_solver._rules import legal

allowed_boxes = helper(legal.allowed_boxes)
extra_yahtzee_boxes = helper(legal.extra_yahtzee_boxes)


@helper
def decode(rules: RuleArrays, state: int) -> tuple[np.uint32, int, int, int]:
    """The upper state, the open and the allowed boxes, and what an extra Yahtzee would earn."""
    uppers = np.uint32(len(rules.upper_filled))
    lower, upper = np.uint32(state) // uppers, np.uint32(np.uint32(state) % uppers)
    open_boxes = rules.all_boxes & ~(rules.lower_filled[lower] | rules.upper_filled[upper])
    unlocked = rules.lower_unlocked[upper] != 0
    allowed = allowed_boxes(rules.order, open_boxes, rules.upper_boxes, unlocked)
    return upper, open_boxes, allowed, rules.extra_bonus * (int(lower) >= rules.first_armed)
