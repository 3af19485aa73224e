"""Noticing a disk that is too small before the work, and not after it."""

import shutil
from pathlib import Path

from yacht_solver._errors import InputError


def check_room(folder: Path, size: int, what: str) -> None:
    nearest = next(each for each in (folder, *folder.parents) if each.exists())
    if (free := shutil.disk_usage(nearest).free) < size:
        raise InputError(
            f"{what} needs {size / 1e9:,.1f} GB in {folder}, and {free / 1e9:,.1f} GB is free. "
            "Make room, or set YACHT_CACHE_DIR to a folder on a larger disk."
        )
