"""Writing a file so that readers see all of it or none."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

PARTIAL = ".partial"


@contextmanager
def atomic_write(path: Path, *, durable: bool = False) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` if the block ends well, and vanishes if not.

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
        partial.replace(path)
    finally:
        with suppress(OSError):
            partial.unlink()
