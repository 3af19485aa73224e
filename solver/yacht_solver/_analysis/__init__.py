"""Advice, reviews, statistics, simulation, grading and values in bulk."""

from yacht_solver._types import on_demand

__getattr__ = on_demand(__name__)
