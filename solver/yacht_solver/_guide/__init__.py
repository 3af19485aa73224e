"""A strategy that fits on one page: its vocabulary, its lines, and the search for them."""

from yacht_solver._types import on_demand

__getattr__ = on_demand(__name__)
