"""The game itself, with no solver and no files."""

from yacht_solver._types import on_demand

__getattr__ = on_demand(__name__)
