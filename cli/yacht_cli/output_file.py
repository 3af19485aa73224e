"""Writing a file that the user named, whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from yacht_solver import InputError


def check_output(path: Path, force: bool) -> None:
    if not os.path.isdir(path.parent):  # noqa: PTH112 (never raises)
        raise InputError(f"Can't write {str(path)!r}: its folder doesn't exist. Make it first.")
    if os.path.isdir(path):  # noqa: PTH112
        raise InputError(f"{str(path)!r} is a folder. Name a file.")
    if os.path.lexists(path) and not force:
        raise InputError(f"{str(path)!r} already exists. Choose another name, or add --force.")


@contextmanager
def output_file(path: Path) -> Iterator[BinaryIO]:
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with draft.open("wb") as file:
            yield file
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
