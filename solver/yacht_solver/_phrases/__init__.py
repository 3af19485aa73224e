"""Advice, reviews and history in words. `phrases` is their public face."""

from yacht_solver._types import on_demand

__getattr__ = on_demand(__name__)
