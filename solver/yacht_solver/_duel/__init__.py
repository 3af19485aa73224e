"""The two-player game, solved exactly: an endgame in memory, or the whole game on disk."""

from yacht_solver._types import on_demand

__getattr__ = on_demand(__name__)
