"""The model's own functions, compiled for kernels to call."""

from yacht_solver._engine.kernels.jit import helper
from yacht_solver._model import legal, places, states

allowed_boxes = helper(legal.allowed_boxes)
boxes_for_alike = helper(legal.boxes_for_alike)
yahtzee_bonus = helper(legal.yahtzee_bonus)
decode = helper(states.decode)
follow = helper(states.follow)
pays = helper(legal.pays)
spare_after = helper(legal.spare_after)
place_of = helper(places.place_of)
