"""The model's own functions, compiled for kernels to call."""

from yacht_solver._engine.kernels.jit import helper
from yacht_solver._model import legal, states

allowed_boxes = helper(legal.allowed_boxes)
boxes_for_alike = helper(legal.boxes_for_alike)
yahtzee_bonus = helper(legal.yahtzee_bonus)
decode = helper(states.decode)
follow = helper(states.follow)
