"""Writing a file so that readers see all of it or none."""

import hashlib
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

PARTIAL = ".partial"

_SEAL_BYTES = 32


@contextmanager
def atomic_write(path: Path, *, durable: bool = False) -> Iterator[BinaryIO]:
    """Open a file that takes the place of `path` if the block ends well, and vanishes if not.

    `durable` waits for the disk, which only data without checksums needs.

    >>> from pathlib import Path
    >>> with atomic_write(Path("game.txt")) as file:
    ...     size = file.write(Game("yahtzee", ["Ann"]).to_record().encode())
    >>> Game.read("game.txt").players
    ('Ann',)
    """
    partial = path.with_name(f"{path.name}.{os.urandom(4).hex()}{PARTIAL}")
    try:
        with partial.open("xb") as file:
            yield file
            if durable:
                file.flush()
                os.fsync(file.fileno())
        _replace(partial, path)
        if durable:
            _sync_folder(path.parent)
    finally:
        with suppress(OSError):
            partial.unlink()


def _sync_folder(folder: Path) -> None:
    """A rename is on the disk only once its folder is. Windows can't open one, and needn't."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _replace(partial: Path, path: Path) -> None:
    """On Windows, a virus scanner or a reader may hold either file for a moment."""
    for pause in (0.01, 0.03, 0.1, 0.3, 0.6):
        try:
            partial.replace(path)
        except PermissionError:
            time.sleep(pause)
        else:
            return
    partial.replace(path)


def write_sealed(path: Path, data: bytes) -> None:
    """Write a cache's file with a checksum, so that it need not wait for the disk."""
    with atomic_write(path) as file:
        file.write(_seal(path, data) + data)


def read_sealed(path: Path) -> bytes | None:
    """Read a sealed file. It is None if missing, damaged, or written under another name."""
    with suppress(OSError):
        sealed = path.read_bytes()
        if sealed[:_SEAL_BYTES] == _seal(path, data := sealed[_SEAL_BYTES:]):
            return data
    return None


def _seal(path: Path, data: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + data).digest()
