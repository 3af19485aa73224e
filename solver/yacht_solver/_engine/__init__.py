"""Solving: the drivers over layers, the NumPy and Numba forms that they run on, and the cost."""
