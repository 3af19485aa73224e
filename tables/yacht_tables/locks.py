"""Letting one writer at a time at a file."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def locked(path: Path, on_wait: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Exclude other threads and processes. The lock file lasts only as long as the block."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if sys.platform == "emscripten":  # A browser's files are this process's own.
        yield
        return
    from filelock import FileLock, Timeout

    lock = FileLock(path.with_name(f".{path.name}.lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        on_wait()
        lock.acquire(poll_interval=0.01)
    try:
        yield
    finally:
        with suppress(OSError):
            Path(lock.lock_file).unlink()  # Waiters notice, and lock a new file.
        lock.release()
