"""Keeping machine code on disk, so that none that is stale or damaged ever runs.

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
from typing import Any

import llvmlite
import numba
from numba.core import serialize
from numba.core.caching import FunctionCache

from yacht_solver.files import IMPORTED_AT
from yacht_tables import read_sealed, write_sealed

_SUFFIX = ".nbc"
_COMPILED_FROM = ("rules/*.py", "engine/**/*.py", "values/learned/**/*.py", "*/forward.py")


def _source_digest() -> str | None:
    """Digest the source. It is None if that changed under this process, which may hold a mix."""
    package = Path(__file__).parents[2]
    sources = sorted(path for pattern in _COMPILED_FROM for path in package.glob(pattern))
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


class _SealedFiles:
    """It stands in for Numba's index and data files, which trust whatever they find."""

    def __init__(self, cache: CodeCache) -> None:
        self._cache = cache

    def load(self, key: Any) -> Any:
        code = self._cache.load(self._full_key(key))
        return None if code is None else pickle.loads(code)

    def save(self, key: Any, compiled: Any) -> None:
        self._cache.save(self._full_key(key), serialize.dumps(compiled))

    @staticmethod
    def _full_key(key: Any) -> str:
        """Numba's key has the argument types and the processor."""
        versions = (sys.version, numba.__version__, llvmlite.__version__)
        return repr((key, versions, numba.config.BOUNDSCHECK))


class KernelCache(FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file = _SealedFiles(CodeCache(_folder(), function.__name__))

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Numba's own first imports all that it could ever compile, which loading doesn't need."""
        with suppress(OSError):
            return self._load_overload(signature, context)
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):
            super().save_overload(signature, compiled)


@cache
def _folder() -> Path:
    """All machine code is kept in the folder that Numba chooses for this file's."""
    return Path(FunctionCache(_source_digest).cache_path)


def code_cache(name: str) -> CodeCache | None:
    """Returns None if no folder can be written."""
    with suppress(RuntimeError, OSError):
        return CodeCache(_folder(), name)
    return None
