"""Keeping machine code between runs, so that none that is stale, cut off or damaged ever runs.

A file's name has a digest of the source and one of everything else that the code depends on, and
its content starts with a digest of its name and the rest. Anything amiss only costs a compile.
"""

import hashlib
import time
from contextlib import suppress
from pathlib import Path

from yacht_solver._files import IMPORTED_AT
from yacht_tables import atomic_write

_SUFFIX = ".nbc"
_SEAL_BYTES = 32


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
        path = self._path(key)
        with suppress(OSError):
            sealed = path.read_bytes()
            code = sealed[_SEAL_BYTES:]
            if _SOURCE and sealed[:_SEAL_BYTES] == _seal(path, code):
                return code
        return None

    def save(self, key: str, code: bytes) -> None:
        if _SOURCE is None:
            return
        path = self._path(key)
        with suppress(OSError):
            for other in self._folder.glob("*.nb[ci]*"):
                if _SOURCE not in other.name:
                    other.unlink()
            with atomic_write(path) as file:
                file.write(_seal(path, code) + code)

    def _path(self, key: str) -> Path:
        digest = hashlib.sha256(key.encode()).hexdigest()[:24]
        return self._folder / f"{self._name}.{_SOURCE}.{digest}{_SUFFIX}"


def _seal(path: Path, code: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + code).digest()
