"""The engine in Numba: the plan of a turn as machine code, and the kernels that call it.

- Kernels allocate nothing and check no bounds, so callers validate input and pass in buffers.
- They release the GIL and run in short chunks on `Workers`, for progress, Ctrl-C and fork safety.
- A `TurnCode` holds only addresses, so its `CompiledTurn` must outlive every call.
- Only `emit.py`, `machine.py`, `lanes.py` and `by_reference.py` write LLVM's code.
- A tuple that is passed `by_reference` compiles far sooner, but can be read only by field name.
- Several import from Numba's private modules, so its version has an upper bound.
- Nothing on the path of a plain or a late `advise` may import them; tests check that.
"""

from yacht_solver.errors import NoNumbaError

try:
    import numba  # noqa: F401
except ImportError as error:
    raise NoNumbaError(
        f"This needs Numba, which can't be imported ({error}). Run: pip install numba. "
        "On an Intel Mac, that needs Python 3.13 or earlier. "
        "Advice, play and reviews work without it, unless a value has yet to be learned."
    ) from None
