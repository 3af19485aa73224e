"""Solving turns: the plan of a turn, its NumPy and compiled forms, and the drivers over layers."""
