"""Solving: the drivers over layers, the NumPy and Numba forms that they run on, and the cost."""

from yacht_solver._types import on_demand

__getattr__ = on_demand(__name__)
