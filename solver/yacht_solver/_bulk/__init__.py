"""Many positions or games at once, as arrays."""

from yacht_solver._types import on_demand

__getattr__ = on_demand(__name__)
