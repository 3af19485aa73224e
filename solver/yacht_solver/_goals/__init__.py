"""What a `Goal` stands for: an objective, which prices moves, and a player, who chooses them."""

from yacht_solver._types import on_demand

__getattr__ = on_demand(__name__)
