"""Compiling kernels, with no more of Numba's work than they need."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

from yacht_solver.engine import draws
from yacht_solver.engine.kernels.code_cache import KernelCache, code_cache
from yacht_solver.errors import InputError
from yacht_solver.rules import layers, legal, states, transition

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels allocate nothing, so reference counting (_nrt) would only cost time.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

if numba.config.DISABLE_JIT:
    raise InputError("NUMBA_DISABLE_JIT is set, but solving needs compiled kernels. Unset it.")


class _Code(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_functions(self, module: Any) -> None:
        """The whole module is optimised afterwards, to the same effect."""


class _UnvectorisedCode(_Code):
    """Its loops are neither unrolled nor vectorised. Numba's lock guards the settings meanwhile."""

    def _optimize_final_module(self) -> None:
        config = numba.config
        usual = config.OPT, config.LOOP_VECTORIZE
        config.OPT, config.LOOP_VECTORIZE = type(config.OPT)(1), 0
        try:
            super()._optimize_final_module()
        finally:
            config.OPT, config.LOOP_VECTORIZE = usual


def _compiled(function: Callable[..., Any], code: type[_Code], **options: bool) -> Any:
    class WithThisCode(Compiler):  # type: ignore[misc]
        def define_pipelines(self) -> Any:
            self.state.library = code(self.state.targetctx.codegen(), function.__qualname__)
            self.state.library.enable_object_caching()
            return super().define_pipelines()

    # With no rewrites, such code can unpack a tuple but can't index one.
    options["no_rewrites"] = code is _UnvectorisedCode
    return numba.njit(pipeline_class=WithThisCode, **options, **_OPTIONS)(function)


def kernel(function: Function, code: type[_Code] = _Code) -> Function:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    compiled = _compiled(function, code, nogil=True)
    with suppress(RuntimeError, OSError):  # No folder can be written.
        compiled._cache = KernelCache(function)
    return cast(Function, compiled)


def short_kernel(function: Function) -> Function:
    """Compile a kernel whose loops are all short. It compiles sooner, and runs no slower."""
    return kernel(function, _UnvectorisedCode)


def is_compiled(compiled: Any) -> bool:
    """Say whether calling a kernel will at most load it."""
    on_disk = code_cache(compiled.__name__)
    return bool(compiled.overloads or (on_disk and on_disk.has_any()))


def helper(function: Function) -> Function:
    """Compile a function that only kernels call."""
    compiled = _compiled(function, _UnvectorisedCode, no_cpython_wrapper=True, forceinline=True)
    return cast(Function, compiled)


# A plain number would be a literal, for which Numba compiles a helper a second time.
as_int = cast(Callable[[Any], int], np.int64)

# The model's own functions, for kernels to call.
allowed_boxes = helper(legal.allowed_boxes)
boxes_for_alike = helper(legal.boxes_for_alike)
yahtzee_bonus = helper(legal.yahtzee_bonus)
decode = helper(states.decode)
follow = helper(states.follow)
pays = helper(legal.pays)
spare_after = helper(legal.spare_after)
place_of = helper(layers.place_of)
waiting_boxes = helper(legal.waiting_boxes)
after_entry = helper(transition.after_entry)
draw_place = helper(draws.draw_place)
random_bits = helper(draws.random_bits)
