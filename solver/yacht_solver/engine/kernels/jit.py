"""Compiling kernels, with no more of Numba's work than they need."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import binding as llvm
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
    has_long_loops = True

    def _optimize_functions(self, module: Any) -> None:
        """The whole module is optimised afterwards, to the same effect."""

    def _optimize_final_module(self) -> None:
        """Numba would do this twice, for the sake of reference counts, which kernels don't have."""
        options = llvm.create_pipeline_tuning_options(3 if self.has_long_loops else 2)
        options.loop_vectorization = options.loop_unrolling = self.has_long_loops
        options.loop_interleaving = self.has_long_loops
        builder = llvm.create_pass_builder(self._codegen._tm, options)
        builder.getModulePassManager().run(self._final_module, builder)


class _UnvectorisedCode(_Code):
    has_long_loops = False


class _InlinedCode(_Code):
    """It runs only within a kernel, so it is optimised and made into machine code only there."""

    def _optimize_final_module(self) -> None:
        """The kernel's own pass does it."""

    def _finalize_final_module(self) -> None:
        self._finalized = True
        self._get_module_for_linking()  # Numba keeps this copy for the callers.
        for function in self._final_module.functions:  # LLVM emits no code for this linkage.
            if not function.is_declaration:
                function.linkage = "available_externally"
        super()._finalize_final_module()


def _compiled(function: Callable[..., Any], code: type[_Code], **options: bool) -> Any:
    class WithThisCode(Compiler):  # type: ignore[misc]
        def define_pipelines(self) -> Any:
            self.state.library = code(self.state.targetctx.codegen(), function.__qualname__)
            self.state.library.enable_object_caching()
            return super().define_pipelines()

    # With no rewrites, such code can unpack a tuple but can't index one.
    options["no_rewrites"] = code is not _Code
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
    compiled = _compiled(function, _InlinedCode, no_cpython_wrapper=True, forceinline=True)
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
