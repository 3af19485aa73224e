"""How kernels are compiled."""

import contextlib
import pickle
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import llvmlite
import numba
from numba.core import serialize
from numba.core.caching import FunctionCache

from yacht_solver._engine.kernels.code_cache import CodeCache
from yacht_solver._errors import InputError

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels allocate nothing, so reference counting (_nrt) would only cost time.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

if numba.config.DISABLE_JIT:
    raise InputError("NUMBA_DISABLE_JIT is set, but solving needs compiled kernels. Unset it.")


class _SealedFiles:
    """Stands in for Numba's index and data files, which trust whatever they find."""

    def __init__(self, cache: CodeCache) -> None:
        self._cache = cache

    def load(self, key: Any) -> Any:
        code = self._cache.load(self._whole(key))
        return None if code is None else pickle.loads(code)

    def save(self, key: Any, compiled: Any) -> None:
        self._cache.save(self._whole(key), serialize.dumps(compiled))

    @staticmethod
    def _whole(key: Any) -> str:
        """Numba's key has the argument types and the processor."""
        versions = (sys.version, numba.__version__, llvmlite.__version__)
        return repr((key, versions, numba.config.BOUNDSCHECK))


class _KernelCache(FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file = _SealedFiles(CodeCache(Path(self.cache_path), function.__name__))

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with contextlib.suppress(OSError):
            super().save_overload(signature, compiled)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    with contextlib.suppress(RuntimeError, OSError):  # No folder can be written.
        compiled._cache = _KernelCache(function)
    return cast(Function, compiled)


def helper(function: Function) -> Function:
    """Compile a function that only kernels call."""
    compiled = numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function)
    return cast(Function, compiled)


@cache
def code_cache(name: str) -> CodeCache | None:
    """For machine code that isn't Numba's, in the same folder; None if none can be written."""
    with contextlib.suppress(RuntimeError, OSError):
        return CodeCache(Path(FunctionCache(kernel).cache_path), name)
    return None
