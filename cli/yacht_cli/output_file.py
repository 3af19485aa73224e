"""Checking a file that the user named, before any work is done for it."""

import os
from pathlib import Path

from yacht_solver import InputError


def check_output(path: Path, force: bool) -> None:
    if not os.path.isdir(path.parent):  # noqa: PTH112 (never raises)
        raise InputError(f"Can't write {str(path)!r}: its folder doesn't exist. Make it first.")
    if os.path.isdir(path):  # noqa: PTH112
        raise InputError(f"{str(path)!r} is a folder. Name a file.")
    if os.path.lexists(path) and not force:
        raise InputError(f"{str(path)!r} already exists. Choose another name, or add --force.")
