"""The engine in Numba: the plan of a turn as machine code, and the kernels that call it."""

from yacht_solver._errors import NoNumbaError

try:
    import numba  # noqa: F401
except ImportError as error:
    raise NoNumbaError(
        f"This needs Numba, which can't be imported ({error}). Run: pip install numba. "
        "Advice, play and reviews work without it."
    ) from None
