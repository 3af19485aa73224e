"""Compiling kernels, and keeping their code so that none that is stale or damaged ever runs.

A file's name has a digest of the source and one of everything else that the code depends on, and
its content is sealed. Anything amiss only costs a compile.
"""

import hashlib
import pickle
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import llvmlite
import numba
from numba.core import serialize
from numba.core.caching import FunctionCache
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

from yacht_solver._errors import InputError
from yacht_solver._files import IMPORTED_AT
from yacht_solver._model import layers, legal, states
from yacht_tables import read_sealed, write_sealed

_SUFFIX = ".nbc"


def _source_digest() -> str | None:
    """None if the source changed under this process, which may then hold a mix of versions."""
    package = Path(__file__).parents[2]
    sources = sorted([*package.glob("_engine/**/*.py"), *package.glob("_model/*.py")])
    digest = hashlib.sha256()
    for source in sources:
        digest.update(source.read_bytes())
        if IMPORTED_AT < source.stat().st_mtime <= time.time():
            return None
    return digest.hexdigest()[:16] if sources else None


_SOURCE = _source_digest()


class CodeCache:
    def __init__(self, folder: Path, name: str) -> None:
        self._folder, self._name = folder, name

    def load(self, key: str) -> bytes | None:
        return read_sealed(self._path(key)) if _SOURCE else None

    def has_any(self) -> bool:
        return any(self._folder.glob(f"{self._name}.{_SOURCE}.*{_SUFFIX}"))

    def save(self, key: str, code: bytes) -> None:
        if _SOURCE is None:
            return
        with suppress(OSError):
            for other in self._folder.glob("*.nb[ci]*"):
                if _SOURCE not in other.name:
                    other.unlink()
            write_sealed(self._path(key), code)

    def _path(self, key: str) -> Path:
        digest = hashlib.sha256(key.encode()).hexdigest()[:24]
        return self._folder / f"{self._name}.{_SOURCE}.{digest}{_SUFFIX}"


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

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Numba's own first imports all that it could ever compile, which loading doesn't need."""
        with suppress(OSError):
            return self._load_overload(signature, context)
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):
            super().save_overload(signature, compiled)


class _Code(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_functions(self, module: Any) -> None:
        """The whole module is optimised afterwards, to the same effect."""


class _PlainCode(_Code):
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

    return numba.njit(pipeline_class=WithThisCode, **options, **_OPTIONS)(function)


def kernel(function: Function, code: type[_Code] = _Code) -> Function:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    compiled = _compiled(function, code, nogil=True)
    with suppress(RuntimeError, OSError):  # No folder can be written.
        compiled._cache = _KernelCache(function)
    return cast(Function, compiled)


def plain_kernel(function: Function) -> Function:
    """A kernel whose loops are all short. It compiles sooner, and runs no slower."""
    return kernel(function, _PlainCode)


def is_compiled(compiled: Any) -> bool:
    """Whether calling a kernel will at most load it."""
    on_disk = code_cache(compiled.__name__)
    return bool(compiled.overloads or (on_disk and on_disk.has_any()))


def helper(function: Function) -> Function:
    """Compile a function that only kernels call."""
    compiled = _compiled(function, _PlainCode, no_cpython_wrapper=True, forceinline=True)
    return cast(Function, compiled)


@cache
def code_cache(name: str) -> CodeCache | None:
    """For machine code that isn't Numba's, in the same folder; None if none can be written."""
    with suppress(RuntimeError, OSError):
        return CodeCache(Path(FunctionCache(kernel).cache_path), name)
    return None


# The model's own functions, for kernels to call.
allowed_boxes = helper(legal.allowed_boxes)
boxes_for_alike = helper(legal.boxes_for_alike)
yahtzee_bonus = helper(legal.yahtzee_bonus)
decode = helper(states.decode)
follow = helper(states.follow)
pays = helper(legal.pays)
spare_after = helper(legal.spare_after)
place_of = helper(layers.place_of)
