"""Reading users' files, however their editor saved them."""

import os
import re
import time
from pathlib import Path

from yacht_solver._errors import InputError, quoted
from yacht_tables import atomic_write as atomic_write

FilePath = str | os.PathLike[str]

IMPORTED_AT = time.time()  # Source files that are newer than this may not be what is running.

MAX_FILE_BYTES = 2_000_000


def file_path(given: object) -> Path:
    if not isinstance(given, str | os.PathLike):
        raise InputError(
            "{given} is not a file's name. Give a string or a Path.", given=quoted(given)
        )
    return Path(os.path.expanduser(given))  # noqa: PTH111 (never raises)


def read_bytes(path: FilePath) -> bytes:
    where, shown = file_path(path), quoted(str(path))
    try:
        with where.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(
            "Can't read {shown}: {cause}. Check the file's name.", shown=shown, cause=cause
        ) from None
    return within_limit(data, shown)


def within_limit(data: bytes, shown: str) -> bytes:
    if len(data) > MAX_FILE_BYTES:
        raise InputError(
            "{shown} is over the limit of {megabytes} MB. "
            "Check that it is the right file, or save just the part that is needed.",
            shown=shown,
            megabytes=MAX_FILE_BYTES // 10**6,
        )
    return data


def decode(data: bytes) -> str:
    """Text with plain newlines, from UTF-8, UTF-16, UTF-32 or Windows-1252."""
    import json  # A plain question reads no file of the user's.

    # Libraries that guess by statistics misread the names in a few of every hundred short sheets.
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        text = data.decode("cp1252", "replace")
    if "\0" in text or ("\ufffd" in text and not data.count("\ufffd".encode())):
        raise InputError("This is not a text file. Save it as plain text, in UTF-8.")
    return re.sub("\r\n?", "\n", text.replace("\ufeff", "").removesuffix("\x1a"))
