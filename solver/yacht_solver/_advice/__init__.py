"""Pricing one turn, given what an evaluator says that cards are worth. It knows no table."""

from yacht_solver._types import on_demand

__getattr__ = on_demand(__name__)
