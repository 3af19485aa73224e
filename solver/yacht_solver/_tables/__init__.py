"""Which tables to solve, and keeping them: in a `Solution`, and in the cache folder."""

from yacht_solver._types import on_demand

__getattr__ = on_demand(__name__)
